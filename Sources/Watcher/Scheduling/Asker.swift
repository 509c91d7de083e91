import Config
import Feeds
import Judging
import Model
import Runtime
import Store
import Text

/// Asks the model about the stories that polls have left waiting for it, and has them judged again. One request runs at
/// a time. The questions are in the state file, so a restart loses none.
@EventLoop
final class Asker {
  private struct Question {
    let story: StoryID
    let feed: String
    /// The uptime at which the words decide.
    let deadline: Duration
  }

  /// How long a question waits for those of the round's other feeds.
  private static let lull: Duration = .seconds(1)
  /// So many failures in a row call for a backoff, which spares the day's requests.
  private static let mostFailures: Int = 5

  private static let lateness: String =
    "it did not answer in two minutes; choose a faster model, or give the rules with interests a score"

  private let shared: Shared
  private let scheduler: Scheduler
  private let housekeeper: Housekeeper
  private var configuration: Configuration
  private var client: ModelClient?
  /// Oldest first.
  private var questions: [Question] = []
  private var isAsking: Bool = false
  /// Whether a story has gone by its words since the last request began.
  private var wasLate: Bool = false
  private var lullAlarm: Registration?
  private var deadlineAlarm: Registration?
  private var idle: Latch = Latch()
  private var failures: Int = 0
  private var backoff: (until: Duration, cause: String)?
  /// By feed, since `finish` was last called.
  private var announced: [String: Int] = [:]

  init(_ configuration: Configuration, scheduler: Scheduler, housekeeper: Housekeeper, shared: Shared) {
    self.configuration = configuration
    self.scheduler = scheduler
    self.housekeeper = housekeeper
    self.shared = shared
    configure(configuration)
    shared.events.asked.observe { [weak self] in self?.askSoon() }
  }

  private var clock: any WallClock { shared.environment.clock }
  private var state: StateKeeper { shared.state }

  func configure(_ configuration: Configuration) {
    self.configuration = configuration
    client = configuration.model.map(ModelClient.init)
    (failures, backoff) = (0, nil)
  }

  func stop() {
    (questions, lullAlarm, deadlineAlarm) = ([], nil, nil)
    idle.open()
  }

  /// Takes up the questions in the state file.
  func refresh() {
    lullAlarm = nil
    add(state.result { store throws(StoreError) in try store.questions() } ?? [])
  }

  /// For a poll that the user asked for.
  func startAfresh() { (failures, backoff, announced) = (0, nil, [:]) }

  /// Returns once no story waits, with how many of each feed's were announced. `beforeWaiting` is called if any does.
  func finish(beforeWaiting: @EventLoop () -> Void) async -> [String: Int] {
    refresh()
    if !questions.isEmpty { beforeWaiting() }
    await answer([])
    return announced
  }

  /// Returns once the model has judged the stories, or cannot.
  func answer(_ stories: [(story: StoryID, feed: String)]) async {
    add(stories)
    if !questions.isEmpty { await idle.wait(atMost: ModelClient.patience * 2, on: clock) }
  }

  private func askSoon() {
    guard lullAlarm == nil else { return }
    lullAlarm = clock.alarm(after: Self.lull) { [self] in refresh() }
  }

  private func add(_ stories: [(story: StoryID, feed: String)]) {
    guard !stories.isEmpty else { return }
    if questions.isEmpty { idle = Latch() }
    let deadline: Duration = clock.uptime + ModelClient.patience
    let fresh: [Question] = stories.map { Question(story: $0.story, feed: $0.feed, deadline: deadline) }
    questions = (questions + fresh).uniqued { [$0.story.rawValue, $0.feed] }
    advance()
  }

  private func advance() {
    if questions.contains(where: { $0.deadline <= clock.uptime }) {
      wasLate = true
      recordFault(Self.lateness, under: configuration)
      settle(because: "it was two minutes late") { $0.deadline <= clock.uptime }
    }
    // The config may have changed since the question was put.
    settle(because: "it is no longer asked about this feed") { question in
      configuration.judgedInterests.isEmpty || configuration.feed(named: question.feed)?.allowsModel != true
    }
    if let backoff, backoff.until > clock.uptime { settle(because: backoff.cause) { _ in true } }
    deadlineAlarm = questions.first.map {
      clock.alarm(after: $0.deadline - clock.uptime) { [self] in advance() }
    }
    guard !questions.isEmpty else { return idle.open() }
    guard !isAsking, let client else { return }
    (isAsking, wasLate) = (true, false)
    EventLoop.spawn { [self] in
      await askNext(client)
      isAsking = false
      advance()
    }
  }

