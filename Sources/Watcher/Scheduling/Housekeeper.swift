import Config
import FoundationEssentials
import Model
import Runtime
import Store

/// Has the state file forget what is old, by a clock that it believes.
@EventLoop
struct Housekeeper {
  private let state: StateKeeper
  private var trust: ClockTrust
  private var lastPrune: Date?

  init(state: StateKeeper, now: Date) throws(StoreError) {
    self.state = state
    trust = try state.store.clockTrust(at: now)
  }

  /// Returns the time that things may be forgotten by.
  mutating func observe(_ now: Date) -> Date {
    var next = trust
    let disproved: ClosedRange<Date>? = next.observe(now)
    if next != trust,
      state.attempt({ store throws(StoreError) in try store.save(next, disproved: disproved, now: now) })
    {
      trust = next
    }
    return next.safeTime(at: now)
  }

  mutating func pruneSoon() { lastPrune = nil }

  /// Returns the feeds that the state file still has, if it pruned.
  mutating func pruneIfDue(under configuration: Configuration, at time: Date) -> Set<String>? {
    let interval: Duration = min(configuration.history / 2, .hours(12))
    guard lastPrune.map({ $0 > time || time - $0 >= interval }) ?? true else { return nil }
    lastPrune = time
    var kept: Set<String>?
    state.attempt { store throws(StoreError) in
      try store.prune(
        history: configuration.history, feeds: configuration.feeds.map(\.name),
        outputs: configuration.outputs.map(\.name), now: time)
      kept = Set(try store.feedRecords().keys)
    }
    return kept
  }
}
