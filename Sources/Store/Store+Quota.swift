import FoundationEssentials
import Model

/// The requests that count against each quota, and whether its service has refused the key.
extension Store {
  /// The requests that still count, oldest first.
  public func requests(against quota: Quota, at now: Date) throws(StoreError) -> [Date] {
    try database.rows(
      """
      SELECT at FROM quota_requests
      WHERE quota = \(quota.name) AND at > \(now - quota.limit.window) ORDER BY at
      """
    ) { $0.next() }
  }

  /// Counts a request, unless the quota is used up: then returns when one comes free.
  public func spend(_ quota: Quota, at now: Date) throws(StoreError) -> Date? {
    try transaction { () throws(StoreError) in
      if let free = quota.nextFree(after: try requests(against: quota, at: now), at: now) { return free }
      try database.run("INSERT INTO quota_requests (quota, at) VALUES (\(quota.name), \(now))")
      return nil
    }
  }

  public func reset(of quota: Quota) throws(StoreError) -> Date? { try fact("\(quota.name)_resets_at") }

  public func setReset(of quota: Quota, to time: Date) throws(StoreError) {
    try setFact("\(quota.name)_resets_at", to: time)
  }

  public func refund(_ quota: Quota, at time: Date) throws(StoreError) {
    try database.run(
      """
      DELETE FROM quota_requests
      WHERE rowid = (SELECT max(rowid) FROM quota_requests WHERE quota = \(quota.name) AND at = \(time))
      """)
  }

  public func keyRefusal(for quota: Quota, under revision: Fingerprint) throws(StoreError) -> String? {
    try fact("\(quota.name)_refused_under") == revision ? try fact("\(quota.name)_refusal") : nil
  }

  public func recordKeyRefusal(_ reason: String, for quota: Quota, under revision: Fingerprint)
    throws(StoreError)
  {
    try transaction { () throws(StoreError) in
      try setFact("\(quota.name)_refused_under", to: revision)
      try setFact("\(quota.name)_refusal", to: reason)
    }
  }
}
