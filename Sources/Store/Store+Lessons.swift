import FoundationEssentials
import Model

/// A bookmark, as far as it is kept.
public struct KeptBookmark: Sendable {
  public let link: Link
  public let title: String?
  public let time: Date

  public init(link: Link, title: String?, time: Date) {
    self.link = link
    self.title = title
    self.time = time
  }
}

/// What taste is learned from, and what has been learned.
extension Store {
  private static var tasteFact: String { "taste" }
  private static var signal: StaticString {
    "CASE WHEN is_liked = 0 THEN 'dislike' WHEN is_liked OR is_saved THEN 'like' WHEN is_opened THEN 'open' END"
  }

  /// Those that count: the latest of each signal, where bookmarks come after all that was marked.
  public func lessons() throws(StoreError) -> [Lesson] {
    try Lesson.Signal.allCases.map { signal throws(StoreError) in
      try database.rows(
        """
        SELECT title, site FROM lessons WHERE \(sql: Self.signal) = \(signal.rawValue)
        ORDER BY key GLOB 'link:*', at DESC, rowid DESC LIMIT \(Lesson.mostCounted)
        """
      ) { Lesson(signal, title: $0.optional(), site: $0.optional()) }
    }.flatMap { $0 }
  }

  /// Nil unless the story is liked or disliked.
  public func isLiked(_ id: StoryID) throws(StoreError) -> Bool? {
    try database.value("SELECT is_liked FROM lessons WHERE key = \(id)")
  }

  public func like(_ bookmarks: [KeptBookmark]) throws(StoreError) {
    try transaction { () throws(StoreError) in
      for bookmark in bookmarks {
        try database.run(
          """
          INSERT OR REPLACE INTO lessons (key, at, is_liked, title, site)
          VALUES (\(bookmark.link.lessonKey), \(bookmark.time), 1, \(bookmark.title), \(bookmark.link.site))
          """)
      }
      try setLearnedTaste(nil)
    }
  }

  /// Saved stories stay saved, and no longer count as likes. Returns how many lessons there were.
  public func forgetLessons() throws(StoreError) -> Int {
    try transaction { () throws(StoreError) in
      try setLearnedTaste(nil)
      noteInboxChange()
      try database.run("DELETE FROM lessons")
      return database.changes
    }
  }

  /// What the priorities in the inbox were worked out with. Nil once there is a lesson that it lacks.
  public func learnedTaste() throws(StoreError) -> String? { try fact(Self.tasteFact) }

  public func setLearnedTaste(_ taste: String?) throws(StoreError) { try setFact(Self.tasteFact, to: taste) }

  /// The `latest` stories of the inbox, or with nil all that taste has touched, each with the points that it gave.
  public func tastedStories(latest: Int?) throws(StoreError) -> [(story: Story, points: Int)] {
    let condition: SQL = latest.map { "1 ORDER BY place DESC LIMIT \($0)" } ?? "taste != 0"
    return try database.rows(
      """
      SELECT key, kind, title, url, publisher, iif(title IS NULL, text, NULL), taste
      FROM inbox JOIN stories ON stories.id = story JOIN ids ON ids.id = story
      WHERE \(condition)
      """
    ) { row in
      let (id, kind, title): (StoryID, Story.Kind, String?) = (row.next(), row.next(), row.optional())
      let (url, publisher): (String?, String?) = (row.optional(), row.optional())
      return (
        Story(id: id, kind: kind, title: title, url: url, text: row.optional(), publisher: publisher),
        row.next()
      )
    }
  }

  func learn(from mark: Mark, of id: StoryID, now: Date) throws(StoreError) {
    guard mark != .read, mark != .unread, let story = try story(id)?.story else { return }
    try database.learn(from: mark, of: story, now: now)
    try setLearnedTaste(nil)
  }

  /// A like or dislike stays for good, since the inbox shows it. An open that no longer counts does not.
  func pruneLessons() throws(StoreError) {
    try database.run(
      """
      DELETE FROM lessons WHERE rowid IN (SELECT rowid FROM lessons WHERE coalesce(\(sql: Self.signal), 'open') = 'open'
        ORDER BY is_opened DESC, at DESC LIMIT -1 OFFSET \(Lesson.mostCounted))
      """)
  }
}

extension Database {
  fileprivate func learn(from mark: Mark, of story: Story, now: Date) throws(StoreError) {
    let change: SQL =
      switch mark {
      case .like, .dislike: "is_liked = \(mark == .like), at = \(now)"
      case .save: "is_saved = 1, is_liked = nullif(is_liked, 0), at = \(now)"
      case .unlike: "is_liked = NULL"
      case .unsave: "is_saved = 0"
      case .open, .read, .unread: "is_opened = is_opened OR \(mark == .open)"
      }
    try run(
      "INSERT OR IGNORE INTO lessons (key, at, title, site) VALUES (\(story.id), \(now), \(story.subject), \(story.site))"
    )
    try run("UPDATE lessons SET \(change) WHERE key = \(story.id)")
    // What the reader says of a story overrules its bookmark.
    if mark.isOpinion { try run("DELETE FROM lessons WHERE key = \(story.link?.lessonKey)") }
  }

  /// For an inbox from before there were lessons.
  func learnFromSaves() throws(StoreError) {
    let saved: [(story: Story, time: Date)] = try rows(
      "SELECT \(sql: Store.storyColumns), at FROM inbox JOIN stories ON stories.id = story \(sql: Store.storyJoins) WHERE is_saved"
    ) { ($0.recordedStory().story, $0.next()) }
    for (story, time) in saved { try learn(from: .save, of: story, now: time) }
  }
}

extension Link {
  fileprivate var lessonKey: String { "link:\(Fingerprint(identity))" }
}
