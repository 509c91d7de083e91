import FoundationEssentials
import Model
import Runtime
import Store

/// The store as the daemon's parts share it: its faults are reported once, and damage is recovered from.
@EventLoop
final class StateKeeper {
  let store: Store
  /// Called after a damaged file has been replaced by an empty one.
  var didStartAfresh: @EventLoop () -> Void = {}

  private let environment: Watcher.Environment
  private(set) var lastFault: String?

  init(store: Store, environment: Watcher.Environment) {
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

  func report(_ error: any Error) {
    do throws(StoreError) {
      guard (error as? StoreError)?.isDamage == true else { return log(fault: "\(error)") }
      environment.log.warning(try store.startAfresh(now: environment.clock.now))
      didStartAfresh()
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
