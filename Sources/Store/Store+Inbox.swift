import FoundationEssentials
import Model
import Text

/// An announced story, and what the user has done with it.
public struct InboxEntry: Equatable, Sendable {
  public let record: RecordedStory
  public fileprivate(set) var announcement: Announcement
  /// When it was last announced.
  public let time: Date
  /// Higher for a later one.
  public let place: Int
  public let isRead: Bool
  public let isSaved: Bool
  /// When it was last opened, if it was.
  public let openedAt: Date?
  /// The stories on the same event that stand under it, oldest first.
  public fileprivate(set) var followers: [InboxEntry] = []

  public var story: Story { record.story }
}

extension InboxEntry: Encodable {
  public func encode(to encoder: any Encoder) throws {
    try announcement.encode(to: encoder)
    var fields = encoder.container(keyedBy: JSONKey.self)
    try fields.encode(time, forKey: "announced")
    try fields.encode(isRead, forKey: "read")
    try fields.encode(isSaved, forKey: "saved")
  }
}

/// A part of the inbox.
public enum Shelf: String, CaseIterable, Sendable {
  case unread, all, saved
}

extension Store {
  /// What `entry(in:)` reads after the story, its feed, its match and its time.
  static var markColumns: StaticString {
    """
    place, coalesce(is_read, 1), is_saved, nullif(opened_at, 0),
      EXISTS (SELECT 1 FROM inbox AS f WHERE f.first = inbox.story)
    """
  }

  /// Visits the entries below `place`, newest first, for as long as `visit` returns true. `places` narrows them to
  /// those and the firsts of their groups.
  public func scanInbox(
    _ shelf: Shelf, before place: Int = .max, among places: [Int]? = nil, _ visit: (InboxEntry) -> Bool
  )
    throws(StoreError)
  {
    let narrowing: SQL =
      places.map(\.description).map { list in
        """
        AND place IN (SELECT value FROM json_each(\(list)) UNION ALL SELECT head.place FROM json_each(\(list))
          JOIN inbox AS one ON one.place = value JOIN inbox AS head ON head.story = one.first)
        """
      } ?? ""
    try database.scan(
      Self.entries(where: "\(sql: shelf.condition) AND place < \(place) \(narrowing) ORDER BY place DESC")
    ) { row throws(StoreError) in
      visit(try entry(in: &row))
    }
  }

  public func inboxEntry(_ id: StoryID) throws(StoreError) -> InboxEntry? {
    var found: InboxEntry?
    try database.scan(Self.entries(where: "story = \(id)")) { row throws(StoreError) in
      found = try entry(in: &row)
      return false
    }
    return found
  }

  public func count(_ shelf: Shelf) throws(StoreError) -> Int {
    let query: SQL =
      shelf == .unread
      ? "SELECT count FROM unread" : "SELECT count(*) FROM inbox WHERE \(sql: shelf.condition)"
    return try database.rows(query) { $0.next(Int.self) }.first ?? 0
  }

  /// A story is saved alone, and read or unread with its whole group.
  public func mark(_ ids: [StoryID], as mark: Mark, now: Date) throws(StoreError) {
    try requireCurrentFormat()
    try transaction { () throws(StoreError) in
      for id in ids {
        let first: SQL = "(SELECT coalesce(first, story) FROM inbox WHERE story = \(id))"
        switch mark {
        case .save, .unsave:
          try database.run("UPDATE inbox SET is_saved = \(mark == .save) WHERE story = \(id)")
        case .read, .unread, .open:
          try database.run(
            "UPDATE inbox SET is_read = \(mark != .unread) WHERE story = \(first) OR first = \(first)")
        }
        guard mark == .open else { continue }
        try database.run("UPDATE inbox SET opened_at = \(now) WHERE story = \(id)")
        // Whoever opens what a paced digest brought is not ignoring it.
        if try inboxEntry(id)?.announcement.match.rules.isEmpty == true { try endNeglect() }
      }
      noteInboxChange()
    }
  }

