import Config
import FoundationEssentials
import Model
import Runtime
import Store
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

  struct Quota: Encodable {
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
  let newsapi: Quota?

  /// With no `configuration`, it reports what the state file alone can tell.
  @EventLoop
  init(pid: Int?, configuration: Configuration?, store: Store, clock: any WallClock) throws(StoreError) {
    let now = clock.now
    running = pid != nil
    self.pid = pid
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
    queue = Dictionary(grouping: try store.outbox(.all), by: \.output).sorted { $0.key < $1.key }.map {
      output, entries in
      let parked: Int = entries.count { $0.parkedUnder != nil }
      return Queue(
        output: output, waiting: entries.count - parked, parked: parked,
        reasons: Set(entries.compactMap(\.waitingFor)).sorted())
    }
    let used = try store.newsAPIRequests(at: now).count
    newsapi = configuration.flatMap {
      used == 0 ? nil : Quota(used: used, limit: $0.services.newsAPIRequestsPerDay)
    }
  }
}
