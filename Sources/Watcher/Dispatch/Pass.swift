import Delivery
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Empties one output's queue, as far as the user's attention and the output allow, and looks up after each message.
///
/// A message leaves the queue only after the output has taken it, and one is under way at a time. So a crash or a
/// power cut loses nothing, and repeats at most that one.
@EventLoop
struct Pass {
  enum End {
    case empty
    case resting(until: Date)
    /// What is left waits for these, the first of it since then.
    case held([Hold], since: Date?)
  }

  /// A command that has failed this often for a story is not going to take it.
  private static let attemptLimit: Int = 30
  /// A notice that an output still fails on after this long is given up.
  private static let noticeLife: Duration = .days(1)

  private(set) var hadStories: Bool = false
  /// Why something was parked.
  private(set) var refusal: String?

  private let courier: Courier
  private let isForced: Bool
  /// The first failure that left the other messages worth trying, and what is not to be tried twice.
  private var failure: DeliveryError?
  private var failedStories: Set<StoryID> = []
  private var failedTopics: Set<String> = []
  private var partLimit: Int = OutputQueue.longestPart

  init(courier: Courier, isForced: Bool) {
    self.courier = courier
    self.isForced = isForced
  }

  private var now: Date { courier.now }
  private var queue: OutputQueue {
    OutputQueue(
      store: courier.state.store, assignment: courier.assignment, zone: courier.environment.clock.zone)
  }

  /// Throws `StoreError`, or the `DeliveryError` that calls for a rest.
  mutating func run() async throws -> End {
    try fileReceipt()
    while true {
      guard let end = try await sendWhatIsDue() else { continue }
      if let failure { throw failure }
      return end
    }
  }

  /// Nil if things changed meanwhile, and have to be looked at anew.
  private mutating func sendWhatIsDue() async throws -> End? {
    var waiting: OutputQueue.Contents = try read()
    guard !waiting.isEmpty else { return waiting.hasHidden ? .held([], since: nil) : .empty }
    let restEnd: Date? = courier.retry.restEnd(at: now)
    if let restEnd, !courier.retry.sparesNewMessages { return .resting(until: restEnd) }

    var hold: Hold? = try queue.scheduledHold(at: now)
    var plan: Attention.Plan = try queue.attention(at: now).plan(for: waiting.candidates, hold: hold)
    if hold == nil, !waiting.notices.isEmpty || !plan.batches.isEmpty {
      hold = try await outputHold(waiting)
      if hold != nil || courier.wasWoken {
        waiting = try read()
        plan = try queue.attention(at: now).plan(for: waiting.candidates, hold: hold)
      }
    }
    try queue.markHeld(plan.waiting, in: waiting, at: now)

    for (notice, time) in waiting.notices
    where (hold == nil || notice.isReply) && restEnd == nil && !courier.isStopped {
      try await show(notice, raisedAt: time)
    }
    // A message that has failed goes last, lest it block the rest.
    let batches: [Attention.Batch] = plan.batches.sorted {
      waiting.attempts(of: $0) < waiting.attempts(of: $1)
    }.filter { batch in
      (restEnd == nil || waiting.attempts(of: batch) == 0)
        && !batch.stories.allSatisfy { failedStories.contains($0.story) }
    }
    var isFirst = true
    for batch in batches {
      var rest: ArraySlice<Attention.Candidate> = batch.stories[...]
      while !rest.isEmpty, !courier.isStopped {
        if !isFirst, try await hasChanged(waiting, since: hold) { return nil }
        isFirst = false
        rest = try await send(rest, of: batch, from: waiting, thenAll: batches)
        if refusal != nil, courier.retry.isDown { return nil }
      }
    }
    let isNoticeHeld = waiting.notices.contains { !$0.notice.isReply }
    let holds: [Hold] = plan.waiting.values + (isNoticeHeld ? [hold].compactMap { $0 } : [])
    return restEnd.map(End.resting) ?? .held(holds, since: waiting.oldest)
  }

  private mutating func read() throws(StoreError) -> OutputQueue.Contents {
    courier.wasWoken = false
    let contents: OutputQueue.Contents = try queue.contents(
      hiding: isForced ? { _ in false } : courier.isGathering())
    hadStories = !contents.candidates.isEmpty
    return contents
  }

  /// Whether there is something new in the queue, or a hold has begun.
  private func hasChanged(_ waiting: OutputQueue.Contents, since hold: Hold?) async throws -> Bool {
    guard !courier.wasWoken else { return true }
    guard hold == nil else { return false }
    if try queue.scheduledHold(at: now) != nil { return true }
    return try await outputHold(waiting) != nil
  }

