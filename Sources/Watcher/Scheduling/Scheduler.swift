import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Polls each feed when it is due. What that finds goes into the state file.
@EventLoop
final class Scheduler {
  /// How long a round's announcements wait for its slow feeds, after the last poll that finished.
  private static let stragglerWait: Duration = .seconds(2)

  /// Called when announcements are ready to be delivered.
  var didQueue: @EventLoop () -> Void = {}
  var didSettle: @EventLoop () -> Void = {}

  private let state: StateKeeper
  private let notices: NoticeBoard
  private let environment: Watcher.Environment
  private var configuration: Configuration
  private var timetable: Timetable
  private var reporter: PollReporter
  private var streams: LiveFeeds
  private var isRunning: Bool = false
  private var alarm: Registration?
  /// The feeds that are waiting for their time, and not being polled.
  private var dueDates: [String: Date] = [:]
  /// One poll of a feed runs at a time.
  private var gates: [String: Gate] = [:]
  private var lastRound: Round?
  private var lastPrune: Date?

  init(
    _ configuration: Configuration, state: StateKeeper, notices: NoticeBoard, environment: Watcher.Environment
  )
    throws(StoreError)
  {
    self.configuration = configuration
    self.state = state
    self.notices = notices
    self.environment = environment
    reporter = PollReporter(log: environment.log)
    streams = LiveFeeds(environment: environment)
    timetable = Timetable(configuration, records: try state.store.feedRecords(), zone: environment.clock.zone)
  }

  private var now: Date { environment.clock.now }

  var summary: String {
    let failing: [String] = configuration.feeds.map(\.name).filter { timetable.records[$0]?.trouble != nil }
    return "Watching \(configuration.feeds.count.counting("feed"))"
      + (failing.isEmpty ? "" : "; failing: \(failing.listed(limit: 3))")
  }

  func start() {
    isRunning = true
    refresh()
  }

  func stop() {
    isRunning = false
    alarm = nil
    streams.closeAll()
  }

  func configure(_ configuration: Configuration) {
    self.configuration = configuration
    timetable.configure(configuration)
    reporter = PollReporter(log: environment.log)
    lastPrune = nil
  }

  func forgetRecords() {
    timetable = Timetable(configuration, records: [:], zone: environment.clock.zone)
  }

  func refresh() {
    guard isRunning else { return }
    dueDates = [:]
    for feed in configuration.feeds where gates[feed.name] == nil {
      dueDates[feed.name] = timetable.due(feed.name, at: now)
    }
    setAlarm()
    streams.update(for: configuration, context: { [self] in context(at: now) }, poll: pollOnCue)
  }

  /// Polls the feeds as one round.
  @discardableResult
  func poll(_ feeds: [FeedSettings], isForced: Bool) async -> [PollReport.Feed] {
    let round = Round(start: now, after: lastRound)
    lastRound = round
    let context: PollContext = context(at: round.start)
    let configuration = configuration
    var stragglers: Registration?
    let reports: [PollReport.Feed] = await feeds.concurrentMap { [self] feed in
      let report: PollReport.Feed = await takingTurns(at: feed.name) {
        await run(
          Poll(
            feed: feed, configuration: configuration, record: timetable.records[feed.name] ?? FeedRecord(),
            round: round, store: state.store, isForced: isForced), in: context)
      }
      if report.announced > 0 || stragglers != nil {
        stragglers = environment.clock.alarm(after: Self.stragglerWait, didQueue)
      }
      return report
    }
    stragglers = nil
    pruneIfDue()
    if !isForced {
      if reports.contains(where: { $0.announced > 0 }) { didQueue() }
      didSettle()
    }
    return reports
  }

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
    if !due.isEmpty { EventLoop.spawn { await self.poll(due, isForced: false) } }
  }

  private func pollOnCue(_ name: String) async {
    guard isRunning, let feed = configuration.feed(named: name), feed.isEnabled,
      timetable.acceptsCue(for: name, at: now)
    else { return }
    await poll([feed], isForced: false)
  }

  /// Takes the feed off the timetable while `body` waits and runs.
  private func takingTurns(at name: String, _ body: @EventLoop () async -> PollReport.Feed) async
    -> PollReport.Feed
  {
    let gate = gates[name] ?? Gate()
    gates[name] = gate
    dueDates[name] = nil
    let report: PollReport.Feed = await gate.pass(body)
    if gate.isEmpty {
      gates[name] = nil
      dueDates[name] = timetable.due(name, at: now)
      if isRunning { setAlarm() }
    }
    return report
  }

  private func context(at now: Date) -> PollContext {
    PollContext(
      http: environment.http, services: configuration.services, secrets: configuration.secrets,
      quotas: StoredQuotaBook(revision: configuration.revision) { [store = state.store] in store }, now: now)
  }

  private func run(_ poll: Poll, in context: PollContext) async -> PollReport.Feed {
    let name: String = poll.feed.name
    do {
      let outcome: Poll.Outcome = try await poll.run(in: context)
      state.noteSuccess()
      timetable.succeeded(name, record: outcome.record, nextRetry: outcome.nextRetry, now: now)
      reporter.succeeded(name, outcome: outcome)
      if poll.record.trouble?.isReported == true { notices.withdraw(topic: Notice.topic(ofFeed: name)) }
      return PollReport.Feed(
        feed: name, baseline: outcome.isBaseline, new: outcome.arrivals, announced: outcome.announced)
    } catch let error as FeedError {
      record(error, of: poll)
      return PollReport.Feed(feed: name, error: error.description)
    } catch {
      timetable.couldNotStore(poll.feed, setup: poll.setup, because: "\(error)", now: now)
      state.report(error)
      return PollReport.Feed(feed: name, error: "\(error)")
    }
  }

  private func record(_ error: FeedError, of poll: Poll) {
    let name: String = poll.feed.name
    let isNews = poll.record.setup != poll.setup || poll.record.trouble?.message != error.description
    let (record, hasFailedLong): (FeedRecord, Bool) = timetable.failed(
      poll.feed, setup: poll.setup, error: error, startedAt: poll.now, now: now, chance: environment.chance())
    state.attempt { store throws(StoreError) in try store.save(record, ofFeed: name, now: now) }
    reporter.failed(name, error: error, retryIn: isRunning ? record.notBefore.map { $0 - now } : nil)
    if let title = error.alert {
      if isNews { notices.raise(.alert(title, about: error, under: configuration.revision)) }
    } else if hasFailedLong {
      notices.raise(.longFailure(of: name, error: error))
    }
  }

  private func pruneIfDue() {
    let interval: Duration = min(configuration.history / 2, .hours(12))
    guard lastPrune.map({ $0 > now || now - $0 >= interval }) ?? true else { return }
    lastPrune = now
    state.attempt { store throws(StoreError) in
      try store.prune(
        history: configuration.history, feeds: configuration.feeds.map(\.name),
        outputs: configuration.outputs.map(\.name), now: now)
      // A feed whose state has gone needs a new baseline if it comes back.
      timetable.forgetRetired(keeping: Set(try store.feedRecords().keys))
    }
  }
}
