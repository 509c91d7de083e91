import Config
import Feeds
import FoundationEssentials
import Model
import Store

/// When each feed is due, and what its failures do to that. Time and chance come from outside.
public struct Timetable {
  private struct Feed {
    let schedule: Schedule
    let patience: Duration
    let setup: Fingerprint
    let host: String
    let hasQuota: Bool
  }

  /// For how long a feed that is out of reach is tried again quickly.
  private static let quickRetryPeriod: Duration = .minutes(10)
  /// For how long a feed has to answer 410 to be given up.
  private static let goneGracePeriod: Duration = .days(3)
  private static let mostSlack: Duration = .seconds(2)

  public private(set) var records: [String: FeedRecord]
  private var feeds: [String: Feed] = [:]
  private var order: [String] = []
  /// When a feed has to poll whatever its schedule, as a live one for a story that has not loaded.
  private var retries: [String: Date] = [:]
  /// When the backoff of a feed's host ends.
  private var postponements: [String: Date] = [:]
  /// When any feed last worked.
  private var lastSuccess: Date
  private let zone: LocalZone

  public init(_ configuration: Configuration, records: [String: FeedRecord], zone: LocalZone) {
    self.records = records
    self.zone = zone
    lastSuccess = records.values.compactMap(\.lastSuccess).max() ?? .distantPast
    configure(configuration)
  }

  public mutating func configure(_ configuration: Configuration) {
    order = configuration.feeds.map(\.name)
    feeds = configuration.feeds.reduce(into: [:]) { feeds, feed in
      feeds[feed.name] = Feed(
        schedule: feed.schedule, patience: feed.source.traits.patience, setup: configuration.setup(of: feed),
        host: configuration.link(of: feed)?.authority ?? "",
        hasQuota: feed.source.quota(in: configuration.services) != nil)
    }
  }

  /// Drops the records of feeds that are no longer polled, unless they are among `stored`.
  public mutating func forgetRetired(keeping stored: Set<String>) {
    records = records.filter { feeds[$0.key] != nil || stored.contains($0.key) }
  }

  public func host(of name: String) -> String { feeds[name]?.host ?? "" }

  public func backoffKey(of name: String) -> Fingerprint { Backoff.key(ofHost: host(of: name)) }

  public var shortestIntervals: [String: Duration] {
    Dictionary(feeds.values.map { ($0.host, $0.schedule.interval) }, uniquingKeysWith: min)
  }

  /// Nil for a feed that is not being polled. It is in the past for one that is overdue.
  public func due(_ name: String, at now: Date) -> Date? {
    guard let feed = feeds[name] else { return nil }
    let postponed: Date = postponements[name] ?? .distantPast
    // A poll in the future means that the clock was set back.
    guard let record = records[name], record.setup == feed.setup, let last = record.lastPoll,
      last < now + .seconds(1)
    else { return max(now, postponed) }
    guard record.trouble == nil else { return isGone(name) ? nil : max(record.notBefore ?? now, postponed) }
    let scheduled: Date = min(
      feed.schedule.next(after: last, in: zone), retries[name] ?? .distantFuture)
    return max(scheduled, record.notBefore ?? scheduled, postponed)
  }

  /// Whether it has answered 410 for days. A change to its settings gives it another chance.
  public func isGone(_ name: String) -> Bool {
    guard let record = records[name], let since = record.trouble?.goneSince, let last = record.lastPoll else {
      return false
    }
    return record.setup == feeds[name]?.setup && last - since >= Self.goneGracePeriod
      && record.trouble?.failures ?? 0 >= 3
  }

  public static func advice(forGoneFeed name: String) -> String {
    "it has answered HTTP 410 (gone) for days, and is no longer polled; remove it, or try again with `newsbell poll \(name)`"
  }

  /// The feeds that have failed for so long while others worked.
  public func failing(for span: Duration = .days(1)) -> [String] {
    let lastOfHealthy: Date =
      records.values.lazy.filter { $0.trouble == nil }.compactMap(\.lastSuccess).max() ?? .distantPast
    return order.filter { name in
      guard let record = records[name], let since = record.trouble?.since, let last = record.lastPoll else {
        return false
      }
      let patience: Duration = feeds[name]?.patience ?? .zero
      return last - since >= span + patience && lastOfHealthy > since || isGone(name)
    }
  }

  /// A feed may go a little early, so as to share a round and a wake-up with another.
  public func mayGo(_ name: String, due: Date, at now: Date) -> Bool {
    guard due > now else { return true }
    guard due <= now + Self.mostSlack, case .every(let interval) = feeds[name]?.schedule,
      records[name]?.notBefore == nil, postponements[name] == nil
    else { return false }
    return due <= now + interval / 50
  }

  /// Whether a stream's event should lead to a poll, which it should not while the feed is backing off.
  public func acceptsCue(for name: String, at now: Date) -> Bool {
    records[name]?.trouble?.blamesNetwork == true || records[name]?.notBefore ?? now <= now
  }

