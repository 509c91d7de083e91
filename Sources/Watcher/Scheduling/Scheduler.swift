import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Decides what is polled when, by the timetable and by what is known of the network and of each host.
@EventLoop
final class Scheduler {
  /// A feed that is this late was held up by sleep, which connections do not outlast.
  private static let nap: Duration = .seconds(5)
  /// And this late, it has missed enough for a digest.
  private static let sleep: Duration = .minutes(1)

  /// Called when announcements are ready to be delivered.
  var didQueue: @EventLoop () -> Void = {}
  var didSettle: @EventLoop () -> Void = {}
  var didComeOnline: @EventLoop () -> Void = {}

  private let state: StateKeeper
  private let environment: Watcher.Environment
  private let poller: Poller
  private let hosts: Hosts
  private let gathering: Gathering
  private let prober: Prober
  private var configuration: Configuration
  private var housekeeper: Housekeeper
  private var streams: LiveFeeds
  private var isRunning: Bool = false
  /// For the next feed that is due.
  private var alarm: Registration?
  /// The feeds that are waiting for their time, and not being polled.
  private var dueDates: [String: Date] = [:]
  /// One poll of a feed runs at a time.
  private var gates: [String: Gate] = [:]
  private var lastRound: Round?

  init(
    _ configuration: Configuration, state: StateKeeper, notices: NoticeBoard, environment: Watcher.Environment
  ) throws(StoreError) {
    self.configuration = configuration
    self.state = state
    self.environment = environment
    hosts = try Hosts(state: state, environment: environment)
    gathering = Gathering(clock: environment.clock)
    prober = Prober(environment: environment)
    housekeeper = try Housekeeper(state: state, now: environment.clock.now)
    streams = LiveFeeds(environment: environment)
    let timetable = Timetable(
      configuration, records: try state.store.feedRecords(), zone: environment.clock.zone)
    poller = Poller(timetable: timetable, state: state, notices: notices, environment: environment)
    poller.didQueue = { [weak self] in self?.didQueue() }
    gathering.didRelease = poller.didQueue
    hosts.didHearBack = { [gathering] in gathering.noteProgress() }
    prober.survey = { [weak self] in self?.survey() ?? ([], []) }
    prober.poll = { [weak self] in self?.probe($0) }
    prober.didStandDown = { [weak self] in self?.setAlarm() }
    configure(configuration)
  }

  private var now: Date { environment.clock.now }

  var outage: Health.Outage? { prober.outage }

  var summary: String {
    let failing: [String] = configuration.feeds.map(\.name).filter {
      poller.timetable.records[$0]?.trouble != nil
    }
    return "Watching \(configuration.feeds.count.counting("feed"))"
      + (outage != nil ? "; offline" : failing.isEmpty ? "" : "; failing: \(failing.listed(limit: 3))")
  }

  /// Whether a round's announcements should wait for others. On waking, that may be asked before any poll has begun.
  var isGathering: (_ round: Int) -> Bool {
    let isWaking = isRunning && prober.state == .up && lateness > Self.sleep
    return { [gathering] in isWaking || gathering.holds(round: $0) }
  }

  func start() {
    isRunning = true
    refresh()
  }

  func stop() {
    isRunning = false
    alarm = nil
    poller.saveUnchanged()
    prober.stop()
    gathering.stop()
    streams.closeAll()
  }

  func configure(_ configuration: Configuration) {
    self.configuration = configuration
    poller.timetable.configure(configuration)
    state.attempt { store throws(StoreError) in
      guard try store.followFeedRenames(to: configuration.allFeeds.map { ($0.name, $0.scope) }) else {
        return
      }
      poller.timetable = Timetable(
        configuration, records: try store.feedRecords(), zone: environment.clock.zone)
    }
    poller.reporter = PollReporter(log: environment.log)
    hosts.intervals = poller.timetable.shortestIntervals
    housekeeper.pruneSoon()
  }

  func forgetRecords() {
    poller.timetable = Timetable(configuration, records: [:], zone: environment.clock.zone)
  }

  func refresh() {
    guard isRunning else { return }
    poller.timetable.forgetPostponements()
    reckonDueDates()
    setAlarm()
    prober.probeSoon()
    streams.update(for: configuration, context: { [self] in context(at: now) }, poll: pollOnCue)
  }

  func shiftRests(by jump: Duration) { hosts.shiftRests(by: jump) }

  /// The machine has woken, or its routes have changed.
  func networkMayHaveChanged() {
    hosts.dropConnections()
    prober.noteRouteChange()
    if isRunning { prober.probeSoon() }
  }

