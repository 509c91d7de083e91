import Feeds
import FoundationEssentials
import Model
import Runtime

/// Fetches the stories that a listing only names, and hands them over without waiting for one that hangs.
@EventLoop
final class Loader {
  /// How long what has come waits for the rest, after the last that came.
  private static let patience: Duration = .milliseconds(1_500)

  /// Those that have not been handed over yet.
  private(set) var outstanding: Set<StoryID>

  private let clock: any WallClock
  private var results: [StoryID: Lookup] = [:]
  private var lastResult: Date
  private var progress: Latch = Latch()

  init(_ ids: [StoryID], from source: any Source, in context: PollContext, clock: any WallClock) {
    self.clock = clock
    outstanding = Set(ids)
    lastResult = clock.now
    guard !ids.isEmpty else { return }
    EventLoop.spawn { [self] in
      var outage: FeedError?
      _ = await ids.concurrentMap(width: 6) { [self] id in
        // Once the server is out of reach, the rest wait for the next poll rather than fail one after another.
        let lookup: Lookup = if let outage { .failed(outage) } else { await source.load(id, in: context) }
        if case .failed(let error) = lookup, error.kind == .unreachable { outage = error }
        results[id] = lookup
        lastResult = clock.now
        if results.count == outstanding.count { progress.open() }
      }
    }
  }

  /// What has come by the time that all has, or that nothing more has for a while.
  func next() async -> [StoryID: Lookup] {
    var wait: Duration = Self.patience
    while results.count != outstanding.count, wait > .milliseconds(10) {
      progress = Latch()
      await progress.wait(atMost: min(wait, Self.patience), on: clock)
      wait = clock.now < lastResult ? .zero : lastResult + Self.patience - clock.now
    }
    outstanding.subtract(results.keys)
    return exchange(&results, with: [:])
  }
}
