import Config
import Delivery
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text
import Timing

/// How things stand, as `status --json` prints it.
public struct StatusReport: Encodable {
  public struct Feed: Encodable {
    public let name: String
    public let schedule: String?
    public let lastPoll: Date?
    public let nextPoll: Date?
    public let error: String?
    public let failingSince: Date?
    let possibleGap: Date?
    let movedTo: String?
    /// When the rest that its host has asked for ends.
    let restingUntil: Date?
    /// True if it is gone, and no longer polled.
    public let stopped: Bool?

    public var isTroubled: Bool {
      error != nil || possibleGap != nil || movedTo != nil || restingUntil != nil
    }

    /// All that is worth telling of it. `address` words the one that it has moved to.
    public func remarks(stamp: (Date) -> String, address: (String) -> String = { $0 }) -> [String] {
      [
        error, restingUntil.map { "its server is being given a rest until \(stamp($0))" },
        movedTo.map { "moved to \(address($0)), where it is followed" },
        possibleGap.map { "possible gap before \(stamp($0)): that poll shared no story with the one before" },
      ].compactMap { $0 }
    }

    private enum CodingKeys: String, CodingKey {
      case name, schedule, error, stopped
      case movedTo = "moved_to"
      case restingUntil = "resting_until"
      case lastPoll = "last_poll"
      case nextPoll = "next_poll"
      case failingSince = "failing_since"
      case possibleGap = "possible_gap"
    }
  }

  public struct Queue: Encodable {
    public let output: String
    public let waiting: Int
    public let parked: Int
    public let reasons: [String]

    /// "3 stories waiting (quiet hours)".
    public var summary: String {
      [(waiting, "waiting"), (parked, "parked")].filter { $0.0 > 0 }.map { "\($0.0.stories) \($0.1)" }
        .listed()
        + (reasons.isEmpty ? "" : " (\(reasons.joined(separator: "; ")))")
    }
  }

  public struct ComingBriefing: Encodable {
    public let name: String
    public let next: Date
  }

  public struct QuotaUse: Encodable {
    public let used: Int
    public let limit: Int
  }

  public enum Condition: String {
    case ok, new, resting, offline, failing, stopped
  }

  /// A poll of one feed can need this much.
  private static let leastRoom: Int = 256 << 10

  public let running: Bool
  public let pid: Int?
  public let paused: Bool
  /// When the pause ends, if it has an end.
  public let until: Date?
  public let offline: Health.Outage?
  /// Why the state file cannot be written.
  public let stateFault: String?
  /// What was saved of a damaged state file, for as long as that is kept.
  public let salvage: Salvage?
  /// Why the model's last request failed, and what to do.
  public let modelFault: String?
  /// How many stories wait for its answer.
  public let awaitingModel: Int
  public let unread: Int
  public let feeds: [Feed]
  public let queue: [Queue]
  public let briefings: [ComingBriefing]
  /// The quotas that were drawn on within their windows.
  public let quotas: [(quota: Quota, use: QuotaUse)]

