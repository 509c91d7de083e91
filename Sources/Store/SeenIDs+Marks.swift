import FoundationEssentials
import Model

/// An entry that a web feed lists, or once did.
public struct KnownEntry: Equatable, Sendable {
  public let id: StoryID
  /// The id that its feed last gave it, if that is another.
  public var alias: StoryID?
  /// Nil for one that was last listed under format 1.
  public var marks: EntryMarks?
  public var isListed: Bool

  public init(id: StoryID, alias: StoryID? = nil, marks: EntryMarks?, isListed: Bool = true) {
    self.id = id
    self.alias = alias
    self.marks = marks
    self.isListed = isListed
  }
}

extension SeenIDs {
  private static var columns: StaticString {
    "story, alias, m.story IS NOT NULL, link, path, title, text, time"
  }

  public func listedEntries() throws(StoreError) -> [KnownEntry] {
    try database.rows(
      """
      SELECT \(sql: Self.columns) FROM seen INDEXED BY seen_listed LEFT JOIN entry_marks AS m USING (feed, story)
      WHERE feed = (SELECT id FROM feeds WHERE name = \(feed)) AND seen.left_at IS NULL
      """
    ) { $0.knownEntry(isListed: true) }
  }

  public func entries(thatLeftAfter date: Date) throws(StoreError) -> [KnownEntry] {
    try database.rows(
      "SELECT \(sql: Self.columns) FROM entry_marks AS m WHERE feed = (SELECT id FROM feeds WHERE name = \(feed)) AND left_at > \(date)"
    ) { $0.knownEntry(isListed: false) }
  }

  /// Those that went by this id, however long ago.
  public func formerEntries(called id: StoryID) throws(StoreError) -> [KnownEntry] {
    try database.rows(
      """
      SELECT \(sql: Self.columns) FROM seen LEFT JOIN entry_marks AS m USING (feed, story)
      WHERE feed = (SELECT id FROM feeds WHERE name = \(feed)) AND story = \(id) AND seen.left_at IS NOT NULL
      UNION SELECT \(sql: Self.columns) FROM entry_marks AS m INDEXED BY entry_marks_alias
      WHERE feed = (SELECT id FROM feeds WHERE name = \(feed)) AND alias = \(id) AND left_at IS NOT NULL
      """
    ) { $0.knownEntry(isListed: false) }
  }

  public func saveMarks(of entry: KnownEntry) throws(StoreError) {
    let marks: EntryMarks? = entry.marks
    try database.run(
      """
      INSERT OR REPLACE INTO entry_marks (feed, story, alias, link, path, title, text, time)
      VALUES ((SELECT id FROM feeds WHERE name = \(feed)), \(entry.id), \(entry.alias), \(marks?.link), \(marks?.path),
        \(marks?.title), \(marks?.text), \(marks?.time))
      """)
  }
}

extension Store {
  public func stories(withAlias id: StoryID) throws(StoreError) -> [StoryID] {
    try database.rows("SELECT story FROM entry_marks WHERE alias = \(id)") { $0.next() }
  }

  public func versions(of id: StoryID) throws(StoreError) -> [Fingerprint] {
    try database.rows("SELECT version FROM versions WHERE story = \(id)") { $0.next() }
  }

  public func saveVersion(of story: Story) throws(StoreError) {
    try database.run("INSERT OR IGNORE INTO versions (story, version) VALUES (\(story.id), \(story.version))")
  }
}

extension Row {
  fileprivate mutating func knownEntry(isListed: Bool) -> KnownEntry {
    let (id, alias, hasMarks): (StoryID, StoryID?, Bool) = (next(), optional(), next())
    let marks = EntryMarks(
      link: optional(), path: optional(), title: optional(), text: optional(), time: optional())
    return KnownEntry(id: id, alias: alias, marks: hasMarks ? marks : nil, isListed: isListed)
  }
}
