import FoundationEssentials
import Model

/// NewsAPI's daily budget, and whether it has refused the key.
extension Store {
  /// The requests of the last 24 hours, oldest first.
  public func newsAPIRequests(at now: Date) throws(StoreError) -> [Date] {
    try database.rows(
      "SELECT at FROM newsapi_requests WHERE at > \(now - .days(1)) AND at < \(now + .days(1)) ORDER BY at"
    ) {
      $0.next()
    }
  }

  /// Counts a request, unless the last 24 hours hold `limit` already: then returns when one comes free.
  public func spendNewsAPIRequest(at now: Date, limit: Int) throws(StoreError) -> Date? {
    try transaction { () throws(StoreError) in
      if let blocking = try newsAPIRequests(at: now).dropLast(limit - 1).last { return blocking + .days(1) }
      try database.run("INSERT INTO newsapi_requests VALUES (\(now))")
      return nil
    }
  }

  public func refundNewsAPIRequest(at time: Date) throws(StoreError) {
    try database.run(
      "DELETE FROM newsapi_requests WHERE rowid = (SELECT max(rowid) FROM newsapi_requests WHERE at = \(time))"
    )
  }

  public func newsAPIKeyRefusal(under revision: Fingerprint) throws(StoreError) -> String? {
    try fact("newsapi_refused_under") == revision ? try fact("newsapi_refusal") : nil
  }

  public func recordNewsAPIKeyRefusal(_ reason: String, under revision: Fingerprint) throws(StoreError) {
    try transaction { () throws(StoreError) in
      try setFact("newsapi_refused_under", to: revision)
      try setFact("newsapi_refusal", to: reason)
    }
  }
}
