import FoundationEssentials
import Model

/// How a feed's polls have gone.
public struct FeedRecord: Equatable, Sendable {
  /// What the user can be told of a feed that keeps failing.
  public enum Fate: String, Sendable {
    /// It has failed for a day while others worked.
    case dead
    /// It has answered 410 for days, and is no longer polled.
    case gone
  }

  public struct Trouble: Equatable, Sendable {
    public var message: String
    public var since: Date
    /// In a row.
    public var failures: Int = 0
    public var blamesNetwork: Bool = false
    /// Since when every answer has been 410.
    public var goneSince: Date?
    public var reported: Fate?

    public init(message: String, since: Date) {
      self.message = message
      self.since = since
    }
  }

  /// Stands for a scope that was on a lost page, while the ids that the feed listed were not.
  public static let lostScope: Fingerprint = Fingerprint(value: 0)

  /// The feed's scope when its baseline was taken.
  public var baseline: Fingerprint?
  /// The threshold rules that its listed stories have been held against.
  public var thresholds: Fingerprint?
  /// Its settings at the last poll. Once they differ, it is due.
  public var setup: Fingerprint?
  public var memo: String?
  public var lastPoll: Date?
  public var lastSuccess: Date?
  /// In trouble, when to retry; otherwise how long the server says that its reply stays fresh.
  public var notBefore: Date?
  /// When it last shared no entry with the poll before.
  public var gapAt: Date?
  public var move: Move?
  public var trouble: Trouble?
  /// Nil until it has listed something.
  public var posts: PostingLog?
  public var usualScore: Int?
  /// What it calls itself.
  public var title: String?

  public init() {}
}

extension Store {
  /// Of all feeds, or of those that are `named`.
  public func feedRecords(named names: [String]? = nil) throws(StoreError) -> [String: FeedRecord] {
    let whose: SQL = names.map { "name IN (\(each: $0))" } ?? "1"
    let records: [(String, FeedRecord)] = try database.rows(
      """
      SELECT name, baseline, thresholds, setup, memo, last_poll, last_success, not_before, gap_at, posted_at,
        usual_score, own_title, moved_to, moved_since, error, failing_since, failures, unreachable, gone_since, reported
      FROM feeds WHERE retired = 0 AND last_poll IS NOT NULL AND \(whose)
      """
    ) { row in
      let name: String = row.next()
      var record = FeedRecord()
      record.baseline = row.optional()
      record.thresholds = row.optional()
      record.setup = row.optional()
      record.memo = row.optional()
      record.lastPoll = row.optional()
      record.lastSuccess = row.optional()
      record.notBefore = row.optional()
      record.gapAt = row.optional()
      record.posts = row.optional()
      record.usualScore = row.optional()
      record.title = row.optional()
      let (address, since): (String?, Date) = (row.optional(), row.next())
      record.move = address.map { Move(to: Template($0), since: since) }
      if let message = row.optional(String.self) {
        record.trouble = FeedRecord.Trouble(message: message, since: row.next())
        record.trouble?.failures = row.next()
        record.trouble?.blamesNetwork = row.next()
        record.trouble?.goneSince = row.optional()
        record.trouble?.reported = row.optional(String.self).flatMap(FeedRecord.Fate.init)
      }
      return (name, record)
    }
    return Dictionary(records) { first, _ in first }
  }

  /// The feeds that fail or have moved, or may have missed stories after `date`.
  public func troubledFeeds(withGapsAfter date: Date) throws(StoreError) -> [String] {
    try database.rows(
      "SELECT name FROM feeds WHERE retired = 0 AND (error IS NOT NULL OR moved_to IS NOT NULL OR gap_at > \(date))"
    ) { $0.next() }
  }

  /// Those whose name or title has the text, in any case of ASCII's letters.
  public func feeds(called text: String) throws(StoreError) -> [String] {
    try database.rows(
      "SELECT name FROM feeds WHERE retired = 0 AND instr(lower(name || ' ' || coalesce(own_title, '')), lower(\(text)))"
    ) { $0.next() }
  }

  /// Saves what polls that found no change have changed, in one write for all.
  public func saveUnchanged(_ records: [String: FeedRecord]) throws(StoreError) {
    try transaction { () throws(StoreError) in
      for (name, record) in records {
        try database.run(
          """
          UPDATE feeds SET (memo, last_poll, last_success, not_before)
            = (\(record.memo), \(record.lastPoll), \(record.lastSuccess), \(record.notBefore))
          WHERE id = \(feed: name) AND baseline = \(record.baseline)
          """)
      }
    }
  }

  public func save(_ record: FeedRecord, ofFeed name: String, now: Date) throws(StoreError) {
    let trouble: FeedRecord.Trouble? = record.trouble
    try transaction { () throws(StoreError) in
      try addFeed(name)
      try database.run(
        """
        UPDATE feeds SET configured_at = \(now), baseline = \(record.baseline), thresholds = \(record.thresholds),
          setup = \(record.setup), memo = \(record.memo), last_poll = \(record.lastPoll),
          last_success = \(record.lastSuccess), not_before = \(record.notBefore), gap_at = \(record.gapAt),
          moved_to = \(record.move?.address.text), moved_since = \(record.move?.since), error = \(trouble?.message),
          failing_since = \(trouble?.since), failures = \(trouble?.failures), unreachable = \(trouble?.blamesNetwork),
          gone_since = \(trouble?.goneSince), reported = \(trouble?.reported?.rawValue),
          posted_at = \(record.posts), usual_score = \(record.usualScore), own_title = \(record.title)
        WHERE id = \(feed: name)
        """)
    }
  }

  /// Gives the name a row, if it has none.
  func addFeed(_ name: String) throws(StoreError) {
    try database.run("INSERT OR IGNORE INTO feeds (name) VALUES (\(name))")
  }
}
