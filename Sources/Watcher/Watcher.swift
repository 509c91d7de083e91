import Config
import Delivery
import Feeds
import FoundationEssentials
import Judging
import Model
import Runtime
import Store
import Timing

/// The daemon without its platform: a scheduler that fills the queues in the state file, and a dispatcher
/// that empties them.
@EventLoop
public final class Watcher {
  /// All that the watcher takes from outside, so that tests can run it on a simulated clock and network.
  public struct Environment: Sendable {
    let clock: any WallClock
    let http: any HTTPClient
    let log: Log
    /// A random number from 0 to 1.
    let chance: @EventLoop () -> Double
    let open: @EventLoop (OutputSettings, Configuration) -> any Output

    public init(
      clock: any WallClock, http: any HTTPClient, log: Log, chance: @escaping @EventLoop () -> Double,
      open: @escaping @EventLoop (OutputSettings, Configuration) -> any Output
    ) {
      self.clock = clock
      self.http = http
      self.log = log
      self.chance = chance
      self.open = open
    }
  }

  public private(set) var configuration: Configuration
  public var notices: NoticeBoard { shared.notices }
  /// Sent when a round of polls or of deliveries has ended, which is the time to give memory back.
  public var settled: Broadcast { shared.events.settled }

  private let shared: Shared
  /// When the machine started, by its clock as that last stood.
  private var bootTime: Date
  private let scheduler: Scheduler
  private let dispatcher: Dispatcher
  private let asker: Asker
  private let briefer: Briefer

  public init(configuration: Configuration, store: Store, environment: Environment) throws(StoreError) {
    let (clock, events) = (environment.clock, Events())
    let state = StateKeeper(store: store, environment: environment, salvaged: events.salvaged)
    let notices = NoticeBoard(
      outputs: configuration.activeOutputs, state: state, clock: clock, raised: events.noticeRaised)
    shared = Shared(environment: environment, events: events, state: state, notices: notices)
    self.configuration = configuration
    bootTime = clock.now - clock.uptime
    state.attempt { store throws(StoreError) in try store.restartFutureTimers(now: clock.now) }
    let housekeeper = try Housekeeper(shared)
    scheduler = try Scheduler(configuration, housekeeper: housekeeper, shared: shared)
    dispatcher = Dispatcher(configuration, gathering: scheduler.gatheringRounds, shared: shared)
    asker = Asker(configuration, scheduler: scheduler, housekeeper: housekeeper, shared: shared)
    briefer = Briefer(
      configuration, scheduler: scheduler, asker: asker, dispatcher: dispatcher, housekeeper: housekeeper,
      shared: shared)
    tidyState()
    reportSalvage()
    events.salvaged.observe { [weak self] in
      self?.tidyState()
      self?.reportSalvage()
      self?.scheduler.readRecordsAnew()
      self?.refresh()
    }
  }

  private var state: StateKeeper { shared.state }
  private var clock: any WallClock { shared.environment.clock }

  /// One line on how things stand.
  public var summary: String { scheduler.summary }

  public var health: Health { Health(outage: scheduler.outage, stateFault: state.lastFault) }

  /// Starts polling on schedule, and delivering what was left queued.
  public func start() {
    notices.welcome(configuration)
    scheduler.start()
    dispatcher.start()
    asker.refresh()
    briefer.start()
  }

  /// Starts nothing more, and gives a delivery that is under way a moment to be recorded.
  public func stop() async {
    scheduler.stop()
    asker.stop()
    briefer.stop()
    await dispatcher.stop()
  }

  /// Takes a config that was read anew. A stand-in output stays.
  public func reload(_ fresh: Configuration) {
    var fresh = fresh
    fresh.standIn = configuration.standIn
    configuration = fresh
    notices.outputs = fresh.activeOutputs
    scheduler.configure(fresh)
    dispatcher.configure(fresh)
    asker.configure(fresh)
    briefer.configuration = fresh
    tidyState()
    refresh()
  }

  /// Looks at everything anew, as after a pause has ended or the clock has jumped.
  public func refresh() {
    followClock()
    scheduler.refresh()
    dispatcher.refresh()
    asker.refresh()
    briefer.refresh()
  }

  /// The machine has woken, or its routes have changed.
  public func networkMayHaveChanged() { scheduler.networkMayHaveChanged() }

  /// Polls the feeds and tries every delivery now, whatever the schedule and our own backoff say.
  public func pollNow(_ feeds: [FeedSettings]) async -> PollReport {
    let owesBriefing = briefer.isOwedWithoutDaemon
    asker.startAfresh()
    var polled: [PollReport.Feed] = await scheduler.pollNow(
      feeds, isForBriefing: owesBriefing, beforeStragglers: dispatcher.wake)
    let judged: [String: Int] = await asker.finish(beforeWaiting: dispatcher.wake)
    for index in polled.indices { polled[index].announced += judged[polled[index].feed] ?? 0 }
    // With no network, it stays owed.
    if owesBriefing, polled.contains(where: { $0.error == nil }) {
      await briefer.askModel()
      briefer.queueDue()
    }
    // The memory of a huge round is given back before its queue is read.
    if polled.reduce(0, { $0 + $1.announced }) > 1_000 { settled.send() }
    let failed: [PollReport.Output] = await dispatcher.deliverNow()
    settled.send()
    return PollReport(feeds: polled, failedOutputs: failed)
  }

  private func tidyState() {
    state.attempt { store throws(StoreError) in try store.complete(under: configuration) }
  }

  private func reportSalvage() {
    guard let salvage = state.store.ownSalvage else { return }
    shared.environment.log.warning("the state file was damaged: \(salvage.summary)")
    notices.raise(.salvaged(salvage))
  }

  /// Setting the clock must neither refill a budget nor end a backoff or a pause, so those move with it.
  private func followClock() {
    let jump: Duration = clock.now - clock.uptime - bootTime
    guard max(jump, .zero - jump) > .seconds(2) else { return }
    bootTime = bootTime + jump
    state.attempt { store throws(StoreError) in try store.shiftTimers(by: jump) }
    scheduler.shiftBackoffs(by: jump)
    dispatcher.shiftBackoffs(by: jump)
  }
}
