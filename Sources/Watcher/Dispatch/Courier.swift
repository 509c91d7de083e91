import Delivery
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Owns the timing of one output's queue: when it is looked at, and what goes next. It looks up after each message,
/// so that a pause or a critical story takes effect before the next.
@EventLoop
final class Courier {
  /// How a look at the queue ended.
  private enum End {
    case empty
    /// All that waits is of a round that is still gathering, so the output has not been tried.
    case hidden
    case backingOff(until: Date)
    /// What is left waits for these, the first of it since then.
    case held([Hold], since: Date?)
  }

  private let channel: Channel
  /// Only the desktop's courier may have one.
  private var relief: Relief?
  private let gathering: Dispatcher.GatheringRounds
  private let shared: Shared
  private let gate: Gate = Gate()
  /// Whether something has changed since the queue was read.
  private var wasWoken: Bool = false
  private var hadStories: Bool = false
  private var isStopped: Bool = false
  private var isDrainQueued: Bool = false
  private var alarm: Registration?
  private var reliefAlarm: Registration?
  private var watch: Registration?

  init(_ assignment: Assignment, gathering: @escaping Dispatcher.GatheringRounds, shared: Shared) {
    channel = Channel(assignment, shared: shared)
    self.gathering = gathering
    self.shared = shared
  }

  var assignment: Assignment {
    get { channel.assignment }
    set {
      channel.assignment = newValue
      wasWoken = true
    }
  }

  var isIdle: Bool { gate.isEmpty }
  /// Whether some of its queue may have reached the output already.
  var isSending: Bool { !isIdle || channel.hasUnfiledReceipt || relief?.hasUnfiledReceipt == true }

  /// Gives it the output that takes what its own cannot show, or with nil none.
  func setRelief(_ away: Assignment?) {
    guard let away else {
      relief = nil
      return
    }
    if let relief { relief.assignment = away } else { relief = Relief(away, shared: shared) }
  }

  private var now: Date { shared.environment.clock.now }
  private var queue: OutputQueue { channel.queue }

  /// Looks at the queue soon, unless the output is being backed off from.
  func wake() {
    wasWoken = true
    // Such a backoff is long, and what has just been queued may be for the `away` output.
    if channel.retry.lastFailure?.isWatched == true { channel.retry.endOwnBackoff() }
    let isBackingOff =
      channel.retry.backoffEnd(at: now) != nil && !channel.retry.sparesNewMessages && alarm != nil
    guard !isDrainQueued, !isBackingOff else { return }
    isDrainQueued = true
    EventLoop.spawn { [self] in
      await drain(isForced: false)
      shared.events.settled.send()
    }
  }

  /// Ends a backoff, because what caused it may have changed, unless the server asked for it.
  func refresh() {
    channel.retry.endOwnBackoff()
    wake()
  }

  func shiftBackoff(by jump: Duration) { channel.retry.shiftBackoff(by: jump) }

  func stop() {
    isStopped = true
    (alarm, reliefAlarm, watch) = (nil, nil, nil)
  }

  /// Delivers now. Returns why that failed, or nil if all is delivered or merely held.
  @discardableResult
  func drain(isForced: Bool) async -> String? {
    await gate.pass {
      isDrainQueued = false
      guard !isStopped else { return nil }
      if isForced { channel.retry.endOwnBackoff() }
      (watch, alarm, reliefAlarm) = (nil, nil, nil)
      do {
        return finish(try await emptyQueue(isForced: isForced))
      } catch let error as DeliveryError {
        wake(after: channel.backOff(after: error))
        watch = assignment.output.watch { [self] in
          // A server that has just come may not be ready at the first try.
          channel.retry.forgetFailures()
          refresh()
        }
        handOverNotices()
        // A notice's wait for a desktop is nobody's failure.
        return hadStories || error.kind != .absent ? error.description : nil
      } catch {
        shared.state.report(error)
        wake(after: .seconds(5))
        return "\(error)"
      }
    }
  }

