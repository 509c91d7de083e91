import FoundationEssentials
import Model

/// What the user does with the stories in the inbox.
extension Store {
  /// A story is saved alone, and read or unread with its whole group. Ids that are not in the inbox are passed over.
  public func mark(_ ids: [StoryID], as mark: Mark, now: Date) throws(StoreError) {
    try transaction { () throws(StoreError) in
      for id in ids {
        switch mark {
        case .save, .unsave:
          try database.run("UPDATE inbox SET is_saved = \(mark == .save) WHERE story = \(story: id)")
        case .read, .unread:
          try setRead(mark == .read, groupOf: id)
          try setWasRead(mark == .read, for: "SELECT \(story: id)")
        case .open:
          try open(id, now: now)
        case .like, .dislike, .unlike:
          break
        }
        try learn(from: mark, of: id, now: now)
      }
      try noteMarking()
    }
  }

  /// Reads all up to `place`, which spares what came after the user last looked. Returns how many they were.
  @discardableResult
  public func readAll(through place: Int = .max) throws(StoreError) -> Int {
    try transaction { () throws(StoreError) in
      let unread: SQL = "\(sql: Shelf.unread.condition) AND place <= \(place)"
      // A story that has been read may be waiting again, for a milestone.
      try setWasRead(
        true,
        for: """
          SELECT story FROM inbox AS entry WHERE story = deliveries.story
            AND coalesce((SELECT place FROM inbox WHERE story = entry.first), place) <= \(place)
          """)
      try database.run(
        "UPDATE inbox SET is_read = 1 WHERE is_read = 0 AND first IN (SELECT story FROM inbox WHERE \(unread))"
      )
      try database.run("UPDATE inbox SET is_read = 1 WHERE \(unread)")
      let count: Int = database.changes
      try noteMarking()
      return count
    }
  }

  /// Reads many groups, or makes them unread, in one step. Each id is of a group's first.
  public func setRead(_ isRead: Bool, groupsOf ids: [StoryID]) throws(StoreError) {
    let firsts: SQL = "SELECT id FROM ids WHERE key IN (\(each: ids.map(\.rawValue)))"
    let members: SQL = "\(firsts) UNION ALL SELECT story FROM inbox WHERE first IN (\(firsts))"
    try transaction { () throws(StoreError) in
      try setWasRead(isRead, for: members)
      try database.run("UPDATE inbox SET is_read = \(isRead) WHERE story IN (\(members))")
      try noteMarking()
    }
  }

  /// Whether the user has ever opened or marked a story, as nobody does on a server.
  func hasMarked() throws(StoreError) -> Bool { try fact("has_marked") ?? false }

  /// `sparingDeliveries` leaves it to the group's waiting stories to be sent all the same.
  func setRead(_ isRead: Bool, groupOf id: StoryID, sparingDeliveries: Bool = false) throws(StoreError) {
    let first: SQL = "(SELECT coalesce(first, story) FROM inbox WHERE story = \(story: id))"
    // A bound value that a partial index could depend on makes SQLite plan the statement anew at each run.
    let isOtherwise: SQL = isRead ? "is_read = 0" : "is_read = 1"
    let changing: SQL = """
      SELECT story FROM inbox WHERE story = \(first) AND \(isOtherwise)
      UNION ALL SELECT story FROM inbox WHERE first = \(first) AND \(isOtherwise)
      """
    if !sparingDeliveries { try setWasRead(isRead, for: changing) }
    try database.run("UPDATE inbox SET is_read = \(isRead) WHERE story IN (\(changing))")
  }

  private func open(_ id: StoryID, now: Date) throws(StoreError) {
    // Who opens a story from its popup has not seen what was grouped under it since, which may be other news.
    try setRead(true, groupOf: id, sparingDeliveries: true)
    try setWasRead(true, for: "SELECT \(story: id)")
    try database.run("UPDATE inbox SET opened_at = \(now) WHERE story = \(story: id)")
    // Whoever opens what a paced digest brought is not ignoring those digests.
    if try inboxEntry(id)?.announcement.match.isMatched == false { try endNeglect() }
  }

  /// Notes on the stories' waiting deliveries that they were read meanwhile, or takes that back.
  private func setWasRead(_ wasRead: Bool, for stories: SQL) throws(StoreError) {
    try database.run(
      "UPDATE deliveries SET was_read = \(wasRead) WHERE story IN (\(stories)) AND \(sql: Self.isWaiting)")
  }

  private func noteMarking() throws(StoreError) {
    if try !hasMarked() { try setFact("has_marked", to: true) }
    noteInboxChange()
  }
}
