import Config
import Delivery
import Model
import Runtime
import Store

/// Decides which outputs hear of newsbell's own troubles, and queues the notices for them.
@EventLoop
public final class NoticeBoard {
  var outputs: [OutputSettings]

  private let state: StateKeeper
  private let clock: any WallClock
  private let raised: Broadcast

  init(outputs: [OutputSettings], state: StateKeeper, clock: any WallClock, raised: Broadcast) {
    self.raised = raised
    self.outputs = outputs
    self.state = state
    self.clock = clock
  }

  /// Returns whether it was queued, which it is not if its topic was shown in the last day, or nobody takes it.
  @discardableResult
  public func raise(_ notice: Notice) -> Bool {
    let takers: [String] = usualTakers(of: notice)
    guard !takers.isEmpty else { return false }
    let isQueued = state.result { store throws(StoreError) in
      try store.raise(notice, for: takers, now: clock.now)
    }
    if isQueued == true { raised.send() }
    return isQueued == true
  }

  /// For what goes on happening, and is worth telling once in the life of the state file.
  func raiseOnce(_ notice: Notice) {
    let takers: [String] = usualTakers(of: notice)
    guard !takers.isEmpty else { return }
    state.attempt { store throws(StoreError) in try store.raiseOnce(notice, for: takers, now: clock.now) }
    raised.send()
  }

  public func withdraw(topic: String) {
    state.attempt { store throws(StoreError) in try store.withdrawNotice(topic: topic) }
  }

  /// Only the person at this machine has just started newsbell.
  func welcome(_ configuration: Configuration) {
    let notice: Notice = .welcome(configuration)
    let takers: [String] = names(for: notice) { $0.kind.audience == .local && $0.notices != false }
    guard !takers.isEmpty else { return }
    state.attempt { store throws(StoreError) in try store.raiseOnce(notice, for: takers, now: clock.now) }
  }

  /// A desktop that is enabled but not there, as on a server, is none: its notices go where they otherwise would.
  func handOver(_ notice: Notice, from absent: String) {
    let takers: [String] = names(for: notice) { $0.notices == nil && $0.kind.audience == .remote }
    guard notice.topic != Notice.welcomeTopic, !takers.isEmpty else { return }
    let isHandedOver = state.attempt { store throws(StoreError) in
      try store.removeNotice(topic: notice.topic, from: absent, handingTo: takers)
    }
    if isHandedOver { raised.send() }
  }

  private func usualTakers(of notice: Notice) -> [String] {
    let hasDesktop = outputs.contains { $0.kind.audience == .local }
    let audience: OutputKind.Audience = hasDesktop ? .local : .remote
    return names(for: notice) { $0.notices ?? ($0.kind.audience == audience) }
  }

  /// An output is never told of its own trouble.
  private func names(for notice: Notice, where isTaker: (OutputSettings) -> Bool) -> [String] {
    outputs.filter(isTaker).map(\.name).filter { Notice.topic(ofOutput: $0) != notice.topic }
  }
}
