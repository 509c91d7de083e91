import Delivery
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Owns the line to one output: it sends a message, records that, and decides what a failure means.
///
/// A message leaves the queue only after the output has taken it, and one is under way at a time. So a crash or a
/// power cut loses nothing, and repeats at most that one.
@EventLoop
final class Channel {
  /// What has gone wrong since the courier last began to empty the queue.
  struct Setbacks {
    /// The first failure that left the other messages worth trying.
    var failure: DeliveryError?
    /// Why something was parked.
    var refusal: String?
    /// These are not to be tried twice.
    var failedStories: Set<StoryID> = []
    var failedTopics: Set<String> = []
    /// How many stories a part of a digest may have. It is halved when the output finds one too large.
    var partLimit: Int = 200
  }

  /// A command that has failed this often for a story is not going to take it.
  private static let attemptLimit: Int = 30
  /// A notice that an output still fails on after this long is given up.
  private static let noticeLife: Duration = .days(1)

  var assignment: Assignment {
    didSet { retry = RetryState(backoff: requestedBackoff) }
  }
  var retry: RetryState = RetryState()
  private(set) var setbacks: Setbacks = Setbacks()

  private let shared: Shared
  private var lastSent: Date?
  /// A delivery that the state file could not yet record. Nothing more goes out until it can.
  private var receipt: ((Store) throws(StoreError) -> Void)?

  init(_ assignment: Assignment, shared: Shared) {
    self.assignment = assignment
    self.shared = shared
    retry = RetryState(backoff: requestedBackoff)
  }

  var queue: OutputQueue { OutputQueue(store: store, assignment: assignment, zone: clock.zone) }
  var hasUnfiledReceipt: Bool { receipt != nil }

  private var store: Store { shared.state.store }
  private var clock: any WallClock { shared.environment.clock }
  private var log: Log { shared.environment.log }

  /// Starts a new attempt to empty the queue.
  func begin() throws(StoreError) {
    setbacks = Setbacks()
    try fileReceipt()
  }

  /// Throws `StoreError`, or the `DeliveryError` that calls for a backoff.
  func show(_ notice: Notice, raisedAt time: Date) async throws {
    guard !setbacks.failedTopics.contains(notice.topic) else { return }
    if let error = try await deliver(Message(notice, raisedAt: time)) {
      guard error.kind != .absent, error.kind != .unreachable, error.retryAfter == nil else { throw error }
      // An output may choke on notices and still take stories.
      guard error.isRefusal || clock.now - time >= Self.noticeLife else {
        setbacks.failedTopics.insert(notice.topic)
        setbacks.failure = setbacks.failure ?? DeliveryError(error.description, kind: .failed)
        return
      }
      log.warning("\(assignment.name): \"\(notice.title)\" was not shown: \(error)")
    }
    receipt = { [name = assignment.name] store throws(StoreError) in
      try store.removeNotice(topic: notice.topic, from: name)
    }
    try fileReceipt()
  }

  /// Sends the next part of a batch, and returns the stories that are left. `allDue` is all that was to go with it.
  /// Throws as `show` does.
  func send(
    _ stories: ArraySlice<Attention.Candidate>, of batch: Attention.Batch, from waiting: OutputQueue.Contents,
    allDue: [Attention.Batch]
  ) async throws -> ArraySlice<Attention.Candidate> {
    let part = try DigestPart(
      stories, of: batch, atMost: setbacks.partLimit, from: waiting, in: queue, now: clock.now)
    guard let message = part.message else { return part.remainder }
    if let error = try await deliver(message) {
      let canSplit = message.announcements.count > 1 && assignment.settings.kind.wantsEveryStory
      if error.kind == .tooLarge, canSplit {
        setbacks.partLimit = message.announcements.count / 2
        return stories
      }
      try reject(message, entries: part.entries, with: error, allDue: allDue.flatMap(waiting.entries))
      return part.remainder
    }
    retry.noteAcceptance()
    receipt = { [queue, now = clock.now] _ throws(StoreError) in
      try queue.markDelivered(part, of: batch, at: now)
    }
    try fileReceipt()
    log.debug(
      "\(assignment.name): delivered \(message.announcements.map(\.story.id.rawValue).listed(limit: 5))")
    return part.remainder
  }

