import FoundationEssentials
import Model

/// How a feed's polls have gone.
public struct FeedRecord: Equatable, Sendable {
  public struct Trouble: Equatable, Sendable {
    public var message: String
    public var since: Date
    /// Failures in a row that count against the feed.
    public var failures: Int = 0
    public var isUnreachable: Bool = false
    /// Whether the user has had the popup about a long failure.
    public var isReported: Bool = false

    public init(message: String, since: Date) {
      self.message = message
      self.since = since
    }
  }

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
  public var trouble: Trouble?

  public init() {}
}

extension Store {
  public func feedRecords() throws(StoreError) -> [String: FeedRecord] {
    let records: [(String, FeedRecord)] = try database.rows(
      """
      SELECT name, baseline, thresholds, setup, memo, last_poll, last_success, not_before, gap_at,
        error, failing_since, failures, unreachable, warned FROM feeds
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
      if let message = row.optional(String.self) {
        record.trouble = FeedRecord.Trouble(message: message, since: row.next())
        record.trouble?.failures = row.next()
        record.trouble?.isUnreachable = row.next()
        record.trouble?.isReported = row.next()
      }
      return (name, record)
    }
    return Dictionary(records) { first, _ in first }
  }

  public func save(_ record: FeedRecord, ofFeed name: String, now: Date) throws(StoreError) {
    let trouble: FeedRecord.Trouble? = record.trouble
    try database.run(
      """
      INSERT INTO feeds (name, configured_at, baseline, thresholds, setup, memo, last_poll, last_success,
        not_before, gap_at, error, failing_since, failures, unreachable, warned)
      VALUES (\(name), \(now), \(record.baseline), \(record.thresholds), \(record.setup), \(record.memo),
        \(record.lastPoll), \(record.lastSuccess), \(record.notBefore), \(record.gapAt), \(trouble?.message),
        \(trouble?.since), \(trouble?.failures ?? 0), \(trouble?.isUnreachable ?? false), \(trouble?.isReported ?? false))
      ON CONFLICT (name) DO UPDATE SET (configured_at, baseline, thresholds, setup, memo, last_poll, last_success,
        not_before, gap_at, error, failing_since, failures, unreachable, warned)
      = (excluded.configured_at, excluded.baseline, excluded.thresholds, excluded.setup, excluded.memo,
        excluded.last_poll, excluded.last_success, excluded.not_before, excluded.gap_at, excluded.error,
        excluded.failing_since, excluded.failures, excluded.unreachable, excluded.warned)
      """)
  }
}