  private func askNext(_ client: ModelClient) async {
    let (configuration, interests) = (configuration, configuration.judgedInterests)
    let ids = Array(questions.map(\.story).uniqued.prefix(ModelClient.mostStories))
    let known: [Story]? = state.result { store throws(StoreError) in
      try ids.map(store.story).compactMap(\.?.story)
    }
    // A story that two feeds list has been answered for the first.
    let stories: [Story] = (known ?? []).filter { story in
      interests.compactMap(\.question).contains { story.answers[$0] == nil }
    }
    var fault: String?
    do throws(FeedError) {
      if !stories.isEmpty {
        let found: [Set<String>] = try await client.judge(
          stories, by: interests, in: scheduler.context(at: clock.now))
        keep(found, about: stories, under: configuration)
        note(nil, under: configuration)
      }
    } catch {
      fault = error.description
      note(error, under: configuration)
    }
    settle(because: fault) { ids.contains($0.story) }
  }

  private func keep(_ found: [Set<String>], about stories: [Story], under asked: Configuration) {
    state.attempt { store throws(StoreError) in
      try store.transaction { () throws(StoreError) in
        let ranker = Ranker(store: store, configuration: configuration)
        for (story, names) in zip(stories, found) {
          let answers: [Fingerprint: Bool] = asked.judgedInterests.reduce(into: [:]) { answers, interest in
            if let question = interest.question { answers[question] = names.contains(interest.name) }
          }
          try store.setAnswers(answers, about: story.id)
          let found: String = names.sorted().listed().nonEmpty ?? "none of your interests"
          try store.note(
            "the model judged it to be about \(found)", about: story.id, subject: "model", now: clock.now)
          try ranker.rank(story.id)
        }
      }
    }
  }

  private func note(_ error: FeedError?, under asked: Configuration) {
    let wasSent = error.map { $0.isFromServer || $0.kind == .intercepted } ?? false
    failures = wasSent ? failures + 1 : 0
    if let error, failures >= Self.mostFailures {
      let length: Duration = Backoff.delay(
        after: failures - Self.mostFailures + 1, first: .minutes(1), cap: .minutes(30),
        chance: shared.environment.chance())
      backoff = (clock.uptime + length, error.description)
    }
    if !wasLate { recordFault(error?.description, under: asked) }
  }

  /// Keeps how the last request went, for `status`, and logs each change of that.
  private func recordFault(_ fault: String?, under asked: Configuration) {
    state.attempt { store throws(StoreError) in
      guard try store.modelFault(under: asked.modelSetup) != fault else { return }
      try store.setModelFault(fault, under: asked.modelSetup)
      guard let fault else { return shared.environment.log.info("model: working again") }
      shared.environment.log.warning("model: \(fault); meanwhile the interests' words decide")
    }
  }

  /// Has the stories judged, by the model's answers or else by words. `fault` says why there may be no answer.
  private func settle(because fault: String?, where isDue: (Question) -> Bool) {
    let due: [Question] = questions.filter(isDue)
    guard !due.isEmpty else { return }
    questions.removeAll(where: isDue)
    let round: Round = housekeeper.nextRound()
    for (name, own) in due.grouped(by: \.feed) {
      let poll = Poll(
        feed: configuration.feed(onceNamed: name), configuration: configuration, record: FeedRecord(),
        round: round,
        store: state.store, isForced: false, isForBriefing: false)
      let isStored: Bool = state.attempt { _ throws(StoreError) in
        announced[name, default: 0] += try poll.commitAnswered(own.map(\.story), fault: fault).announced
      }
      // They are still in the state file.
      if !isStored { lullAlarm = clock.alarm(after: .minutes(1)) { [self] in refresh() } }
    }
    shared.events.queued.send()
  }
}
