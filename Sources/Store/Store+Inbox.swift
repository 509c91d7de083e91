import FoundationEssentials
import Model
import Rules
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
  /// Nil unless it is liked or disliked.
  public let isLiked: Bool?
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
    try fields.encodeIfPresent(isLiked, forKey: "liked")
  }
}

/// Reading the inbox, and putting stories in it.
extension Store {
  /// What `entry(in:)` reads after the story, its feed, its causes, whether it is an update, and its time.
  static var markColumns: StaticString {
    """
    priority, place, coalesce(is_read, 1), is_saved, (SELECT is_liked FROM lessons WHERE lessons.key = ids.key),
      nullif(opened_at, 0),
      EXISTS (SELECT 1 FROM inbox AS follower WHERE follower.first = inbox.story)
    """
  }

  public func inboxEntry(_ id: StoryID) throws(StoreError) -> InboxEntry? {
    var found: InboxEntry?
    try database.scan(Self.entries(where: "story = \(story: id)")) { row throws(StoreError) in
      found = try entry(in: &row)
      return false
    }
    return found
  }

  /// Nil if the story is not in the inbox.
  public func isRead(_ id: StoryID) throws(StoreError) -> Bool? {
    try database.value("SELECT is_read FROM inbox WHERE story = \(story: id)")
  }

  public func wasOpened(_ id: StoryID) throws(StoreError) -> Bool {
    try database.hasRows("SELECT 1 FROM inbox WHERE story = \(story: id) AND opened_at > 0")
  }

  public func count(_ shelf: Shelf) throws(StoreError) -> Int {
    guard shelf != .unread else { return try fact("unread") ?? 0 }
    return try database.value("SELECT count(*) FROM inbox WHERE \(sql: shelf.condition)") ?? 0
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

  /// Moves the story to the top, and then the first of its group above it.
  public func moveToTop(_ id: StoryID, at time: Date) throws(StoreError) {
    for story: SQL in ["\(story: id)", "(SELECT first FROM inbox WHERE story = \(story: id))"] {
      try database.run(
        "UPDATE inbox SET place = (SELECT max(place) + 1 FROM inbox), at = \(time) WHERE story = \(story)")
    }
  }

  /// Puts a recorded story that was never announced in the inbox, as read, so that it can be marked.
  public func adopt(_ record: RecordedStory, at time: Date) throws(StoreError) {
    try putInInbox(record.story, from: record.feed, for: MatchInfo(), at: time)
    try setRead(true, groupOf: record.story.id)
  }

  /// Takes that back, unless the story has been announced since.
  public func disown(_ id: StoryID) throws(StoreError) {
    try database.run(
      "DELETE FROM inbox WHERE story = \(story: id) AND NOT EXISTS (SELECT 1 FROM announcements WHERE story = inbox.story)"
    )
    noteInboxChange()
  }

  /// Whether the inbox has the story or its link.
  public func isInInbox(_ story: Story) throws(StoreError) -> Bool {
    try database.hasRows(
      "SELECT 1 FROM inbox WHERE story = \(story: story.id) OR link = \(story.linkKey) LIMIT 1")
  }

  /// Of the latest story; 0 if there is none.
  public func topPlace() throws(StoreError) -> Int { try database.value("SELECT max(place) FROM inbox") ?? 0 }

  /// A story that is there already moves to the top. Only an update makes it unread again.
  func putInInbox(_ story: Story, from feed: String, for match: MatchInfo, at time: Date) throws(StoreError) {
    if try isRead(story.id) == nil {
      try database.run(
        """
        INSERT INTO inbox (story, feed, at, is_read, opened_at, link, facets, words)
        VALUES (\(story: story.id), \(feed: feed), \(time), 0, 0, \(story.linkKey),
          \(Self.facets(feed: "\(feed: feed)", causes: match.causes)), \(SearchWords.tokens(of: story)))
        """)
    } else {
      try moveToTop(story.id, at: time)
      try addFacets(for: match.causes, to: story.id)
      if match.isUpdate { try setRead(false, groupOf: story.id) }
    }
    noteInboxChange()
  }

  func entry(in row: inout Row) throws(StoreError) -> InboxEntry {
    var (entry, hasFollowers): (InboxEntry, Bool) = (row.inboxEntry(), row.next())
    guard hasFollowers else { return entry }
    entry.followers = try database.rows(
      Self.entries(where: "first = \(story: entry.story.id) ORDER BY place")
    ) {
      $0.inboxEntry()
    }
    entry.announcement.also = entry.followers.map(\.announcement)
    return entry
  }

  /// An entry has the causes of all its announcements, and is an update if the last was one.
  static func entries(where condition: SQL) -> SQL {
    """
    SELECT \(sql: storyColumns), feeds.name,
      (SELECT group_concat(causes, char(10)) FROM announcements WHERE story = inbox.story),
      (SELECT is_update FROM announcements WHERE story = inbox.story ORDER BY round DESC LIMIT 1),
      inbox.at, \(sql: markColumns)
    FROM inbox JOIN stories ON stories.id = inbox.story \(sql: storyJoins) LEFT JOIN feeds ON feeds.id = inbox.feed
    WHERE \(condition)
    """
  }
}

extension Row {
  fileprivate mutating func inboxEntry() -> InboxEntry {
    let record: RecordedStory = recordedStory()
    let feed: String = optional() ?? record.feed
    let match = MatchInfo(causes: next(Causes.self).list, isUpdate: next())
    let (time, priority): (Date, Int) = (next(), optional() ?? Announcement.ordinaryPriority)
    return InboxEntry(
      record: record, announcement: Announcement(record.story, feed: feed, match: match, priority: priority),
      time: time,
      place: next(), isRead: next(), isSaved: next(), isLiked: optional(), openedAt: optional())
  }
}
