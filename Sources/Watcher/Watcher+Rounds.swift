import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store

extension Watcher {
  /// How long a round's announcements wait for its slow feeds, after the last poll that finished.
  private static let stragglerWait: Duration = .seconds(2)

  /// Polls the feeds and tries every delivery now, whatever the schedule and backoff say.
  public func pollNow(_ feeds: [FeedSettings]) async -> PollReport {
    let polled: [PollReport.Feed] = await pollRound(feeds, isForced: true)
    let failed: [PollReport.Output?] = await couriers.sorted { $0.key < $1.key }.concurrentMap {
      name, courier in
      await courier.drain(ignoringRest: true).map { PollReport.Output(output: name, error: $0) }
    }
    didSettle()
    return PollReport(feeds: polled, failedOutputs: failed.compactMap { $0 })
  }

  func pollContext(at now: Date) -> PollContext {
    let store = state.store
    return PollContext(
      http: environment.http, services: configuration.services, secrets: configuration.secrets,
      ledger: StoredLedger(revision: configuration.revision) { store }, now: now)
  }

  @discardableResult
  func pollRound(_ feeds: [FeedSettings], isForced: Bool) async -> [PollReport.Feed] {
    let round = Round(start: now, after: lastRound)
    lastRound = round
    let context: PollContext = pollContext(at: round.start)
    let configuration = configuration
    var stragglers: Registration?

    let reports: [PollReport.Feed] = await feeds.concurrentMap { [self] feed in
      let gate: Gate = gates[feed.name] ?? Gate()
      gates[feed.name] = gate
      setWaiting(false, feed: feed.name)
      let report: PollReport.Feed = await gate.pass {
        await poll(feed, under: configuration, in: round, context: context, isForced: isForced)
      }
      if gate.isEmpty {
        gates[feed.name] = nil
        setWaiting(true, feed: feed.name)
      }
      if report.announced > 0 || stragglers != nil {
        stragglers = environment.clock.alarm(after: Self.stragglerWait) { [self] in wakeCouriers() }
      }
      return report
    }
    stragglers = nil
    pruneIfDue()
    if !isForced {
      if reports.contains(where: { $0.announced > 0 }) { wakeCouriers() }
      didSettle()
    }
    return reports
  }

  private func wakeCouriers() {
    for courier in couriers.values { courier.wake() }
  }

  private func poll(
    _ feed: FeedSettings, under configuration: Configuration, in round: Round, context: PollContext,
    isForced: Bool
  ) async -> PollReport.Feed {
    let before: FeedRecord = timetable.records[feed.name] ?? FeedRecord()
    let isPrinting: Bool = if case .printer = destination { true } else { false }
    let poll = Poll(
      feed: feed, configuration: configuration, record: before, round: round, store: state.store,
      isForced: isForced, isPrinting: isPrinting)
    do {
      let outcome: Poll.Outcome = try await poll.run(in: context)
      state.noteSuccess()
      timetable.succeeded(feed.name, record: outcome.record, nextRetry: outcome.nextRetry, now: now)
      reporter.succeeded(feed.name, outcome: outcome)
      if before.trouble?.isReported == true { withdrawNotice(topic: Notice.topic(ofFeed: feed.name)) }
      return PollReport.Feed(
        feed: feed.name, baseline: outcome.isBaseline, new: outcome.arrivals, announced: outcome.announced)
    } catch let error as FeedError {
      record(error, of: feed, setup: configuration.setup(of: feed), in: round)
      return PollReport.Feed(feed: feed.name, error: error.description)
    } catch {
      timetable.couldNotStore(feed, setup: configuration.setup(of: feed), because: "\(error)", now: now)
      state.report(error)
      return PollReport.Feed(feed: feed.name, error: "\(error)")
    }
  }

  private func record(_ error: FeedError, of feed: FeedSettings, setup: Fingerprint, in round: Round) {
    let earlier: String? = timetable.records[feed.name].flatMap {
      $0.setup == setup ? $0.trouble?.message : nil
    }
    let (record, hasFailedLong): (FeedRecord, Bool) = timetable.failed(
      feed, setup: setup, error: error, startedAt: round.start, now: now, chance: environment.chance())
    state.attempt { store throws(StoreError) in try store.save(record, ofFeed: feed.name, now: now) }
    reporter.failed(feed.name, error: error, retryIn: isRunning ? record.notBefore.map { $0 - now } : nil)
    if let title = error.alert {
      if earlier != error.description { raise(.alert(title, about: error, under: configuration.revision)) }
    } else if hasFailedLong {
      raise(.longFailure(of: feed.name, error: error))
    }
  }

  private func pruneIfDue() {
    let interval: Duration = min(configuration.history / 2, .hours(12))
    guard lastPrune.map({ $0 > now || now - $0 >= interval }) ?? true else { return }
    lastPrune = now
    let didPrune = state.attempt { store throws(StoreError) in
      try store.prune(
        history: configuration.history, feeds: configuration.feeds.map(\.name),
        outputs: configuration.outputs.map(\.name), now: now)
    }
    // A feed whose state has gone needs a new baseline if it comes back.
    if didPrune {
      state.attempt { store throws(StoreError) in
        timetable.forgetRetired(keeping: Set(try store.feedRecords().keys))
      }
    }
  }
}
