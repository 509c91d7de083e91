import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Timing

/// Owns what polls leave behind them: stories that are still loading, records that are not yet saved, and the log.
/// When a feed is polled is the scheduler's to decide.
@EventLoop
final class Poller {
  /// The task sees to the stories that are slow to load, and gives how many of them were announced.
  typealias Ending = (report: PollReport.Feed, stragglers: Task<Int, Never>?)

  /// What a round's polls share.
  struct Setting {
    let round: Round
    let configuration: Configuration
    let context: PollContext
    let isForced: Bool
    let isForBriefing: Bool
  }

  private let shared: Shared
  private var reporter: PollReporter
  /// For each feed, the stories that its earlier polls left loading.
  private var loading: [String: Set<StoryID>] = [:]
  /// The records of polls that found no change. Saved one by one, each would cost a page of the file, and to lose
  /// them costs no more than an early poll.
  private var unsaved: [String: FeedRecord] = [:]
  /// What a feed listed at its last poll, for those that are polled too often to read that back each time.
  private var lists: [String: (polledAt: Date, ids: [StoryID: Fingerprint?])] = [:]

  init(_ shared: Shared) {
    self.shared = shared
    reporter = PollReporter(log: shared.environment.log)
  }

  private var state: StateKeeper { shared.state }

  /// After a change to the config or the state file, what was known of earlier polls no longer holds.
  func startOver() {
    reporter = PollReporter(log: shared.environment.log)
    lists = [:]
  }

  func poll(of feed: FeedSettings, record: FeedRecord, in setting: Setting) -> Poll {
    var poll = Poll(
      feed: feed, configuration: setting.configuration, record: record, round: setting.round,
      store: state.store,
      isForced: setting.isForced, isForBriefing: setting.isForBriefing)
    if let list = lists[feed.name], list.polledAt == record.lastSuccess { poll.lastListed = list.ids }
    return poll
  }

  /// Takes a poll from its listing to its end.
  func finish(_ poll: Poll, with fetched: Poll.Fetched) async throws(StoreError) -> (Poll.Outcome, Ending) {
    let name: String = poll.feed.name
    let outcome: Poll.Outcome = try await poll.process(
      fetched, leaving: loading[name] ?? [], clock: shared.environment.clock)
    unsaved[name] = outcome.isUnsaved ? outcome.record : nil
    lists[name] = outcome.listed.map { (poll.now, $0) }
    if !outcome.isUnsaved { state.noteSuccess() }
    reporter.succeeded(name, outcome: outcome)
    if outcome.isPressing { shared.events.queued.send() }
    if outcome.hasQuestions { shared.events.asked.send() }
    if let cause = outcome.upheaval { shared.notices.raise(.newBaseline(of: name, because: cause)) }
    let report = PollReport.Feed(
      feed: name, baseline: outcome.isBaseline, new: outcome.arrivals, announced: outcome.announced)
    guard let (stories, loader) = outcome.stragglers else { return (outcome, (report, nil)) }
    loading[name, default: []].formUnion(loader.outstanding)
    return (outcome, (report, EventLoop.spawn { await self.collect(stories, from: loader, for: poll) }))
  }

  /// `record` is the feed's after the failure, or nil if that does not count against it. `retryIn` is nil if this
  /// process will not retry.
  func failed(_ poll: Poll, with error: FeedError, record: FeedRecord?, retryIn: Duration?) {
    let name: String = poll.feed.name
    reporter.failed(name, error: error, retryIn: retryIn)
    guard let record else { return }
    unsaved[name] = nil
    let now: Date = shared.environment.clock.now
    state.attempt { store throws(StoreError) in try store.save(record, ofFeed: name, now: now) }
    let isNews = poll.record.setup != poll.setup || poll.record.trouble?.message != error.description
    if let title = error.alert, isNews {
      shared.notices.raise(.alert(title, about: error, under: poll.configuration.revision))
    }
  }

  func saveUnchanged() {
    guard !unsaved.isEmpty else { return }
    let records: [String: FeedRecord] = exchange(&unsaved, with: [:])
    if state.attempt({ store throws(StoreError) in try store.saveUnchanged(records) }) { state.noteSuccess() }
  }

  /// Returns how many were announced.
  private func collect(_ stories: [PendingStory], from loader: Loader, for poll: Poll) async -> Int {
    var announced = 0
    while !loader.outstanding.isEmpty {
      let loaded: [StoryID: Lookup] = await loader.next()
      guard !loaded.isEmpty else { continue }
      loading[poll.feed.name]?.subtract(loaded.keys)
      state.attempt { _ throws(StoreError) in
        let outcome: Poll.Outcome = try poll.commitLate(
          stories.filter { loaded[$0.id] != nil }, loaded: loaded)
        reporter.warn(poll.feed.name, of: outcome)
        announced += outcome.announced
        if outcome.announced > 0 || outcome.isPressing { shared.events.queued.send() }
        if outcome.hasQuestions { shared.events.asked.send() }
      }
    }
    return announced
  }
}
