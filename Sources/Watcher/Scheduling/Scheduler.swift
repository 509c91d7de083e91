import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text
import Timing

/// Decides what is polled when, by the timetable and by what is known of the network and of each host.
@EventLoop
final class Scheduler: ProbeTarget {
  /// A feed that is this late was held up by sleep, which connections do not outlast.
  private static let nap: Duration = .seconds(5)
  /// And this late, it has missed enough for a digest.
  private static let sleep: Duration = .minutes(1)

  private let shared: Shared
  private let poller: Poller
  private let hosts: Hosts
  private let agenda: Agenda
  private let gathering: Gathering
  private let housekeeper: Housekeeper
  private lazy var prober: Prober = Prober(target: self, environment: environment)
  private var configuration: Configuration
  private var timetable: Timetable
  private var streams: LiveFeeds
  private var isRunning: Bool = false
  /// One poll of a feed runs at a time.
  private var gates: [String: Gate] = [:]
  /// A poll that has begun holds some 35 KiB, so only enough begin to keep the connections busy.
  private let admission: HostGates = HostGates(perHost: 8, inAll: 192)

  init(_ configuration: Configuration, housekeeper: Housekeeper, shared: Shared) throws(StoreError) {
    let clock: any WallClock = shared.environment.clock
    self.configuration = configuration
    self.housekeeper = housekeeper
    self.shared = shared
    gathering = Gathering(clock: clock, released: shared.events.queued)
    hosts = try Hosts(shared, didHearBack: gathering.noteProgress)
    streams = LiveFeeds(environment: shared.environment)
    timetable = Timetable(configuration, records: try shared.state.store.feedRecords(), zone: clock.zone)
    poller = Poller(shared)
    agenda = Agenda(clock: clock)
    configure(configuration)
  }

  private var environment: Watcher.Environment { shared.environment }
  private var deadFeeds: DeadFeedNotices { DeadFeedNotices(shared: shared) }
  private var now: Date { environment.clock.now }

  var outage: Health.Outage? { prober.outage }

  var summary: String {
    let failing: [String] = configuration.feeds.map(\.name).filter {
      timetable.records[$0]?.trouble != nil
    }
    return "Watching \(configuration.feeds.count.counting("feed"))"
      + (outage != nil ? "; offline" : failing.isEmpty ? "" : "; failing: \(failing.listed(limit: 3))")
  }

  /// Tells, as of now, whether a round's announcements should wait for others. On waking, that may be asked before
  /// any poll has begun.
  func gatheringRounds() -> (_ round: Int) -> Bool {
    let isWaking = isRunning && prober.state == .up && agenda.lateness > Self.sleep
    return { [gathering] in isWaking || gathering.holds(round: $0) }
  }

  func start() {
    isRunning = true
    refresh()
  }

  func stop() {
    isRunning = false
    agenda.cancelAlarm()
    poller.saveUnchanged()
    prober.stop()
    gathering.stop()
    streams.closeAll()
  }

  func configure(_ configuration: Configuration) {
    self.configuration = configuration
    timetable.configure(configuration)
    let wasRenamed = shared.state.result { store throws(StoreError) in
      try store.followFeedRenames(to: configuration.allFeeds.map { ($0.name, $0.scope) })
    }
    if wasRenamed == true { readRecordsAnew() }
    poller.startOver()
    hosts.intervals = timetable.shortestIntervals
    housekeeper.pruneSoon()
  }

  func readRecordsAnew() {
    guard let records = shared.state.result(of: { store throws(StoreError) in try store.feedRecords() })
    else {
      return
    }
    timetable = Timetable(configuration, records: records, zone: environment.clock.zone)
    poller.startOver()
  }

  func refresh() {
    guard isRunning else { return }
    timetable.forgetPostponements()
    reckonDueDates()
    setAlarm()
    prober.probeSoon()
    streams.update(for: configuration, context: { [self] in context(at: now) }, poll: pollOnCue)
  }

