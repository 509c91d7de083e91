import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store

/// Carries out polls, and keeps the timetable, the log and the user informed of how they went.
@EventLoop
final class Poller {
  /// The task sees to the stories that are slow to load, and gives how many of them were announced.
  typealias Result = (report: PollReport.Feed, stragglers: Task<Int, Never>?)

  /// What a round's polls share.
  struct Setting {
    let round: Round
    let configuration: Configuration
    let context: PollContext
    let isForced: Bool
    let isForBriefing: Bool
  }

  var timetable: Timetable
  var reporter: PollReporter
  /// Called when something is queued that should not wait for its round.
  var didQueue: @EventLoop () -> Void = {}

  private let state: StateKeeper
  private let notices: NoticeBoard
  private let environment: Watcher.Environment
  /// For each feed, the stories that its earlier polls left loading.
  private var loading: [String: Set<StoryID>] = [:]
  /// Saved one by one, each would cost a page of the file. To lose them costs no more than an early poll.
  private var unsaved: [String: FeedRecord] = [:]
  /// Each holds for as long as its feed's record is of that poll.
  private var lists: [String: (polledAt: Date, ids: [StoryID: Fingerprint?])] = [:]

  init(timetable: Timetable, state: StateKeeper, notices: NoticeBoard, environment: Watcher.Environment) {
    self.timetable = timetable
    self.state = state
    self.notices = notices
    self.environment = environment
    reporter = PollReporter(log: environment.log)
  }

  private var now: Date { environment.clock.now }

  func poll(of feed: FeedSettings, in setting: Setting) -> Poll {
    var poll = Poll(
      feed: feed, configuration: setting.configuration, record: timetable.records[feed.name] ?? FeedRecord(),
      round: setting.round, store: state.store, isForced: setting.isForced,
      isForBriefing: setting.isForBriefing)
    if let list = lists[feed.name], list.polledAt == poll.record.lastSuccess { poll.lastListed = list.ids }
    return poll
  }

  /// Takes a poll from its listing to its end.
  func finish(_ poll: Poll, with fetched: Poll.Fetched) async -> Result {
    let name: String = poll.feed.name
    do {
      let outcome: Poll.Outcome = try await poll.process(
        fetched, leaving: loading[name] ?? [], clock: environment.clock)
      unsaved[name] = outcome.isUnsaved ? outcome.record : nil
      lists[name] = outcome.listed.map { (poll.now, $0) }
      if !outcome.isUnsaved { state.noteSuccess() }
      timetable.succeeded(name, record: outcome.record, nextRetry: outcome.nextRetry, now: now)
      reporter.succeeded(name, outcome: outcome)
      if outcome.hasCritical { didQueue() }
      if let cause = outcome.upheaval { notices.raise(.newBaseline(of: name, because: cause)) }
      if let fate = poll.record.trouble?.reported,
        !timetable.records.values.contains(where: { $0.trouble?.reported == fate })
      {
        notices.withdraw(topic: Notice.topic(of: fate))
      }
      let report = PollReport.Feed(
        feed: name, baseline: outcome.isBaseline, new: outcome.arrivals, announced: outcome.announced)
      guard let (stories, loader) = outcome.stragglers else { return (report, nil) }
      loading[name, default: []].formUnion(loader.outstanding)
      return (report, EventLoop.spawn { await self.collect(stories, from: loader, for: poll) })
    } catch {
      return (couldNotStore(poll, because: error), nil)
    }
  }

  func saveUnchanged() {
    guard !unsaved.isEmpty else { return }
    let records: [String: FeedRecord] = exchange(&unsaved, with: [:])
    if state.attempt({ store throws(StoreError) in try store.saveUnchanged(records) }) { state.noteSuccess() }
  }

  func couldNotStore(_ poll: Poll, because error: any Error) -> PollReport.Feed {
    timetable.couldNotStore(poll.feed, setup: poll.setup, because: "\(error)", now: now)
    state.report(error)
    return PollReport.Feed(feed: poll.feed.name, error: "\(error)")
  }

  /// `willRetry` says whether this process is going to.
  func record(_ error: FeedError, of poll: Poll, willRetry: Bool) {
    let name: String = poll.feed.name
    unsaved[name] = nil
    let isNews = poll.record.setup != poll.setup || poll.record.trouble?.message != error.description
    let record: FeedRecord = timetable.failed(
      poll.feed, setup: poll.setup, error: error, startedAt: poll.now, now: now, chance: environment.chance())
    state.attempt { store throws(StoreError) in try store.save(record, ofFeed: name, now: now) }
    reporter.failed(
      name, error: error, retryIn: willRetry ? timetable.due(name, at: now).map { $0 - now } : nil)
    if let title = error.alert, isNews {
      notices.raise(.alert(title, about: error, under: poll.configuration.revision))
    }
    // An alert has told of it already.
    if error.alert != nil, record.trouble?.reported == nil { mark([name], as: .dead) }
  }

  /// Tells of the feeds that have died, all in one notice.
  func reportFates() {
    let dead: [String] = timetable.failing()
    guard !dead.isEmpty else { return }
    let gone: [String] = dead.filter(timetable.isGone)
    report(gone, as: .gone, if: gone.contains { timetable.records[$0]?.trouble?.reported != .gone })
    // Feeds that broke together reach the day's end some polls apart.
    let dying: [String] = timetable.failing(for: .hours(12)).filter {
      timetable.records[$0]?.trouble?.reported == nil
    }
    report(dying, as: .dead, if: dying.contains(where: Set(dead).contains))
  }

  private func report(_ names: [String], as fate: FeedRecord.Fate, if isNews: Bool) {
    guard isNews else { return }
    let causes: [String] = names.compactMap { timetable.records[$0]?.trouble?.message }
    if notices.raise(.feeds(names, fate: fate, causes: causes)) { mark(names, as: fate) }
  }

  private func mark(_ names: [String], as fate: FeedRecord.Fate) {
    for name in names {
      timetable.markReported(name, as: fate)
      guard let record = timetable.records[name] else { continue }
      state.attempt { store throws(StoreError) in try store.save(record, ofFeed: name, now: now) }
    }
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
        if outcome.announced > 0 { didQueue() }
      }
    }
    return announced
  }
}