  /// Sends a batch of another output's queue. No failure parks a story, since that output may yet take it. Throws as
  /// `show` does.
  func send(_ batch: Attention.Batch, from waiting: OutputQueue.Contents, inPlaceOf other: OutputQueue)
    async throws
  {
    var stories: ArraySlice<Attention.Candidate> = batch.stories[...]
    while !stories.isEmpty {
      let part = try DigestPart(
        stories, of: batch, atMost: setbacks.partLimit, from: waiting, in: queue, now: clock.now)
      stories = part.remainder
      guard let message = part.message else { continue }
      if let error = try await deliver(message) {
        throw DeliveryError(
          error.description, kind: error.kind == .unreachable ? .unreachable : .unavailable,
          retryAfter: error.retryAfter)
      }
      _ = retry.succeeded()
      receipt = { [name = assignment.name, now = clock.now] _ throws(StoreError) in
        try other.markDelivered(part, of: batch, via: name, at: now)
      }
      try fileReceipt()
    }
  }

  /// Starts a backoff after a failure, and returns its length.
  func backOff(after error: DeliveryError) -> Duration {
    let (delay, isNews): (Duration, Bool) = retry.failed(
      error, now: clock.now, chance: shared.environment.chance())
    var when = ""
    if let backoff = retry.backoff, backoff.isRequested {
      shared.state.attempt { store throws(StoreError) in try store.save(backoff, of: assignment.backoffKey) }
      when = " \(delay.ahead), as it asks"
    }
    if isNews {
      log.warning("\(assignment.name): \(error); announcements stay queued and will be tried again\(when)")
    }
    return delay
  }

  /// What the server asked for, of this process or an earlier one.
  private var requestedBackoff: Backoff? {
    shared.state.result { store throws(StoreError) in try store.backoffs(at: clock.now) }?[
      assignment.backoffKey]
  }

  /// Returns if the other messages are still worth trying.
  private func reject(
    _ message: Message, entries: [OutboxEntry], with error: DeliveryError,
    allDue: @autoclosure () -> [OutboxEntry]
  ) throws {
    let isHopeless = error.kind == .failed && entries.allSatisfy { $0.attempts + 1 >= Self.attemptLimit }
    let isFinal = error.isRefusal || isHopeless
    guard isFinal || error.kind == .failed else {
      try queue.markFailed(entries, with: error, parking: false)
      throw error
    }
    if error.kind != .tooLarge { retry.noteRejection(of: message.id, with: error) }
    setbacks.failedStories.formUnion(entries.map(\.story))
    guard isFinal else {
      try queue.markFailed(entries, with: error, parking: false)
      if retry.isDown { throw error }
      setbacks.failure = setbacks.failure ?? error
      return
    }
    // An output that refuses everything is spared the rest.
    try park(error.kind == .refused && retry.isDown ? allDue() : entries, because: error)
  }

  private func park(_ entries: [OutboxEntry], because error: DeliveryError) throws(StoreError) {
    let hadParked: Bool = try store.hasParked(for: assignment.name)
    try queue.markFailed(entries, with: error, parking: true)
    setbacks.refusal = error.description
    if retry.isNews(refusal: error.description) {
      log.error(
        "\(assignment.name): \(error); what it refuses is parked until the config changes or you run `newsbell resume`"
      )
    }
    if !hadParked { shared.notices.raise(.parked(assignment.name, error: error)) }
  }

  /// Returns nil once the output has taken the message.
  private func deliver(_ message: Message) async throws(StoreError) -> DeliveryError? {
    // To ask again would do harm, until `resume` frees what is parked.
    if let refusal = retry.refusalOfAll, try store.hasParked(for: assignment.name) { return refusal }
    let spacing: Duration = assignment.settings.destination.spacing
    if let wait = lastSent.map({ min(spacing, $0 + spacing - clock.now) }), wait > .zero {
      await clock.sleep(for: wait)
    }
    defer { lastSent = clock.now }
    do {
      try await assignment.output.deliver(message)
      return nil
    } catch {
      return error
    }
  }

  private func fileReceipt() throws(StoreError) {
    guard let receipt else { return }
    try store.durably { () throws(StoreError) in try receipt(store) }
    self.receipt = nil
  }
}

extension DeliveryError {
  /// Whether sending the same again would change nothing.
  fileprivate var isRefusal: Bool { kind == .refused || kind == .tooLarge }
}