  func shiftBackoffs(by jump: Duration) { hosts.shiftBackoffs(by: jump) }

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
    hosts.endOwnBackoffs()
    // A feed that is gone is asked again only by name.
    let isByName = feeds.count == 1 && isRunning
    let skipped: [String: PollReport.Feed] = feeds.reduce(into: [:]) { skipped, feed in
      guard !isByName, timetable.isGone(feed.name) else { return }
      skipped[feed.name] = PollReport.Feed(feed: feed.name, error: Timetable.advice(forGoneFeed: feed.name))
      environment.log.error("\(feed.name): \(Timetable.advice(forGoneFeed: feed.name))")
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
      $0.source.traits.isRanked && !timetable.isGone($0.name)
    }
    _ = await poll(ranked, in: newRound(isForBriefing: true)).value
    // On waking, the overdue feeds have stories for it too.
    for (name, gate) in gates where gathering.isCatchingUp {
      await gate.pass {}
      reschedule(name, ifLastAt: gate)
    }
    return prober.state == .up
  }

  // MARK: When to poll

  private func reckonDueDates() {
    agenda.clear()
    for feed in configuration.feeds where gates[feed.name] == nil {
      agenda.set(feed.name, due: timetable.due(feed.name, at: now))
    }
  }

  /// Whoever leaves a feed's gate last has to put the feed back on the timetable.
  private func reschedule(_ name: String, ifLastAt gate: Gate) {
    guard gate.isEmpty, gates[name] === gate else { return }
    gates[name] = nil
    agenda.set(name, due: timetable.due(name, at: now))
    if !agenda.covers(name) { setAlarm() }
  }

  private func setAlarm() {
    if isRunning, prober.state == .up { agenda.setAlarm(wake) }
  }

  private func wake() {
    if agenda.lateness > Self.nap { hosts.dropConnections() }
    if agenda.lateness > Self.sleep { gathering.beginCatchUp() }
    let due: [FeedSettings] = dueFeeds()
    // A large round waits for one answer, lest all of it be spent on a network that is not there. Feeds that
    // keep failing while others work do not count, or each of their retries would cost a good feed a poll.
    guard due.count(where: { timetable.needsWitness($0.name) }) <= Network.witnesses else {
      return prober.doubt()
    }
    poll(due, in: due.isEmpty ? nil : newRound())
  }

  /// Those that have waited longest first, since a host may take only some. Those of a host in backoff are put off.
  private func dueFeeds() -> [FeedSettings] {
    let now = now
    let due: [FeedSettings] = configuration.feeds.filter { feed in
      guard let date = agenda.dueDates[feed.name], timetable.mayGo(feed.name, due: date, at: now) else {
        return false
      }
      guard let wait = hosts.backoff(of: timetable.host(of: feed.name)) else { return true }
      timetable.postpone(feed.name, until: now + wait)
      agenda.set(feed.name, due: now + wait)
      return false
    }
    let records: [String: FeedRecord] = timetable.records
    return due.sorted {
      records[$0.name]?.lastPoll ?? .distantPast < records[$1.name]?.lastPoll ?? .distantPast
    }
  }

  private func pollOnCue(_ name: String) async {
    guard isRunning, let feed = configuration.feed(named: name), feed.isEnabled,
      timetable.acceptsCue(for: name, at: now)
    else { return }
    guard prober.state == .up else {
      return agenda.set(name, due: agenda.dueDates[name].map { min($0, now) })
    }
    _ = await poll([feed], in: newRound()).value
  }

  // MARK: Probing

  var pollsUnderWay: Int { gates.count }

  func isPolling(_ name: String) -> Bool { gates[name] != nil }

  func survey() -> AnySequence<ProbeCandidate> {
    AnySequence(timetable.probes(at: now).lazy.filter { [hosts] in hosts.backoff(of: $0.host) == nil })
  }

  func probe(_ name: String) {
    if let feed = configuration.feed(named: name) { poll([feed], in: newRound()) }
  }

  func proberDidStandDown() { setAlarm() }

  /// A server has answered, so what was waiting for that joins the round.
  private func networkWorked(in setting: Poller.Setting) {
    guard prober.state != .up else { return }
    if let outageStart = prober.worked() {
      timetable.forgive(outageFrom: outageStart, now: now)
      reckonDueDates()
      gathering.beginCatchUp()
      shared.events.cameOnline.send()
    }
    guard isRunning else { return }
    let isFresh =
      !setting.isForced && now - setting.round.start < Self.nap
      && setting.configuration.revision == configuration.revision
    poll(dueFeeds(), in: isFresh ? setting : newRound())
  }

  // MARK: Rounds

  private func newRound(isForced: Bool = false, isForBriefing: Bool = false) -> Poller.Setting {
    let round: Round = housekeeper.nextRound()
    return Poller.Setting(
      round: round, configuration: configuration, context: context(at: round.start), isForced: isForced,
      isForBriefing: isForBriefing)
  }

  func context(at now: Date) -> PollContext {
    PollContext(
      http: hosts, services: configuration.services, secrets: configuration.secrets,
      quotas: StoredQuotaBook(revision: configuration.revision) { [store = shared.state.store] in store },
      now: now)
  }

  /// Takes the feeds off the timetable at once, and puts each back when its poll has ended.
  @discardableResult
  private func poll(_ feeds: [FeedSettings], in setting: Poller.Setting?) -> Task<[Poller.Ending], Never> {
    let turns: [(feed: FeedSettings, gate: Gate)] = feeds.map { feed in
      agenda.set(feed.name, due: nil)
      gates[feed.name] = gates[feed.name] ?? Gate()
      return (feed, gates[feed.name, default: Gate()])
    }
    setAlarm()
    guard let setting, !feeds.isEmpty else { return EventLoop.spawn { [] } }
    gathering.begin(polls: feeds.count, in: setting.round.id)
    return EventLoop.spawn { [self] in
      let results: [Poller.Ending] = await turns.concurrentMap { [self] feed, gate in
        let result: Poller.Ending = await gate.pass {
          await admission.pass(to: timetable.host(of: feed.name)) { await run(feed, in: setting) }
        }
        reschedule(feed.name, ifLastAt: gate)
        let willRetrySoon =
          timetable.records[feed.name]?.trouble.map { $0.blamesNetwork && $0.failures < 2 } ?? false
        gathering.endPoll(
          in: setting.round.id, hasAnnounced: result.report.announced > 0, releasesAtEnd: !setting.isForced,
          expectsMore: willRetrySoon || result.stragglers != nil || prober.state != .up)
        return result
      }
      settle(after: setting)
      return results
    }
  }

  private func run(_ feed: FeedSettings, in setting: Poller.Setting) async -> Poller.Ending {
    let poll: Poll = poller.poll(of: feed, record: timetable.records[feed.name] ?? FeedRecord(), in: setting)
    do {
      let fetched: Poll.Fetched = try await poll.fetch(in: setting.context)
      networkWorked(in: setting)
      let (outcome, result): (Poll.Outcome, Poller.Ending) = try await poller.finish(poll, with: fetched)
      timetable.succeeded(feed.name, record: outcome.record, nextRetry: outcome.nextRetry, now: now)
      if let fate = poll.record.trouble?.reported { deadFeeds.withdraw(fate, in: timetable) }
      return result
    } catch let error as FeedError {
      handle(error, of: poll, in: setting)
      return (PollReport.Feed(feed: feed.name, error: error.description), nil)
    } catch {
      timetable.couldNotStore(feed, setup: poll.setup, because: "\(error)", now: now)
      shared.state.report(error)
      return (PollReport.Feed(feed: feed.name, error: "\(error)"), nil)
    }
  }

  private func record(_ error: FeedError, of poll: Poll) {
    let name: String = poll.feed.name
    let record: FeedRecord = timetable.failed(
      poll.feed, setup: poll.setup, error: error, startedAt: poll.now, now: now, chance: environment.chance())
    let next: Date? = isRunning ? timetable.due(name, at: now) : nil
    poller.failed(poll, with: error, record: record, retryIn: next.map { $0 - now })
    // An alert has told of this feed already.
    if error.alert != nil, record.trouble?.reported == nil {
      deadFeeds.markReported([name], as: .dead, in: &timetable)
    }
  }

  private func handle(_ error: FeedError, of poll: Poll, in setting: Poller.Setting) {
    let name: String = poll.feed.name
    if error.callsForBackoff { hosts.refused(by: timetable.host(of: name), retryAfter: error.retryAfter) }
    // With one feed there is no telling a portal from a feed that has become a page.
    let mayBePortal = error.kind == .intercepted && configuration.feeds.count > 1
    let isSuspect = error.kind == .unreachable || mayBePortal
    // While other servers of a large round are answering, a failure is no reason to doubt the network. If that has
    // just gone, the round's last failures will show it.
    let isOneOfMany = pollsUnderWay > Network.witnesses && hosts.hasJustHeardBack
    let raisesDoubt = !isOneOfMany && timetable.needsWitness(name)
    let needsWitness = prober.state != .up || raisesDoubt
    if error.kind == .backingOff {
      timetable.postpone(name, until: now + (error.retryAfter ?? .zero))
      if !isRunning { poller.failed(poll, with: error, record: nil, retryIn: nil) }
    } else if !isSuspect || prober.state != .offline {
      record(error, of: poll)
    }
    if error.isFromServer {
      networkWorked(in: setting)
    } else if isSuspect, needsWitness, isRunning {
      agenda.cancelAlarm()
      // A connection that has died without a word would be used again.
      hosts.dropConnections()
      prober.failed(feed: name, host: timetable.host(of: name), error: error)
    } else if prober.state == .unproven, isRunning {
      prober.probeSoon(after: .zero)
    }
  }

  private func settle(after setting: Poller.Setting) {
    poller.saveUnchanged()
    guard prober.state != .offline || setting.isForced else { return shared.events.settled.send() }
    deadFeeds.raise(in: &timetable)
    // A feed whose state has gone needs a new baseline if it comes back.
    if let kept = housekeeper.pruneIfDue(under: configuration, at: setting.round.trustedStart) {
      timetable.forgetRetired(keeping: kept)
    }
    if gathering.isIdle { hosts.tidy() }
    if !setting.isForced { shared.events.settled.send() }
  }
}