  /// The feeds that can be polled to find out whether the network works. It is lazy, as the first often settles a question.
  public func probes(at now: Date) -> some Collection<ProbeCandidate> {
    order.lazy.compactMap { name -> ProbeCandidate? in
      guard let feed = feeds[name], let due = due(name, at: now), postponements[name] ?? now <= now else {
        return nil
      }
      let record: FeedRecord? = records[name]
      let isAtClockTimes: Bool = if case .at = feed.schedule { true } else { false }
      let mayGoEarly = record?.trouble?.blamesNetwork ?? (!feed.hasQuota && !isAtClockTimes)
      let isDue: Bool = mayGo(name, due: due, at: now)
      guard isDue || mayGoEarly else { return nil }
      return ProbeCandidate(
        feed: name, host: feed.host, isDue: isDue, lastSuccess: record?.lastSuccess,
        troubleSince: record?.trouble?.since)
    }
  }

  /// Whether another failure that may be the network's is worth checking the network for.
  public func needsWitness(_ name: String) -> Bool {
    guard let trouble = records[name]?.trouble else { return true }
    return trouble.failures < 2 || lastSuccess <= trouble.since
  }

  public mutating func postpone(_ name: String, until end: Date) { postponements[name] = end }

  public mutating func forgetPostponements() { postponements = [:] }

  public mutating func succeeded(_ name: String, record: FeedRecord, nextRetry: Date?, now: Date) {
    records[name] = record
    lastSuccess = record.lastSuccess ?? lastSuccess
    postponements[name] = nil
    retries[name] = nextRetry.map { max($0, now + .seconds(1)) }
  }

  /// Returns the feed's new record.
  public mutating func failed(
    _ feed: FeedSettings, setup: Fingerprint, error: FeedError, startedAt start: Date, now: Date,
    chance: Double
  ) -> FeedRecord {
    var record: FeedRecord = record(of: feed.name, under: setup)
    var trouble = record.trouble ?? FeedRecord.Trouble(message: error.description, since: now)
    trouble.message = error.description
    trouble.since = min(trouble.since, now)
    // A spell out of reach is no reason to back off further from a server that answers again.
    trouble.failures = trouble.blamesNetwork && error.isFromServer ? 1 : trouble.failures + 1
    trouble.blamesNetwork = error.blamesNetwork
    trouble.goneSince = error.kind == .gone ? min(trouble.goneSince ?? now, now) : nil
    record.trouble = trouble
    record.lastPoll = start
    var next: Date =
      now
      + Backoff.honouring(
        error.retryAfter, atLeast: delay(after: error, of: feed, trouble, now: now, chance: chance))
    if error.kind == .refused || error.kind == .gone {
      next = max(next, feed.schedule.next(after: start, in: zone))
    }
    record.notBefore = next
    records[feed.name] = record
    postponements[feed.name] = nil
    return record
  }

  /// The network is back: all that may have failed for want of it is due, and the outage counts against none.
  public mutating func forgive(outageFrom start: Date, now: Date) {
    for (name, record) in records {
      guard var trouble = record.trouble, trouble.blamesNetwork else { continue }
      if trouble.since >= start { (trouble.since, trouble.failures) = (now, 0) }
      records[name]?.trouble = trouble
      records[name]?.notBefore = now
    }
  }

  public mutating func markReported(_ name: String, as fate: FeedRecord.Fate) {
    records[name]?.trouble?.reported = fate
  }

  /// The feed did its part, but the state file could not take the result.
  public mutating func couldNotStore(
    _ feed: FeedSettings, setup: Fingerprint, because fault: String, now: Date
  ) {
    var record: FeedRecord = record(of: feed.name, under: setup)
    record.trouble = FeedRecord.Trouble(message: fault, since: now)
    record.lastPoll = now
    record.notBefore = now + min(feed.schedule.interval, .seconds(30))
    records[feed.name] = record
  }

  /// The feed's record, without what held only under another setup.
  private func record(of name: String, under setup: Fingerprint) -> FeedRecord {
    var record = records[name] ?? FeedRecord()
    guard record.setup != setup else { return record }
    record.setup = setup
    record.trouble = nil
    // A success with no baseline says that the feed was empty, and would make news of all that it lists next.
    if record.baseline == nil { record.lastSuccess = nil }
    return record
  }

  private func delay(
    after error: FeedError, of feed: FeedSettings, _ trouble: FeedRecord.Trouble, now: Date, chance: Double
  ) -> Duration {
    let interval: Duration = feed.schedule.interval
    if error.kind == .unreachable, now - trouble.since < Self.quickRetryPeriod {
      return Backoff.delay(
        after: 1, first: max(.seconds(5), (now - trouble.since) / 2), cap: min(interval, .seconds(30)),
        chance: chance)
    }
    let first: Duration = error.kind == .misconfigured ? interval : min(interval, .minutes(1))
    let ceiling: Duration = min(first * 32, .minutes(15))
    return Backoff.delay(
      after: trouble.failures, first: first,
      cap: error.kind == .unreachable ? ceiling : max(interval, ceiling), chance: chance)
  }
}