  private func outputHold(_ waiting: OutputQueue.Contents) async throws -> Hold? {
    do throws(DeliveryError) {
      return try await courier.assignment.output.hold()
    } catch {
      try queue.markUnreachable(waiting, because: error.description)
      throw error
    }
  }

  private mutating func show(_ notice: Notice, raisedAt time: Date) async throws {
    guard !failedTopics.contains(notice.topic) else { return }
    do throws(DeliveryError) {
      try await deliver(Message(notice, raisedAt: time))
    } catch {
      guard error.kind != .absent, error.kind != .unreachable, error.retryAfter == nil else { throw error }
      // An output may choke on notices and still take stories.
      guard error.kind == .refused || error.kind == .tooLarge || now - time >= Self.noticeLife else {
        failedTopics.insert(notice.topic)
        failure = failure ?? DeliveryError(error.description, kind: .failed)
        return
      }
      courier.environment.log.warning("\(courier.name): \"\(notice.title)\" was not shown: \(error)")
    }
    courier.receipt = { [name = courier.name] store throws(StoreError) in
      try store.removeNotice(topic: notice.topic, from: name)
    }
    try fileReceipt()
  }

  /// Sends the next part of a batch, and returns what is left of it.
  private mutating func send(
    _ stories: ArraySlice<Attention.Candidate>, of batch: Attention.Batch, from waiting: OutputQueue.Contents,
    thenAll batches: [Attention.Batch]
  ) async throws -> ArraySlice<Attention.Candidate> {
    let queue = queue
    let part: OutputQueue.Part = try queue.pack(stories, of: batch, atMost: partLimit, from: waiting, at: now)
    // A story that was dropped may have had others waiting under it.
    if part.entries.count < waiting.entries(of: batch).count, part.rest.isEmpty { courier.wake() }
    guard let message = part.message else { return part.rest }
    do throws(DeliveryError) {
      try await deliver(message)
    } catch {
      if error.kind == .tooLarge, message.announcements.count > 1,
        courier.assignment.settings.kind.wantsEveryStory
      {
        partLimit = message.announcements.count / 2
        return stories
      }
      try reject(message, entries: part.entries, with: error, waiting: batches.flatMap(waiting.entries))
      return part.rest
    }
    courier.retry.noteAcceptance()
    courier.receipt = { [now] _ throws(StoreError) in
      try queue.markDelivered(part, of: batch, at: now)
    }
    try fileReceipt()
    courier.environment.log.debug(
      "\(courier.name): delivered \(message.announcements.map(\.story.id.rawValue).listed(limit: 5))")
    return part.rest
  }

  /// Returns if the other messages are still worth trying. `waiting` is all that was to go in this look.
  private mutating func reject(
    _ message: Message, entries: [OutboxEntry], with error: DeliveryError,
    waiting: @autoclosure () -> [OutboxEntry]
  ) throws {
    let isFinal =
      error.kind == .refused || error.kind == .tooLarge
      || error.kind == .failed && entries.allSatisfy { $0.attempts + 1 >= Self.attemptLimit }
    guard isFinal || error.kind == .failed else {
      try queue.markFailed(entries, with: error, parking: false)
      throw error
    }
    if error.kind != .tooLarge { courier.retry.noteRejection(of: message.id, isForAll: error.isForAll) }
    failedStories.formUnion(entries.map(\.story))
    guard isFinal else {
      try queue.markFailed(entries, with: error, parking: false)
      if courier.retry.isDown { throw error }
      failure = failure ?? error
      return
    }
    let isFirst = try !courier.state.store.hasParked(for: courier.name)
    // An output that refuses everything is spared the rest.
    try queue.markFailed(
      error.kind == .refused && courier.retry.isDown ? waiting() : entries, with: error, parking: true)
    refusal = error.description
    if courier.retry.isNews(refusal: error.description) {
      courier.environment.log.error(
        "\(courier.name): \(error); what it refuses is parked until the config changes or you run `newsbell resume`"
      )
    }
    if isFirst { courier.notices.raise(.parked(courier.name, error: error)) }
  }

  private func deliver(_ message: Message) async throws(DeliveryError) {
    let spacing: Duration = courier.assignment.settings.destination.spacing
    if let wait = courier.lastSent.map({ min(spacing, $0 + spacing - now) }), wait > .zero {
      await courier.environment.clock.sleep(for: wait)
    }
    defer { courier.lastSent = now }
    try await courier.assignment.output.deliver(message)
  }

  private func fileReceipt() throws(StoreError) {
    guard let receipt = courier.receipt else { return }
    let store: Store = courier.state.store
    try store.durably { () throws(StoreError) in try receipt(store) }
    courier.receipt = nil
  }
}