  /// A desktop that is not there gives its notices to the outputs that are.
  func handOverNotices() {
    guard channel.retry.lastFailure?.kind == .absent else { return }
    let name: String = assignment.name
    shared.state.attempt { store throws(StoreError) in
      for (notice, _) in try store.waitingNotices(for: name) { shared.notices.handOver(notice, from: name) }
    }
  }

  // MARK: What goes next

  /// Throws `StoreError`, or the `DeliveryError` that calls for a backoff.
  private func emptyQueue(isForced: Bool) async throws -> End {
    hadStories = false
    try channel.begin()
    try relief?.begin()
    while true {
      let end: End?
      do {
        end = try await sendWhatIsDue(isForced: isForced)
      } catch let error as DeliveryError where error.kind == .absent {
        guard try await relieve(isForced: isForced) else { throw error }
        continue
      }
      guard let end else { continue }
      if let failure = channel.setbacks.failure { throw failure }
      switch end {
      case .held(let holds, _) where holds.contains(.locked):
        if try await relieve(isForced: isForced) { continue }
      case .held, .hidden, .empty: try relief?.standDown()
      case .backingOff: break
      }
      return end
    }
  }

  /// Lets the `away` output send one message. Returns whether the queue has to be looked at anew.
  private func relieve(isForced: Bool) async throws -> Bool {
    guard let relief, !isStopped, try queue.scheduledHold(at: now) == nil,
      let next = try await relief.relieve(queue, of: read(isForced: isForced))
    else { return false }
    guard next > now else { return true }
    reliefAlarm = shared.environment.clock.alarm(after: next - now) { [self] in refresh() }
    return false
  }

  /// Nil if things changed meanwhile, and have to be looked at anew.
  private func sendWhatIsDue(isForced: Bool) async throws -> End? {
    var waiting: OutputQueue.Contents = try read(isForced: isForced)
    guard !waiting.isEmpty else { return waiting.hasHidden ? .hidden : .empty }
    let backoffEnd: Date? = channel.retry.backoffEnd(at: now)
    if let backoffEnd, !channel.retry.sparesNewMessages { return .backingOff(until: backoffEnd) }

    var hold: Hold? = try queue.scheduledHold(at: now)
    var plan: Attention.Plan = try queue.plan(for: waiting, hold: hold, at: now)
    if !plan.batches.isEmpty || !waiting.notices(passing: hold).isEmpty {
      // What passes a pause or quiet hours must still not be thrown away.
      let own: Hold? = try await outputHold(waiting)
      if hold == nil || own == .discarding { hold = own }
      if hold != nil || wasWoken {
        waiting = try read(isForced: isForced)
        plan = try queue.plan(for: waiting, hold: hold, at: now)
      }
    }
    // Without the stories that were read or muted, the others may go alone where they would have been a digest.
    if try queue.dropUnwanted(plan.batches.flatMap(waiting.entries), at: now) { return nil }
    try queue.markHeld(plan.waiting, in: waiting, at: now)

    let notices = waiting.notices(passing: hold)
    for (notice, time) in notices where backoffEnd == nil && !isStopped {
      try await channel.show(notice, raisedAt: time)
    }
    let batches: [Attention.Batch] = worthTrying(plan.batches, in: waiting, isBackingOff: backoffEnd != nil)
    guard try await send(batches, from: waiting, hold: hold) else { return nil }

    if let backoffEnd { return .backingOff(until: backoffEnd) }
    var holds: [Hold] = Array(plan.waiting.values)
    if let hold, notices.count < waiting.notices.count { holds.append(hold) }
    return .held(holds, since: waiting.oldest)
  }

  /// A message that has failed goes last, lest it block the others, and not at all during a backoff.
  private func worthTrying(_ batches: [Attention.Batch], in waiting: OutputQueue.Contents, isBackingOff: Bool)
    -> [Attention.Batch]
  {
    let failed: Set<StoryID> = channel.setbacks.failedStories
    return batches.filter { !isBackingOff || waiting.attempts(of: $0) == 0 }
      .filter { !$0.stories.allSatisfy { failed.contains($0.story) } }
      .sorted { waiting.attempts(of: $0) < waiting.attempts(of: $1) }
  }

