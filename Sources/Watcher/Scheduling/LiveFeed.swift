import Feeds
import FoundationEssentials
import Model
import Runtime

/// Keeps one list's event stream open, and asks for a poll whenever the list may have changed.
@EventLoop
final class LiveFeed {
  /// Three keep-alives.
  private static let silenceLimit: Duration = .seconds(90)
  /// Events this close together share a poll.
  private static let coalescing: Duration = .milliseconds(60)

  private let name: String
  private let environment: Watcher.Environment
  private let source: any LiveSource
  private let context: @EventLoop () -> PollContext
  private let poll: @EventLoop () async -> Void
  private var listening: Task<FeedError, Never>?
  private var timer: Registration?
  /// Why newsbell ended the stream, if it did.
  private var ending: String?
  private var failures: Int = 0
  private var isStopped: Bool = false
  private var needsPoll: Bool = false
  private var isPolling: Bool = false

  init(
    name: String, source: any LiveSource, environment: Watcher.Environment,
    context: @escaping @EventLoop () -> PollContext,
    poll: @escaping @EventLoop () async -> Void
  ) {
    self.name = name
    self.environment = environment
    self.source = source
    self.context = context
    self.poll = poll
    open()
  }

  func stop() {
    isStopped = true
    timer = nil
    listening?.cancel()
  }

  private func open() {
    let openedAt = environment.clock.now
    var hasHeard = false
    ending = nil
    expectSignOfLife()
    let task: Task<FeedError, Never> = EventLoop.spawn { [self] in
      await source.listen(in: context()) { [self] event in
        hasHeard = true
        switch event {
        case .heartbeat: expectSignOfLife()
        case .change: requestPoll()
        case .cancel: end(because: "the server cancelled it")
        }
      }
    }
    listening = task
    EventLoop.spawn { [self] in
      let error: FeedError = await task.value
      if hasHeard, environment.clock.now - openedAt > .seconds(5) { failures = 0 }
      if !isStopped { reopen(after: error, hasHeard: hasHeard) }
    }
  }

  private func reopen(after error: FeedError, hasHeard: Bool) {
    failures += 1
    let message =
      "\(name): the live stream ended (\(ending ?? error.description)); polling until it is open again"
    if failures == 1 { environment.log.info(message) } else { environment.log.debug(message) }
    requestPoll()
    let backoff: Duration = Backoff.delay(
      after: failures, first: .seconds(1), cap: .seconds(hasHeard ? 4 : 45), chance: environment.chance())
    wait(
      until: environment.clock.now + Backoff.honouring(error.retryAfter, atLeast: backoff))
  }

  /// Polls each minute meanwhile, however long the server wants the stream to stay closed.
  private func wait(until reopening: Date) {
    let remaining: Duration = reopening - environment.clock.now
    timer = environment.clock.alarm(after: min(remaining, .minutes(1))) { [self] in
      guard remaining > .minutes(1) else { return open() }
      requestPoll()
      wait(until: reopening)
    }
  }

  private func expectSignOfLife() {
    guard !isStopped else { return }
    timer = environment.clock.alarm(after: Self.silenceLimit) { [self] in
      end(because: "silent for \(Self.silenceLimit.compact)")
    }
  }

  private func end(because reason: String) {
    ending = reason
    listening?.cancel()
  }

  private func requestPoll() {
    needsPoll = true
    guard !isPolling else { return }
    isPolling = true
    EventLoop.spawn { [self] in
      while needsPoll, !isStopped {
        await environment.clock.sleep(for: Self.coalescing)
        needsPoll = false
        await poll()
      }
      isPolling = false
    }
  }
}
