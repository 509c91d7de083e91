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

/// A part of the inbox.
public enum Shelf: String, CaseIterable, Sendable {
  case unread, all, saved
}

public enum InboxOrder: Sendable {
  /// From below this place.
  case newest(before: Int)
  /// By priority, with the last three days before the rest.
  case best(at: Date)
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

  /// Visits the entries for as long as `visit` returns true. With a `search`, it may pass over those that cannot
  /// match that.
  public func scanInbox(
    _ shelf: Shelf, in order: InboxOrder = .newest(before: .max), narrowedTo search: RuleBook? = nil,
    _ visit: (InboxEntry) -> Bool
  ) throws(StoreError) {
    var condition: SQL = "\(sql: shelf.condition)"
    if let search, let places = try places(thatMayMatch: search) {
      condition = "\(condition) AND place IN (SELECT value FROM json_each(\(places.description)))"
    }
    func scan(where condition: SQL) throws(StoreError) -> Bool {
      var wantsMore = true
      try database.scan(Self.entries(where: condition)) { row throws(StoreError) in
        wantsMore = visit(try entry(in: &row))
        return wantsMore
      }
      return wantsMore
    }
    switch order {
    case .newest(let place):
      _ = try scan(where: "\(condition) AND place < \(place) ORDER BY place DESC")
    case .best(let now):
      // Sorting whole entries would read every story, however few are wanted.
      try database.scan(
        """
        SELECT place FROM inbox WHERE \(condition)
        ORDER BY at > \(now - Self.newsLife) DESC, priority DESC, place DESC
        """
      ) { row throws(StoreError) in try scan(where: "place = \(row.next(Int.self))") }
    }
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

  /// A story that is there already moves to the top. Only an update makes it unread again.
  func putInInbox(_ story: Story, from feed: String, isUpdate: Bool, at time: Date) throws(StoreError) {
    if try isRead(story.id) == nil {
      try database.run(
        """
        INSERT INTO inbox (story, feed, at, is_read, opened_at, link, words)
        VALUES (\(story: story.id), \(feed: feed), \(time), 0, 0, \(story.linkKey), \(SearchWords.tokens(of: story)))
        """)
    } else {
      try moveToTop(story.id, at: time)
      if isUpdate { try setRead(false, groupOf: story.id) }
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
  private static func entries(where condition: SQL) -> SQL {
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

extension Shelf {
  /// Spelt as in the partial indexes, or they would not be used.
  var condition: StaticString {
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
    let feed: String = optional() ?? record.feed
    let match = MatchInfo(causes: next(Causes.self).list, isUpdate: next())
    let (time, priority): (Date, Int) = (next(), optional() ?? Announcement.ordinaryPriority)
    return InboxEntry(
      record: record, announcement: Announcement(record.story, feed: feed, match: match, priority: priority),
      time: time,
      place: next(), isRead: next(), isSaved: next(), isLiked: optional(), openedAt: optional())
  }
}
