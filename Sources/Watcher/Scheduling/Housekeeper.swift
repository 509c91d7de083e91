import Config
import FoundationEssentials
import Model
import Runtime
import Store

/// Keeps the time that can be believed: it dates each round, and has the state file forget what is old.
@EventLoop
final class Housekeeper {
  private let shared: Shared
  private var trust: ClockTrust
  private var lastRound: Round?
  private var lastPrune: Date?

  init(_ shared: Shared) throws(StoreError) {
    self.shared = shared
    trust = try shared.state.store.clockTrust(at: shared.environment.clock.now)
  }

  func nextRound() -> Round {
    let now: Date = shared.environment.clock.now
    var next: ClockTrust = trust
    let disproved: ClosedRange<Date>? = next.observe(now)
    if next != trust {
      let isSaved = shared.state.attempt { store throws(StoreError) in
        try store.save(next, disproved: disproved, now: now)
      }
      if isSaved { trust = next }
    }
    let round = Round(start: now, trusted: next.safeTime(at: now), after: lastRound)
    lastRound = round
    return round
  }

  func pruneSoon() { lastPrune = nil }

  /// Returns the feeds that the state file still has, if it pruned.
  func pruneIfDue(under configuration: Configuration, at time: Date) -> Set<String>? {
    let interval: Duration = min(configuration.history / 2, .hours(12))
    if let lastPrune, (.zero..<interval).contains(time - lastPrune) { return nil }
    lastPrune = time
    var retention = Retention(
      history: configuration.history, feeds: configuration.feeds.map(\.name),
      outputs: configuration.outputNames + configuration.activeOutputs.map(\.name))
    retention.hasDesktop = configuration.usesDesktop
    guard
      let overflow = shared.state.result(of: { store throws(StoreError) in
        try store.prune(retention, now: time)
      })
    else { return nil }
    if overflow > 0 { shared.notices.raiseOnce(.tooManyUnread(limit: retention.mostUnread)) }
    return shared.state.result { store throws(StoreError) in Set(try store.feedRecords().keys) }
  }
}