  /// Reads all up to `place`, which spares what came after the user last looked. Returns how many they were.
  @discardableResult
  public func readAll(through place: Int = .max) throws(StoreError) -> Int {
    try requireCurrentFormat()
    return try transaction { () throws(StoreError) in
      let unread: SQL = "\(sql: Shelf.unread.condition) AND place <= \(place)"
      try database.run(
        "UPDATE inbox SET is_read = 1 WHERE first IN (SELECT story FROM inbox WHERE \(unread))")
      try database.run("UPDATE inbox SET is_read = 1 WHERE \(unread)")
      noteInboxChange()
      return database.changes
    }
  }

  /// Keeps what a digest held, for the page to show.
  public func saveDigest(_ id: String, title: String, stories: [StoryID], now: Date) throws(StoreError) {
    try database.run(
      """
      INSERT OR REPLACE INTO digests (id, title, stories, at)
      VALUES (\(id), \(title), \(stories.map(\.rawValue)), \(now))
      """)
  }

  public func digest(_ id: String) throws(StoreError) -> (title: String, stories: [StoryID], time: Date)? {
    try database.rows("SELECT title, stories, at FROM digests WHERE id = \(id)") {
      ($0.next(String.self), $0.next([String].self).map(StoryID.init(rawValue:)), $0.next(Date.self))
    }.first
  }

  /// A story that is there already moves to the top. Only a change to it makes it unread again.
  func putInInbox(_ id: StoryID, match: MatchInfo, from feed: String, at time: Date) throws(StoreError) {
    let earlier: MatchInfo? = try database.rows(
      "SELECT rules, is_update, keywords, topics FROM inbox WHERE story = \(id)"
    ) { $0.match() }.first
    let merged: MatchInfo = earlier?.merging(match) ?? match
    try database.run(
      """
      INSERT INTO inbox (story, at, feed, rules, keywords, topics, is_update, is_read, opened_at, link)
      VALUES (\(id), \(time), \(feed), \(merged.rules), \(merged.keywords), \(merged.topics), \(match.isUpdate), 0, 0,
        (SELECT link FROM stories WHERE id = \(id)))
      ON CONFLICT (story) DO UPDATE SET (place, at, rules, keywords, topics, is_update) = (excluded.place,
        excluded.at, excluded.rules, excluded.keywords, excluded.topics, excluded.is_update)
      """)
    if earlier != nil {
      try raiseGroup(of: id)
      if match.isUpdate { try mark([id], as: .unread, now: time) }
    }
    noteInboxChange()
  }

  /// The first of a group takes the place and time of the story that has just come to it.
  func raiseGroup(of id: StoryID) throws(StoreError) {
    try database.run(
      """
      INSERT INTO inbox (story, at, feed, rules, is_read)
        SELECT first, at, feed, rules, is_read FROM inbox WHERE story = \(id) AND first IS NOT NULL
      ON CONFLICT (story) DO UPDATE SET (place, at) = (excluded.place, excluded.at)
      """)
  }

  func entry(in row: inout Row) throws(StoreError) -> InboxEntry {
    var (entry, hasFollowers): (InboxEntry, Bool) = (row.inboxEntry(), row.next())
    guard hasFollowers else { return entry }
    entry.followers = try database.rows(Self.entries(where: "first = \(entry.story.id) ORDER BY place")) {
      $0.inboxEntry()
    }
    entry.announcement.also = entry.followers.map(\.announcement)
    return entry
  }

  private static func entries(where condition: SQL) -> SQL {
    """
    SELECT \(sql: storyColumns), inbox.feed, rules, is_update, keywords, topics, at, \(sql: markColumns)
    FROM inbox JOIN stories ON id = story WHERE \(condition)
    """
  }
}

extension Shelf {
  /// Spelt as in the partial indexes, or they would not be used.
  fileprivate var condition: StaticString {
    switch self {
    case .unread: "is_read = 0 AND first IS NULL"
    case .all: "first IS NULL"
    case .saved: "is_saved = 1"
    }
  }
}

extension Row {
  fileprivate mutating func inboxEntry() -> InboxEntry {
    let record: RecordedStory = recordedStory()
    return InboxEntry(
      record: record, announcement: Announcement(record.story, feed: next(String.self), match: match()),
      time: next(), place: next(), isRead: next(), isSaved: next(), openedAt: optional())
  }
}
