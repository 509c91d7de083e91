import FoundationEssentials
import Model

extension Store {
  /// Those in force. One that seems longer than any can be is from a clock that was ahead.
  public func backoffs(at now: Date) throws(StoreError) -> [Fingerprint: Backoff] {
    let backoffs: [(Fingerprint, Backoff)] = try database.rows(
      "SELECT server, until, is_requested FROM backoffs WHERE until > \(now) AND until <= \(now + Backoff.longest)"
    ) { ($0.next(), Backoff(until: $0.next(), isRequested: $0.next())) }
    return Dictionary(backoffs) { first, _ in first }
  }

  public func save(_ backoff: Backoff, of server: Fingerprint) throws(StoreError) {
    try database.run(
      """
      INSERT OR REPLACE INTO backoffs (server, until, is_requested)
      VALUES (\(server), \(backoff.until), \(backoff.isRequested))
      """)
  }
}
