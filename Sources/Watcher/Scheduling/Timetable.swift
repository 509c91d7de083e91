import Config
import Feeds
import FoundationEssentials
import Model
import Store

/// When each feed is due, and what its failures do to that. Time and chance come from outside.
public struct Timetable {
  /// How long a feed may be out of reach while others work, before that counts against it.
  private static let grace: Duration = .minutes(10)

  public private(set) var records: [String: FeedRecord]
  private var feeds: [String: (settings: FeedSettings, setup: Fingerprint)] = [:]
  /// When a live feed has to poll by itself, for a story that has not loaded.
  private var retries: [String: Date] = [:]
  private let zone: LocalZone

  public init(_ configuration: Configuration, records: [String: FeedRecord], zone: LocalZone) {
    self.records = records
    self.zone = zone
    configure(configuration)
  }

  mutating func configure(_ configuration: Configuration) {
    feeds = Dictionary(configuration.feeds.map { ($0.name, ($0, configuration.setup(of: $0))) }) { first, _ in
      first
    }
  }

  /// Drops the records of feeds that are no longer polled, unless they are among `stored`.
  mutating func forgetRetired(keeping stored: Set<String>) {
    records = records.filter { feeds[$0.key] != nil || stored.contains($0.key) }
  }

  /// Nil for a feed that is not being polled. An overdue feed is due `now`.
  public func due(_ name: String, at now: Date) -> Date? {
    guard let (feed, setup) = feeds[name] else { return nil }
    // A poll in the future means that the clock was set back.
    guard let record = records[name], record.setup == setup, let last = record.lastPoll,
      last < now + .seconds(1)
    else { return now }
    guard record.trouble == nil else { return max(now, record.notBefore ?? now) }
    let scheduled: Date = min(feed.schedule.next(after: last, in: zone), retries[name] ?? .distantFuture)
    return max(now, scheduled, record.notBefore ?? now)
  }

  /// How early a feed may go, so as to share a round and a wake-up with another.
  func slack(of name: String) -> Duration {
    guard case .every(let interval) = feeds[name]?.settings.schedule, records[name]?.notBefore == nil else {
      return .zero
    }
    return min(interval / 50, .seconds(2))
  }

  /// Whether a stream's event should lead to a poll, which it should not while the server wants a rest.
  func acceptsCue(for name: String, at now: Date) -> Bool {
    records[name]?.trouble?.isUnreachable == true || records[name]?.notBefore ?? now <= now
  }

  mutating func succeeded(_ name: String, record: FeedRecord, nextRetry: Date?, now: Date) {
    records[name] = record
    retries[name] = nextRetry.map { max($0, now + .seconds(1)) }
  }

  /// Returns the feed's new record, and whether it has now failed for a day while others worked.
  mutating func failed(
    _ feed: FeedSettings, setup: Fingerprint, error: FeedError, startedAt start: Date, now: Date,
    chance: Double
  ) -> (record: FeedRecord, hasFailedLong: Bool) {
    var record: FeedRecord = records[feed.name] ?? FeedRecord()
    let isUnreachable = error.kind == .unreachable
    // Time offline is no part of a failure that follows it.
    if !isUnreachable, record.trouble?.failures == 0 || record.setup != setup { record.trouble = nil }
    var trouble: FeedRecord.Trouble =
      record.trouble ?? FeedRecord.Trouble(message: error.description, since: now)
    trouble.message = error.description
    trouble.isUnreachable = isUnreachable

    let othersWork = records.contains { name, other in
      name != feed.name && other.trouble == nil && other.lastSuccess ?? .distantPast > trouble.since
    }
    let interval: Duration = feed.schedule.interval
    let delay: Duration
    if isUnreachable, !othersWork || now - trouble.since < Self.grace {
      delay = Backoff.delay(
        after: 1, first: max(.seconds(5), (now - trouble.since) / 2), cap: min(interval, .seconds(30)),
        chance: chance)
    } else {
      trouble.failures += 1
      let first: Duration = error.kind == .misconfigured ? interval : min(interval, .minutes(1))
      let ceiling: Duration = min(first * 32, .minutes(15))
      delay = Backoff.delay(
        after: trouble.failures, first: first, cap: isUnreachable ? ceiling : max(interval, ceiling),
        chance: chance)
    }
    let hasFailedLong = othersWork && !trouble.isReported && now - trouble.since >= .days(1)
    trouble.isReported = trouble.isReported || hasFailedLong
    record.trouble = trouble
    record.setup = setup
    record.lastPoll = start
    record.notBefore = now + Backoff.honouring(error.retryAfter, atLeast: delay)
    records[feed.name] = record
    return (record, hasFailedLong)
  }

  /// The feed did its part, but the state file could not take the result.
  mutating func couldNotStore(_ feed: FeedSettings, setup: Fingerprint, because fault: String, now: Date) {
    var record: FeedRecord = records[feed.name] ?? FeedRecord()
    record.trouble = FeedRecord.Trouble(message: fault, since: now)
    record.setup = setup
    record.lastPoll = now
    record.notBefore = now + min(feed.schedule.interval, .seconds(30))
    records[feed.name] = record
  }
}