  /// With no `configuration`, it reports what the state file alone can tell.
  @EventLoop
  public init(configuration: Configuration?, store: Store, context: any Workspace) throws(StoreError) {
    pid = context.daemon
    let now = context.now
    running = pid != nil
    salvage = try store.lastSalvage()
    modelFault = if let configuration { try store.modelFault(under: configuration.modelSetup) } else { nil }
    awaitingModel = try store.questions().map(\.story).uniqued.count
    unread = try store.count(.unread)

    let pause: Pause? = try store.pause(at: now)
    paused = pause != nil
    until = if case .until(let end) = pause { end } else { nil }

    let health: Health? = context.daemonHealth
    offline = health?.outage
    let folder: String = File.folder(of: File.resolvingLinks(context.statePath))
    stateFault =
      File.room(in: folder) ?? .max < Self.leastRoom
      ? "the disk of \(context.statePath) is full, so nothing new can be stored or announced; free some space"
      : health?.stateFault
    let backoffs: [Fingerprint: Backoff] = try store.backoffs(at: now)
    let records: [String: FeedRecord] = try store.feedRecords(named: configuration?.feeds.map(\.name))
    let timetable: Timetable? = configuration.map { Timetable($0, records: records, zone: context.zone) }
    let listed: [(name: String, schedule: Schedule?)] =
      configuration?.feeds.map { ($0.name, $0.schedule) } ?? records.keys.sorted().map { ($0, nil) }
    feeds = listed.map { name, schedule in
      let record: FeedRecord? = records[name]
      let backoffEnd: Date? = timetable.flatMap { backoffs[$0.backoffKey(of: name)] }?.until
      let isGone = timetable?.isGone(name) ?? false
      return Feed(
        name: name, schedule: schedule?.description, lastPoll: record?.lastPoll,
        nextPoll: timetable?.due(name, at: now).map { max($0, backoffEnd ?? now) },
        error: isGone ? Timetable.advice(forGoneFeed: name) : record?.trouble?.message,
        failingSince: record?.trouble?.since,
        possibleGap: record?.gapAt.flatMap { (.zero ..< .days(2)).contains(now - $0) ? $0 : nil },
        movedTo: record?.move?.shownAddress, restingUntil: backoffEnd, stopped: isGone ? true : nil)
    }
    briefings = (configuration?.briefings ?? []).map {
      ComingBriefing(name: $0.name, next: $0.next(after: now, in: context.zone))
    }
    // With no daemon, nothing has looked at the queue since the pause ended.
    let outdated: String? = pause == nil ? Hold.paused(until: nil).reason : nil
    queue = Dictionary(
      grouping: try store.outbox(.all, asUnder: context.comingRevision(of: configuration)), by: \.output
    ).sorted { $0.key < $1.key }.map {
      output, entries in
      let parked: Int = entries.count(where: \.isParked)
      let isRetired = configuration.map { !$0.outputs.contains { $0.name == output } } ?? false
      return Queue(
        output: output, waiting: entries.count - parked, parked: parked,
        reasons: isRetired
          ? ["that output is disabled or no longer in the config"]
          : Set(entries.compactMap(\.waitingFor)).filter { $0 != outdated }.sorted())
    }
    quotas = try (configuration?.quotas ?? []).map { quota throws(StoreError) in
      (quota, QuotaUse(used: try store.requests(against: quota, at: now).count, limit: quota.limit.requests))
    }.filter { $0.1.used > 0 }
  }

  public func condition(of feed: Feed) -> Condition {
    if feed.stopped == true { return .stopped }
    if feed.error != nil { return .failing }
    if feed.restingUntil != nil { return .resting }
    return offline != nil ? .offline : feed.lastPoll == nil ? .new : .ok
  }

  /// Each quota is a field of its own name.
  public func encode(to encoder: any Encoder) throws {
    var fields = encoder.container(keyedBy: JSONKey.self)
    try fields.encode(running, forKey: "running")
    try fields.encodeIfPresent(pid, forKey: "pid")
    try fields.encode(paused, forKey: "paused")
    try fields.encodeIfPresent(until, forKey: "until")
    try fields.encodeIfPresent(offline, forKey: "offline")
    try fields.encodeIfPresent(stateFault, forKey: "state_error")
    try fields.encodeIfPresent(salvage, forKey: "salvaged")
    try fields.encodeIfPresent(modelFault, forKey: "model_error")
    if awaitingModel > 0 { try fields.encode(awaitingModel, forKey: "awaiting_model") }
    try fields.encode(unread, forKey: "unread")
    try fields.encode(feeds, forKey: "feeds")
    try fields.encode(queue, forKey: "queue")
    try fields.encode(briefings, forKey: "briefings")
    for (quota, use) in quotas { try fields.encode(use, forKey: JSONKey(stringValue: quota.name)) }
  }
}
