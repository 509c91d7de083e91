import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text
import Watcher

/// How things stand, as `status --json` prints it.
struct StatusReport: Encodable {
  struct Feed: Encodable {
    let name: String
    let schedule: String?
    let lastPoll: Date?
    let nextPoll: Date?
    let error: String?
    let failingSince: Date?
    let possibleGap: Date?

    private enum CodingKeys: String, CodingKey {
      case name, schedule, error
      case lastPoll = "last_poll"
      case nextPoll = "next_poll"
      case failingSince = "failing_since"
      case possibleGap = "possible_gap"
    }
  }

  struct Queue: Encodable {
    let output: String
    let waiting: Int
    let parked: Int
    let reasons: [String]
  }

  struct QuotaUse: Encodable {
    let used: Int
    let limit: Int
  }

  let running: Bool
  let pid: Int?
  let paused: Bool
  /// When the pause ends, if it has an end.
  let until: Date?
  let feeds: [Feed]
  let queue: [Queue]
  /// The quotas that were drawn on in the last 24 hours.
  let quotas: [(quota: Quota, use: QuotaUse)]

  /// With no `configuration`, it reports what the state file alone can tell.
  @EventLoop
  init(configuration: Configuration?, store: Store, context: Context) throws(StoreError) {
    let clock: any WallClock = context.clock
    pid = context.daemon
    let now = clock.now
    running = pid != nil

    let pause: Pause? = try store.pause(at: now)
    paused = pause != nil
    until = if case .until(let end) = pause { end } else { nil }

    let records: [String: FeedRecord] = try store.feedRecords()
    let timetable: Timetable? = configuration.map { Timetable($0, records: records, zone: clock.zone) }
    let listed: [(name: String, schedule: Schedule?)] =
      configuration?.feeds.map { ($0.name, $0.schedule) } ?? records.keys.sorted().map { ($0, nil) }
    feeds = listed.map { name, schedule in
      let record: FeedRecord? = records[name]
      return Feed(
        name: name, schedule: schedule?.description, lastPoll: record?.lastPoll,
        nextPoll: timetable?.due(name, at: now),
        error: record?.trouble?.message, failingSince: record?.trouble?.since,
        possibleGap: record?.gapAt.flatMap { now - $0 < .days(2) ? $0 : nil })
    }
    queue = Dictionary(
      grouping: try store.outbox(.all, asUnder: context.comingRevision(of: configuration)), by: \.output
    ).sorted { $0.key < $1.key }.map {
      output, entries in
      let parked: Int = entries.count(where: \.isParked)
      return Queue(
        output: output, waiting: entries.count - parked, parked: parked,
        reasons: Set(entries.compactMap(\.waitingFor)).sorted())
    }
    quotas = try (configuration?.quotas ?? []).map { quota throws(StoreError) in
      (quota, QuotaUse(used: try store.requests(against: quota, at: now).count, limit: quota.requestsPerDay))
    }.filter { $0.1.used > 0 }
  }

  /// Each quota is a field of its own name.
  func encode(to encoder: any Encoder) throws {
    var fields = encoder.container(keyedBy: JSONKey.self)
    try fields.encode(running, forKey: "running")
    try fields.encodeIfPresent(pid, forKey: "pid")
    try fields.encode(paused, forKey: "paused")
    try fields.encodeIfPresent(until, forKey: "until")
    try fields.encode(feeds, forKey: "feeds")
    try fields.encode(queue, forKey: "queue")
    for (quota, use) in quotas { try fields.encode(use, forKey: JSONKey(stringValue: quota.name)) }
  }
}
