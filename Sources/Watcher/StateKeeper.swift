import Feeds
import FoundationEssentials
import Model
import Store
import Surroundings
import Text

/// The store as the daemon's parts share it: its faults are reported once, and damage is recovered from.
@EventLoop
final class StateKeeper {
  let store: Store
  /// Called after a damaged file has been replaced by an empty one.
  var didStartAfresh: @EventLoop () -> Void = {}

  private let environment: Watcher.Environment
  private var lastFault: String?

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
    if fault != lastFault { environment.log.error("\(fault); nothing is lost, and it will be tried again") }
    lastFault = fault
  }
}

/// Keeps NewsAPI's books in the state file.
@EventLoop
public final class StoredLedger: NewsAPILedger {
  private let open: () throws(StoreError) -> Store
  private let revision: Fingerprint

  /// The store is opened only if NewsAPI is asked something. `revision` is the config's.
  public init(revision: Fingerprint, store: @escaping () throws(StoreError) -> Store) {
    self.revision = revision
    open = store
  }

  public func spend(at now: Date, limit: Int) throws(Failure) -> Date? {
    try use { store throws(StoreError) in try store.spendNewsAPIRequest(at: now, limit: limit) }
  }

  public func refund(at time: Date) throws(Failure) {
    try use { store throws(StoreError) in try store.refundNewsAPIRequest(at: time) }
  }

  public func keyRefusal() throws(Failure) -> String? {
    try use { store throws(StoreError) in try store.newsAPIKeyRefusal(under: revision) }
  }

  public func recordKeyRefusal(_ reason: String) throws(Failure) {
    try use { store throws(StoreError) in try store.recordNewsAPIKeyRefusal(reason, under: revision) }
  }

  private func use<Value>(_ body: (Store) throws(StoreError) -> Value) throws(Failure) -> Value {
    do {
      return try body(open())
    } catch {
      throw Failure(error.description)
    }
  }
}
