import FoundationEssentials
import Model

/// An entry that a web feed lists, or once did.
public struct KnownEntry: Equatable, Sendable {
  public let id: StoryID
  /// The id that its feed last gave it, if that is another.
  public var alias: StoryID?
  /// Nil if the state file has none, as after an upgrade from format 1 or a salvage.
  public var signature: EntrySignature?
  public var isListed: Bool

  public init(id: StoryID, alias: StoryID? = nil, signature: EntrySignature?, isListed: Bool = true) {
    self.id = id
    self.alias = alias
    self.signature = signature
    self.isListed = isListed
  }
}

/// What a web feed's entries are known by when their ids or their words change.
extension SeenIDs {
  public func listedEntries() throws(StoreError) -> [KnownEntry] {
    try entries(by: "seen INDEXED BY seen_listed", where: "left_at IS NULL")
  }

  public func entries(thatLeftAfter date: Date) throws(StoreError) -> [KnownEntry] {
    try entries(by: "seen INDEXED BY seen_left", where: "left_at > \(date) AND likeness IS NOT NULL")
      .filter { $0.signature != nil }
  }

  public func likenesses(thatLeftAfter date: Date) throws(StoreError) -> [Fingerprint] {
    try database.rows(
      "SELECT likeness FROM seen WHERE feed = \(feed: feed) AND left_at > \(date) AND likeness IS NOT NULL"
    ) { $0.next() }
  }

  /// Those that went by this id, however long ago.
  public func formerEntries(called id: StoryID) throws(StoreError) -> [KnownEntry] {
    try entries(by: "seen", where: "story = \(story: id) AND left_at IS NOT NULL")
      + entries(by: "seen INDEXED BY seen_alias", where: "alias = \(id) AND left_at IS NOT NULL")
  }

  public func save(_ known: KnownEntry) throws(StoreError) {
    let signature: EntrySignature? = known.signature
    try database.run(
      """
      UPDATE seen SET alias = \(known.alias), signature_link = \(signature?.link), signature_path = \(signature?.path),
        signature_title = \(signature?.title), signature_text = \(signature?.text), signature_time = \(signature?.time)
      WHERE \(entry(known.id))
      """)
  }

  /// Each title and text that the entry has had, as `Story.version` hashes them.
  public func versions(of id: StoryID) throws(StoreError) -> Set<Fingerprint> {
    try database.value("SELECT versions FROM seen WHERE \(entry(id))") ?? []
  }

  public func saveVersion(of story: Story) throws(StoreError) {
    let versions: Set<Fingerprint> = try versions(of: story.id).union([story.version])
    try database.run("UPDATE seen SET versions = \(versions) WHERE \(entry(story.id))")
  }

  private func entries(by table: StaticString, where condition: SQL) throws(StoreError) -> [KnownEntry] {
    try database.rows(
      """
      SELECT key, alias, left_at IS NULL, signature_link, signature_path, signature_title, signature_text, signature_time
      FROM \(sql: table) JOIN ids ON id = story WHERE feed = \(feed: feed) AND \(condition)
      """
    ) { row in
      let (id, alias, isListed): (StoryID, StoryID?, Bool) = (row.next(), row.optional(), row.next())
      let signature = EntrySignature(
        link: row.optional(), path: row.optional(), title: row.optional(), text: row.optional(),
        time: row.optional())
      let isSigned = signature.link != nil || signature.title != nil
      return KnownEntry(id: id, alias: alias, signature: isSigned ? signature : nil, isListed: isListed)
    }
  }
}

extension Store {
  public func stories(withAlias id: StoryID) throws(StoreError) -> [StoryID] {
    try database.rows("SELECT key FROM seen JOIN ids ON id = story WHERE alias = \(id)") { $0.next() }
  }
}
