import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text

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