  /// Returns false if the queue has to be looked at anew.
  private func send(_ batches: [Attention.Batch], from waiting: OutputQueue.Contents, hold: Hold?)
    async throws -> Bool
  {
    let failuresBefore: Int = channel.setbacks.failedStories.count
    for (index, batch) in batches.enumerated() {
      if index > 0, try queue.dropUnwanted(waiting.entries(of: batch), at: now) { return false }
      var remainder: ArraySlice<Attention.Candidate> = batch.stories[...]
      while !remainder.isEmpty, !isStopped {
        let isFirstMessage = index == 0 && remainder.count == batch.stories.count
        if !isFirstMessage, try await hasChanged(waiting, since: hold) { return false }
        remainder = try await channel.send(remainder, of: batch, from: waiting, allDue: batches)
        if channel.setbacks.refusal != nil, channel.retry.isDown { return false }
      }
    }
    // What waited under a story that has just been parked now goes by itself.
    return channel.setbacks.failedStories.count == failuresBefore
  }

  private func read(isForced: Bool) throws(StoreError) -> OutputQueue.Contents {
    wasWoken = false
    let contents: OutputQueue.Contents = try queue.contents(hiding: isForced ? { _ in false } : gathering())
    hadStories = !contents.candidates.isEmpty
    return contents
  }

  /// Whether there is something new in the queue, or a hold has begun.
  private func hasChanged(_ waiting: OutputQueue.Contents, since hold: Hold?) async throws -> Bool {
    guard !wasWoken else { return true }
    guard hold == nil else { return false }
    if try queue.scheduledHold(at: now) != nil { return true }
    return try await outputHold(waiting) != nil
  }

  private func outputHold(_ waiting: OutputQueue.Contents) async throws -> Hold? {
    do throws(DeliveryError) {
      return try await assignment.output.hold()
    } catch {
      try queue.markUnreachable(waiting, because: error.description)
      throw error
    }
  }

  // MARK: When to look again

  private func finish(_ end: End) -> String? {
    let refusal: String? = channel.setbacks.refusal
    switch end {
    case .empty:
      _ = channel.retry.succeeded()
    case .hidden:
      break
    case .backingOff(let until):
      wake(after: until - now)
      if channel.retry.backoff?.isRequested == true {
        return "its server has asked for a rest, which ends \((until - now).ahead)"
      }
    case .held(let holds, let oldest):
      if let failure = channel.retry.succeeded(), refusal == nil {
        shared.environment.log.info("\(assignment.name): working again after: \(failure)")
      }
      awaitRelease(of: holds, since: oldest)
    }
    return refusal
  }

  private func awaitRelease(of holds: [Hold], since oldest: Date?) {
    if holds.contains(.locked) || holds.contains(where: \.isDoNotDisturb) {
      // Not every desktop signals the end of a hold, so ask as well: often at first, then once a minute.
      watch = assignment.output.watch { [self] in refresh() }
      let waited: Duration = now - (oldest ?? .distantPast)
      wake(after: min(max(.seconds(2), waited / 10), .minutes(1)))
    } else if let end = holds.compactMap(\.end).min() {
      wake(after: max(.milliseconds(10), end - now))
    }
  }

  private func wake(after delay: Duration) {
    guard !isStopped else { return }
    alarm = shared.environment.clock.alarm(after: delay) { [self] in
      channel.retry.endBackoff()
      wake()
    }
  }
}

extension OutputQueue.Contents {
  /// A notice that answers what the user has just done passes a hold, as a critical story does.
  fileprivate func notices(passing hold: Hold?) -> [(notice: Notice, raisedAt: Date)] {
    guard let hold else { return notices }
    return hold == .discarding ? [] : notices.filter(\.notice.isReply)
  }
}
