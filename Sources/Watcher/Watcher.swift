import Config
import Delivery
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// The daemon without its platform: polls each feed when it is due, and has what that finds delivered.
@EventLoop
public final class Watcher {
  /// All that the watcher takes from outside, so that tests can run it on a simulated clock and network.
  public struct Environment: Sendable {
    let clock: any WallClock
    let http: any HTTPClient
    let log: Log
    /// A random number from 0 to 1.
    let chance: @EventLoop () -> Double

    public init(
      clock: any WallClock, http: any HTTPClient, log: Log, chance: @escaping @EventLoop () -> Double
    ) {
      self.clock = clock
      self.http = http
      self.log = log
      self.chance = chance
    }
  }

  public enum Destination {
    /// The config's outputs, as this makes them.
    case outputs(@EventLoop (OutputSettings, Configuration) -> any Output)
    /// One output in place of them all, with no digests or holds.
    case printer(any Output)
  }

  public internal(set) var configuration: Configuration
  /// Called when a round of polls or of deliveries has ended.
  public var didSettle: @EventLoop () -> Void = {}

  let environment: Environment
  let destination: Destination
  let state: StateKeeper
  var timetable: Timetable
  var couriers: [String: Courier] = [:]
  /// One poll of a feed runs at a time.
  var gates: [String: Gate] = [:]
  var lastRound: Round?
  var lastPrune: Date?
  var reporter: PollReporter

  private(set) var isRunning: Bool = false
  private var alarm: Registration?
  /// The feeds that are waiting for their time, and not being polled.
  private var dueDates: [String: Date] = [:]
  private var streams: [String: (address: Fingerprint, feed: LiveFeed)] = [:]

  public init(configuration: Configuration, store: Store, destination: Destination, environment: Environment)
    throws(StoreError)
  {
    self.configuration = configuration
    self.environment = environment
    self.destination = destination
    state = StateKeeper(store: store, environment: environment)
    reporter = PollReporter(log: environment.log)
    timetable = Timetable(configuration, records: try store.feedRecords(), zone: environment.clock.zone)
    assignCouriers()
    state.didStartAfresh = { [weak self] in self?.forgetRecords() }
  }

  var now: Date { environment.clock.now }

  /// One line on how things stand.
  public var summary: String {
    let failing: [String] = configuration.feeds.map(\.name).filter { timetable.records[$0]?.trouble != nil }
    return "Watching \(configuration.feeds.count.counting("feed"))"
      + (failing.isEmpty ? "" : "; failing: \(failing.listed(limit: 3))")
  }

  /// Starts polling on schedule, and delivering what was left queued.
  public func start() {
    isRunning = true
    if showsNotices {
      state.attempt { store throws(StoreError) in try store.raiseOnce(.welcome(configuration), now: now) }
    }
    refresh()
  }

  /// Starts nothing more, and gives a delivery that is under way a moment to be recorded.
  public func stop() async {
    isRunning = false
    alarm = nil
    updateStreams()
    for courier in couriers.values { courier.stop() }
    for _ in 0..<25 where !couriers.values.allSatisfy(\.isIdle) {
      await environment.clock.sleep(for: .milliseconds(20))
    }
  }

  public func reload(_ configuration: Configuration) {
    self.configuration = configuration
    timetable.configure(configuration)
    reporter = PollReporter(log: environment.log)
    lastPrune = nil
    assignCouriers()
    refresh()
  }

  /// Looks at everything anew, as after a pause has ended or the clock has jumped.
  public func refresh() {
    guard isRunning else { return }
    dueDates = [:]
    for feed in configuration.feeds where gates[feed.name] == nil {
      dueDates[feed.name] = timetable.due(feed.name, at: now)
    }
    setAlarm()
    updateStreams()
    for courier in couriers.values { courier.refresh() }
  }

  /// Shows a popup about newsbell itself, once the desktop can take it.
  public func raise(_ notice: Notice) {
    guard showsNotices else { return }
    state.attempt { store throws(StoreError) in try store.raise(notice, now: now) }
    if isRunning { couriers[OutputSettings.desktopName]?.wake() }
  }

  public func withdrawNotice(topic: String) {
    state.attempt { store throws(StoreError) in try store.withdrawNotice(topic: topic) }
  }

  /// Takes a feed off the timetable while it is polled, or puts it back.
  func setWaiting(_ isWaiting: Bool, feed name: String) {
    guard isRunning else { return }
    dueDates[name] = isWaiting ? timetable.due(name, at: now) : nil
    if isWaiting { setAlarm() }
  }

  private var showsNotices: Bool { couriers[OutputSettings.desktopName] != nil }

  private func setAlarm() {
    alarm = dueDates.values.min().map { next in
      environment.clock.alarm(after: max(.zero, next - now)) { [self] in pollDueFeeds() }
    }
  }

  private func pollDueFeeds() {
    let now = now
    let due: [FeedSettings] = configuration.feeds.filter { feed in
      dueDates[feed.name].map { $0 <= now + timetable.slack(of: feed.name) } ?? false
    }
    for feed in due { dueDates[feed.name] = nil }
    setAlarm()
    if !due.isEmpty { EventLoop.spawn { await self.pollRound(due, isForced: false) } }
  }

  private func forgetRecords() {
    timetable = Timetable(configuration, records: [:], zone: environment.clock.zone)
    refresh()
  }

  private func assignCouriers() {
    let assignments: [Courier.Assignment] =
      switch destination {
      case .outputs(let make):
        configuration.outputs.map {
          Courier.Assignment(settings: $0, output: make($0, configuration), configuration: configuration)
        }
      case .printer(let output):
        [
          Courier.Assignment(
            settings: OutputSettings(name: Poll.printOnlyOutput, kind: .command([])), output: output,
            configuration: configuration, isPrinter: true)
        ]
      }
    var retired: [String: Courier] = couriers
    for assignment in assignments {
      if let courier = retired.removeValue(forKey: assignment.settings.name) {
        courier.assignment = assignment
      } else {
        couriers[assignment.settings.name] = Courier(assignment, state: state, environment: environment) {
          [weak self] in self?.didSettle()
        }
      }
    }
    for name in retired.keys { couriers.removeValue(forKey: name)?.stop() }
  }

  private func updateStreams() {
    var retired: [String: (address: Fingerprint, feed: LiveFeed)] = streams
    streams = [:]
    for feed in configuration.feeds where isRunning && feed.schedule.isLive {
      guard case .hackerNews(let list) = feed.source else { continue }
      let address: Fingerprint = configuration.setup(of: feed)
      if retired[feed.name]?.address == address {
        streams[feed.name] = retired.removeValue(forKey: feed.name)
      } else {
        let live = LiveFeed(
          name: feed.name, environment: environment,
          stream: { [self] in ListStream(list: list, context: pollContext(at: now)) },
          poll: { [self] in await pollOnCue(feed.name) })
        streams[feed.name] = (address, live)
      }
    }
    for stream in retired.values { stream.feed.stop() }
  }

  private func pollOnCue(_ name: String) async {
    guard isRunning, let feed = configuration.feed(named: name), feed.isEnabled,
      timetable.acceptsCue(for: name, at: now)
    else { return }
    await pollRound([feed], isForced: false)
  }
}
