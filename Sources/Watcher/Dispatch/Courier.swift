import Config
import Delivery
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Empties one output's queue, as far as the user's attention and the output allow.
///
/// A message leaves the queue only after the output has taken it, and one is under way at a time. So a crash
/// loses nothing, and repeats at most that one.
@EventLoop
final class Courier {
  /// What a courier serves, which a reload replaces.
  struct Assignment {
    let settings: OutputSettings
    let output: any Output
    let configuration: Configuration

  }

  /// A command that has failed this often for a story is not going to take it.
  private static let attemptLimit: Int = 30

  var assignment: Assignment {
    didSet {
      let isSameServer =
        assignment.settings.hasSameDestination(as: oldValue.settings)
        && assignment.settings.destination.templates.flatMap(\.names).allSatisfy {
          assignment.configuration.secrets[$0] == oldValue.configuration.secrets[$0]
        }
      if !(isSameServer && retry.isRestRequested) { retry = RetryState() }
    }
  }

  private let state: StateKeeper
  private let notices: NoticeBoard
  private let environment: Watcher.Environment
  private let didSettle: @EventLoop () -> Void
  private let gate: Gate = Gate()
  private var isPassQueued: Bool = false
  /// Whether the last pass had more than notices, whose wait for a desktop is nobody's failure.
  private var hadStories: Bool = false
  private var isStopped: Bool = false
  private var retry: RetryState = RetryState()
  private var lastSent: Date?
  private var alarm: Registration?
  private var watch: Registration?
  /// A delivery that the state file could not yet record. Nothing more goes out until it can.
  private var receipt: ((Store) throws(StoreError) -> Void)?

  init(
    _ assignment: Assignment, state: StateKeeper, notices: NoticeBoard, environment: Watcher.Environment,
    didSettle: @escaping @EventLoop () -> Void
  ) {
    self.didSettle = didSettle
    self.assignment = assignment
    self.state = state
    self.notices = notices
    self.environment = environment
  }

  private var name: String { assignment.settings.name }
  private var now: Date { environment.clock.now }
  private var queue: OutputQueue { OutputQueue(store: state.store, assignment: assignment) }

  var isIdle: Bool { gate.isEmpty }

  /// Looks at the queue soon, unless the output is being given a rest.
  func wake() {
    guard !isPassQueued, retry.restEnd(at: now) == nil || retry.sparesNewMessages else { return }
    isPassQueued = true
    EventLoop.spawn { [self] in
      await drain(ignoringRest: false)
      didSettle()
    }
  }

  /// Delivers now. Returns why that failed, or nil if all is delivered or merely held.
  @discardableResult
  func drain(ignoringRest: Bool) async -> String? {
    await gate.pass {
      isPassQueued = false
      guard !isStopped else { return nil }
      if ignoringRest { retry.endRest() }
      watch = nil
      alarm = nil
      do {
        return try await pass()
      } catch let error as DeliveryError {
        rest(after: error)
        return hadStories ? error.description : nil
      } catch {
        state.report(error)
        wake(after: .seconds(5))
        return "\(error)"
      }
    }
  }

  func stop() {
    isStopped = true
    alarm = nil
    watch = nil
  }

  /// Ends a rest, because what caused it may have changed, unless the server asked for it.
  func refresh() {
    if !retry.isRestRequested { retry.endRest() }
    wake()
  }

  private func pass() async throws -> String? {
    try fileReceipt()
    var waiting: OutputQueue.Contents = try queue.contents()
    hadStories = !waiting.candidates.isEmpty
    guard !waiting.isEmpty else {
      retry = RetryState()
      return nil
    }
    var hold: Hold? = try queue.scheduledHold(at: now, in: environment.clock.zone)
    if hold == nil,
      try !waiting.notices.isEmpty || !queue.plan(for: waiting, hold: nil, at: now).batches.isEmpty
    {
      hold = try await outputHold(waiting)
      waiting = try queue.contents()
    }
    let plan: Attention.Plan = try queue.plan(for: waiting, hold: hold, at: now)
    try queue.markHeld(plan.waiting, in: waiting, at: now)

    var failure: DeliveryError?
    for (notice, time) in waiting.notices where (hold == nil || notice.isReply) && !isStopped {
      failure = try await show(notice, raisedAt: time) ?? failure
    }
    // A message that keeps failing goes last, lest it block the rest.
    let restEnd: Date? = retry.restEnd(at: now)
    for batch in plan.batches.sorted(by: { waiting.attempts(of: $0) / 3 < waiting.attempts(of: $1) / 3 })
    where !isStopped && (restEnd == nil || waiting.attempts(of: batch) == 0) {
      if let error = try await send(batch, from: waiting), failure?.kind != .failed { failure = error }
    }
    if let failure, failure.kind == .failed { throw failure }

    if let restEnd {
      wake(after: restEnd - now)
      return nil
    }
    if let message = retry.succeeded(), failure == nil {
      environment.log.info("\(name): working again after: \(message)")
    }
    let isNoticeHeld = waiting.notices.contains { !$0.notice.isReply }
    awaitRelease(
      of: Array(plan.waiting.values) + (isNoticeHeld ? [hold].compactMap { $0 } : []), since: waiting.oldest)
    return failure?.description
  }

