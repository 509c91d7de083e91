import FoundationEssentials
import Glibc
import Model
import Text

/// What the config says about how long things are kept.
public struct Retention: Sendable {
  public let history: Duration
  public let feeds: [String]
  /// Disabled ones too.
  public let outputs: [String]
  public var hasDesktop: Bool = true
  public var mostUnread: Int = 100_000

  public init(history: Duration, feeds: [String], outputs: [String]) {
    self.history = history
    self.feeds = feeds
    self.outputs = outputs
  }
}

extension Store {
  /// How long an id is remembered after it was last listed.
  private static var memory: Duration { .days(90) }
  /// How long a story that has left its list can return and still be watched.
  private static var watchMemory: Duration { .days(7) }
  private static var migrationCopyLife: Duration { .days(30) }

  /// Forgets what is older than the history, and the feeds and outputs that have been gone that long. What is unread,
  /// saved, liked, queued or watched stays. Returns how many unread stories had to leave, for being too many.
  @discardableResult
  public func prune(_ retention: Retention, now: Date) throws(StoreError) -> Int {
    let overflow: Int = try transaction { () throws(StoreError) in
      try pruneFeedsAndOutputs(retention, now: now)
      let overflow: Int = try pruneInbox(retention, now: now)
      try pruneRecords(history: retention.history, now: now)
      try pruneLessons()
      try prunePasses(now: now)
      noteInboxChange()
      return overflow
    }
    try database.execute(script: "PRAGMA incremental_vacuum")
    try removeMigrationCopies(madeBefore: now - Self.migrationCopyLife)
    return overflow
  }

  private func pruneFeedsAndOutputs(_ retention: Retention, now: Date) throws(StoreError) {
    let old: Date = now - retention.history
    for (table, names): (StaticString, [String]) in [
      ("feeds", retention.feeds), ("outputs", retention.outputs),
    ] {
      try database.run(
        """
        UPDATE \(sql: table) SET configured_at = \(now)
        WHERE configured_at IS NULL OR name IN (\(each: names))
        """)
    }
    try database.run(
      "UPDATE feeds SET retired = id, memo = NULL WHERE retired = 0 AND configured_at < \(old)")
    try database.run("DELETE FROM outputs WHERE configured_at < \(old)")
  }

  private func pruneInbox(_ retention: Retention, now: Date) throws(StoreError) -> Int {
    // On a server nobody reads the inbox, and it would only grow.
    let hasReader: Bool = try hasMarked()
    let isServer = !retention.hasDesktop && !hasReader
    try database.run(
      """
      DELETE FROM inbox WHERE at < \(now - retention.history) AND \(sql: Self.mayLeave) AND story NOT IN (\(Self.waitingStories))
        AND (is_read OR \(isServer) AND EXISTS (SELECT 1 FROM deliveries
          WHERE story = inbox.story AND output IS NOT NULL AND state = 'delivered'))
      """)
    var overflow = 0
    // The stories under one that leaves come to stand alone, and count in their turn.
    while case let excess = try count(.unread) - retention.mostUnread, excess > 0 {
      try database.run(
        """
        DELETE FROM inbox WHERE place IN
          (SELECT place FROM inbox WHERE \(sql: Shelf.unread.condition) AND \(sql: Self.mayLeave) ORDER BY place LIMIT \(excess))
        """)
      guard database.changes > 0 else { break }
      overflow += database.changes
    }
    return overflow
  }

  /// Deleting a story or an id takes along all that refers to it.
  private func pruneRecords(history: Duration, now: Date) throws(StoreError) {
    let old: Date = now - history
    let forgotten: Date = now - max(Self.memory, history)
    let statements: [SQL] = [
      "DELETE FROM seen WHERE left_at < \(now - Self.memory)",
      "UPDATE seen SET follow_up = NULL WHERE follow_up IS NOT NULL AND left_at < \(now - Self.watchMemory)",
      "DELETE FROM events WHERE at < \(old) AND story NOT IN (\(Self.waitingStories))",
      // An entry in the inbox keeps the announcements that tell what matched, but not each of its old updates.
      """
      DELETE FROM announcements AS a WHERE at < \(old) AND story NOT IN (\(Self.waitingStories))
        AND (story NOT IN (SELECT story FROM inbox)
          OR is_update AND EXISTS (SELECT 1 FROM announcements WHERE story = a.story AND round > a.round))
      """,
      """
      DELETE FROM deliveries AS d WHERE at < \(old) AND is_update AND NOT \(sql: Self.isWaiting) AND EXISTS
        (SELECT 1 FROM deliveries WHERE story = d.story AND round > d.round AND +output IS d.output AND state = 'delivered')
      """,
      """
      DELETE FROM stories WHERE last_at < \(old) AND id NOT IN (SELECT story FROM announcements)
        AND id NOT IN (SELECT story FROM inbox) AND id NOT IN (\(Self.waitingStories))
        AND id NOT IN (SELECT story FROM seen WHERE follow_up IS NOT NULL)
      """,
      """
      DELETE FROM ids WHERE NOT EXISTS (SELECT 1 FROM seen WHERE story = ids.id) AND id NOT IN (SELECT id FROM stories)
        AND NOT EXISTS (SELECT 1 FROM deliveries WHERE story = ids.id AND at >= \(forgotten))
      """,
      "DELETE FROM headlines WHERE at < \(now - Self.newsLife)",
      "DELETE FROM digests WHERE at < \(old)",
      "DELETE FROM shown_popups WHERE at < \(old)",
      "DELETE FROM notices WHERE raised_at < \(now - .days(1)) AND topic NOT IN (SELECT topic FROM notice_outbox)",
      "DELETE FROM facts WHERE name GLOB 'unread ¶*' AND value = 0",
      "DELETE FROM backoffs WHERE until < \(now)",
      "DELETE FROM quota_requests WHERE at < \(now - .days(1))",
    ]
    for statement in statements { try database.run(statement) }
  }

  private static var mayLeave: StaticString {
    "NOT is_saved AND story NOT IN (SELECT id FROM lessons JOIN ids USING (key) WHERE is_liked)"
  }

  private static var waitingStories: SQL { "SELECT story FROM deliveries WHERE \(sql: isWaiting)" }

  private func removeMigrationCopies(madeBefore date: Date) throws(StoreError) {
    for format in 1..<Migrations.steps.count {
      let path: String = File.resolvingLinks(database.path) + Migrations.copyInfix + String(format)
      var status = stat()
      guard stat(path, &status) == 0, status.st_mtim.tv_sec < date.unixTime, unlink(path) != 0 else {
        continue
      }
      throw StoreError("\(Failure("cannot remove the old copy \(path)", errno: errno)); remove it by hand")
    }
  }
}