  /// Polls the feeds as one round, whatever our own backoff says. `beforeStragglers` is called if some stories are slow to load.
  func pollNow(_ feeds: [FeedSettings], isForBriefing: Bool, beforeStragglers: @EventLoop () -> Void) async
    -> [PollReport.Feed]
  {
    hosts.endOwnRests()
    // A feed that is gone is asked again only by name.
    let isByName = feeds.count == 1 && isRunning
    let skipped: [String: PollReport.Feed] = feeds.reduce(into: [:]) { skipped, feed in
      guard !isByName, poller.timetable.isGone(feed.name) else { return }
      skipped[feed.name] = PollReport.Feed(feed: feed.name, error: Notice.goneAdvice(for: feed.name))
      environment.log.error("\(feed.name): \(Notice.goneAdvice(for: feed.name))")
    }
    var reports = skipped
    let results = await poll(
      feeds.filter { skipped[$0.name] == nil }, in: newRound(isForced: true, isForBriefing: isForBriefing)
    ).value
    if results.contains(where: { $0.stragglers != nil }) { beforeStragglers() }
    for result in results {
      var report: PollReport.Feed = result.report
      report.announced += await result.stragglers?.value ?? 0
      reports[report.feed] = report
    }
    return feeds.compactMap { reports[$0.name] }
  }

  /// Brings the ranked lists' scores up to date, and returns false if the network is in doubt.
  func pollForBriefing() async -> Bool {
    guard prober.state == .up else { return false }
    let ranked: [FeedSettings] = configuration.feeds.filter {
      $0.source.traits.isRanked && !poller.timetable.isGone($0.name)
    }
    _ = await poll(ranked, in: newRound(isForBriefing: true)).value
    // On waking, the overdue feeds have stories for it too.
    for gate in gates.values where gathering.isCatchingUp { await gate.pass {} }
    return prober.state == .up
  }

  // MARK: When to poll

  private var lateness: Duration { dueDates.values.min().map { now - $0 } ?? .zero }

  private func reckonDueDates() {
    dueDates = [:]
    for feed in configuration.feeds where gates[feed.name] == nil {
      dueDates[feed.name] = poller.timetable.due(feed.name, at: now)
    }
  }

  private func setAlarm() {
    guard isRunning, prober.state == .up else { return }
    alarm = dueDates.values.min().map { next in
      environment.clock.alarm(after: max(.zero, next - now)) { [self] in wake() }
    }
  }

  private func wake() {
    if lateness > Self.nap { hosts.dropConnections() }
    if lateness > Self.sleep { gathering.beginCatchUp() }
    let due: [FeedSettings] = dueFeeds()
    // A large round waits for one answer, lest all of it be spent on a network that is not there.
    guard due.count <= Network.witnesses else { return prober.doubt() }
    poll(due, in: due.isEmpty ? nil : newRound())
  }

  /// Those that have waited longest first, since a host may take only some. Those of a resting host are put off.
  private func dueFeeds() -> [FeedSettings] {
    let now = now
    let due: [FeedSettings] = configuration.feeds.filter { feed in
      guard let date = dueDates[feed.name], date <= now + poller.timetable.slack(of: feed.name) else {
        return false
      }
      guard let rest = hosts.rest(of: poller.timetable.host(of: feed.name)) else { return true }
      poller.timetable.postpone(feed.name, until: now + rest)
      dueDates[feed.name] = now + rest
      return false
    }
    let records: [String: FeedRecord] = poller.timetable.records
    return due.sorted {
      records[$0.name]?.lastPoll ?? .distantPast < records[$1.name]?.lastPoll ?? .distantPast
    }
  }

  private func pollOnCue(_ name: String) async {
    guard isRunning, let feed = configuration.feed(named: name), feed.isEnabled,
      poller.timetable.acceptsCue(for: name, at: now)
    else { return }
    guard prober.state == .up else {
      dueDates[name] = dueDates[name].map { min($0, now) }
      return
    }
    _ = await poll([feed], in: newRound()).value
  }

  // MARK: Probing

  private func survey() -> (candidates: [Network.Candidate], busy: Set<String>) {
    (poller.timetable.probes(at: now).filter { hosts.rest(of: $0.host) == nil }, Set(gates.keys))
  }

  private func probe(_ name: String) {
    if let feed = configuration.feed(named: name) { poll([feed], in: newRound()) }
  }

  /// A server has answered, so what was waiting for that joins the round.
  private func networkWorked(in setting: Poller.Setting) {
    guard prober.state != .up else { return }
    if let outageStart = prober.worked() {
      poller.timetable.forgive(outageFrom: outageStart, now: now)
      reckonDueDates()
      gathering.beginCatchUp()
      didComeOnline()
    }
    guard isRunning else { return }
    let isFresh =
      !setting.isForced && now - setting.round.start < Self.nap
      && setting.configuration.revision == configuration.revision
    poll(dueFeeds(), in: isFresh ? setting : newRound())
  }