  private func outputHold(_ waiting: OutputQueue.Contents) async throws -> Hold? {
    do throws(DeliveryError) {
      return try await assignment.output.hold()
    } catch {
      try queue.markUnreachable(waiting, because: error.description)
      if error.kind == .absent { for (notice, _) in waiting.notices { notices.handOver(notice, from: name) } }
      throw error
    }
  }

  /// Returns a failure that leaves the other messages worth trying, and throws one that does not.
  private func show(_ notice: Notice, raisedAt time: Date) async throws -> DeliveryError? {
    do throws(DeliveryError) {
      try await deliver(Message(notice, raisedAt: time))
    } catch {
      if error.kind == .failed { return error }
      guard error.kind == .refused else { throw error }
      environment.log.warning("\(name): \"\(notice.title)\" was not shown: \(error)")
    }
    receipt = { [name] store throws(StoreError) in try store.removeNotice(topic: notice.topic, from: name) }
    try fileReceipt()
    return nil
  }

  private func deliver(_ message: Message) async throws(DeliveryError) {
    let spacing: Duration = assignment.settings.kind.spacing
    if let wait = lastSent.map({ min(spacing, $0 + spacing - now) }), wait > .zero {
      await environment.clock.sleep(for: wait)
    }
    defer { lastSent = now }
    try await assignment.output.deliver(message)
  }

  /// Returns a failure that leaves the other messages worth trying, and throws one that does not.
  private func send(_ batch: Attention.Batch, from waiting: OutputQueue.Contents) async throws
    -> DeliveryError?
  {
    guard let (message, entries) = try queue.pack(batch, from: waiting, at: now) else { return nil }
    let queue: OutputQueue = queue
    do throws(DeliveryError) {
      try await deliver(message)
    } catch {
      let isFinal =
        error.kind == .refused
        || error.kind == .failed && waiting.attempts(of: batch) + 1 >= Self.attemptLimit
      let isFirstParked = try isFinal && !state.store.hasParked(for: name)
      try queue.markFailed(entries, with: error, parking: isFinal, at: now)
      guard isFinal else {
        if error.kind == .failed { return error } else { throw error }
      }
      if retry.isNews(refusal: error.description) {
        environment.log.error(
          "\(name): \(error); what it refuses is parked until the config changes or you run `newsbell resume`"
        )
      }
      if isFirstParked { notices.raise(.parked(name, error: error)) }
      return DeliveryError(error.description, kind: .refused)
    }
    let time = now
    receipt = { _ throws(StoreError) in try queue.markDelivered(entries, as: batch, at: time) }
    try fileReceipt()
    environment.log.debug(
      "\(name): delivered \(message.announcements.map(\.story.id.rawValue).listed(limit: 5))")
    return nil
  }

  private func fileReceipt() throws(StoreError) {
    try receipt?(state.store)
    receipt = nil
  }

  private func rest(after error: DeliveryError) {
    let (delay, isNews): (Duration, Bool) = retry.failed(error, now: now, chance: environment.chance())
    if isNews {
      let when: String = retry.isRestRequested ? " \(delay.ahead), as it asks" : ""
      environment.log.warning("\(name): \(error); announcements stay queued and will be tried again\(when)")
    }
    watch = assignment.output.watch { [self] in refresh() }
    wake(after: delay)
  }

  private func awaitRelease(of holds: [Hold], since oldest: Date?) {
    if holds.contains(.locked) || holds.contains(.doNotDisturb) {
      // Not every desktop signals the end of a hold, so ask as well: often at first, then once a minute.
      watch = assignment.output.watch { [self] in refresh() }
      wake(after: min(max(.seconds(2), (now - (oldest ?? .distantPast)) / 10), .minutes(1)))
    } else if let end = holds.compactMap(\.end).min() {
      wake(after: max(.milliseconds(10), end - now))
    }
  }

  private func wake(after delay: Duration) {
    guard !isStopped else { return }
    alarm = environment.clock.alarm(after: delay) { [self] in
      retry.endRest()
      wake()
    }
  }
}
