import FoundationEssentials
import Model
import Runtime
import Store

/// The store as the daemon's parts share it: its faults are reported once, and damage is recovered from.
@EventLoop
final class StateKeeper {
  let store: Store

  private let salvaged: Broadcast
  private let environment: Watcher.Environment
  private(set) var lastFault: String?

  init(store: Store, environment: Watcher.Environment, salvaged: Broadcast) {
    self.salvaged = salvaged
    self.store = store
    self.environment = environment
  }

  /// Runs a write whose failure must not stop the caller, and returns whether it succeeded.
  @discardableResult
  func attempt(_ write: (Store) throws(StoreError) -> Void) -> Bool {
    do {
      try write(store)
      return true
    } catch {
      report(error)
      return false
    }
  }

  /// The same for work that has a result. Nil if it failed.
  func result<Value>(of work: (Store) throws(StoreError) -> Value) -> Value? {
    var value: Value?
    attempt { store throws(StoreError) in value = try work(store) }
    return value
  }

  func report(_ error: any Error) {
    do throws(StoreError) {
      guard (error as? StoreError)?.isDamage == true else { return log(fault: "\(error)") }
      try store.salvage(now: environment.clock.now)
      // The part whose write met the damage may be in mid-change.
      EventLoop.spawn { [salvaged] in salvaged.send() }
    } catch {
      log(fault: error.description)
    }
  }

  func noteSuccess() {
    if lastFault.take() != nil { environment.log.info("the state file can be written again") }
  }

  private func log(fault: String) {
    if fault != lastFault {
      environment.log.error(fault + (store.hasMoved ? "" : "; nothing is lost, and it will be tried again"))
    }
    lastFault = fault
  }
}