  // MARK: Rounds

  func nextRound() -> Round {
    let round = Round(start: now, trusted: housekeeper.observe(now), after: lastRound)
    lastRound = round
    return round
  }

  private func newRound(isForced: Bool = false, isForBriefing: Bool = false) -> Poller.Setting {
    let round: Round = nextRound()
    return Poller.Setting(
      round: round, configuration: configuration, context: context(at: round.start), isForced: isForced,
      isForBriefing: isForBriefing)
  }

  private func context(at now: Date) -> PollContext {
    PollContext(
      http: hosts, services: configuration.services, secrets: configuration.secrets,
      quotas: StoredQuotaBook(revision: configuration.revision) { [store = state.store] in store }, now: now)
  }

  /// Takes the feeds off the timetable at once, and puts each back when its poll has ended.
  @discardableResult
  private func poll(_ feeds: [FeedSettings], in setting: Poller.Setting?) -> Task<[Poller.Result], Never> {
    let turns: [(feed: FeedSettings, gate: Gate)] = feeds.map { feed in
      dueDates[feed.name] = nil
      gates[feed.name] = gates[feed.name] ?? Gate()
      return (feed, gates[feed.name, default: Gate()])
    }
    setAlarm()
    guard let setting, !feeds.isEmpty else { return EventLoop.spawn { [] } }
    gathering.begin(polls: feeds.count, in: setting.round.id)
    return EventLoop.spawn { [self] in
      let results: [Poller.Result] = await turns.concurrentMap { [self] feed, gate in
        let result: Poller.Result = await gate.pass {
          await run(poller.poll(of: feed, in: setting), in: setting)
        }
        if gate.isEmpty, gates[feed.name] === gate {
          gates[feed.name] = nil
          dueDates[feed.name] = poller.timetable.due(feed.name, at: now)
          setAlarm()
        }
        let willRetrySoon =
          poller.timetable.records[feed.name]?.trouble.map { $0.blamesNetwork && $0.failures < 2 } ?? false
        gathering.endPoll(
          in: setting.round.id, hasAnnounced: result.report.announced > 0, releasesAtEnd: !setting.isForced,
          expectsMore: willRetrySoon || result.stragglers != nil || prober.state != .up)
        return result
      }
      settle(after: setting)
      return results
    }
  }

  private func run(_ poll: Poll, in setting: Poller.Setting) async -> Poller.Result {
    do {
      let fetched: Poll.Fetched = try await poll.fetch(in: setting.context)
      networkWorked(in: setting)
      return await poller.finish(poll, with: fetched)
    } catch let error as FeedError {
      handle(error, of: poll, in: setting)
      return (PollReport.Feed(feed: poll.feed.name, error: error.description), nil)
    } catch {
      return (poller.couldNotStore(poll, because: error), nil)
    }
  }

  private func handle(_ error: FeedError, of poll: Poll, in setting: Poller.Setting) {
    let name: String = poll.feed.name
    if error.restsHost { hosts.refused(by: poller.timetable.host(of: name), retryAfter: error.retryAfter) }
    // With one feed there is no telling a portal from a feed that has become a page.
    let isSuspect = error.kind == .unreachable || error.kind == .intercepted && configuration.feeds.count > 1
    let needsWitness = prober.state != .up || poller.timetable.needsWitness(name)
    if error.kind == .resting {
      poller.timetable.postpone(name, until: now + (error.retryAfter ?? .zero))
      if !isRunning { poller.reporter.failed(name, error: error, retryIn: nil) }
    } else if !(isSuspect && prober.state == .offline) {
      poller.record(error, of: poll, willRetry: isRunning)
    }
    if error.isFromServer {
      networkWorked(in: setting)
    } else if isSuspect, needsWitness, isRunning {
      alarm = nil
      // A connection that has died without a word would be used again.
      hosts.dropConnections()
      prober.failed(feed: name, host: poller.timetable.host(of: name), error: error)
    } else if prober.state == .unproven, isRunning {
      prober.probeSoon(after: .zero)
    }
  }

  private func settle(after setting: Poller.Setting) {
    poller.saveUnchanged()
    guard prober.state != .offline || setting.isForced else { return didSettle() }
    poller.reportFates()
    // A feed whose state has gone needs a new baseline if it comes back.
    if let kept = housekeeper.pruneIfDue(under: configuration, at: setting.round.trustedStart) {
      poller.timetable.forgetRetired(keeping: kept)
    }
    if gathering.isIdle { hosts.tidy() }
    if !setting.isForced { didSettle() }
  }
}
