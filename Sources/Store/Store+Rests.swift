import FoundationEssentials
import Model

/// A time in which a host or an output is not to be asked.
public struct Rest: Equatable, Sendable {
  /// A server that asks for more is more likely wrong than serious.
  public static let longest: Duration = .days(1)

  public private(set) var until: Date
  /// Whether the server itself named the time, so that nothing on this side is a reason to end it.
  public let isRequested: Bool

  public init(until: Date, isRequested: Bool) {
    self.until = until
    self.isRequested = isRequested
  }

  public mutating func shift(by jump: Duration) { until = until + jump }
}

extension Store {
  /// Those in force. One that seems longer than any can be is from a clock that was ahead.
  public func rests(at now: Date) throws(StoreError) -> [Fingerprint: Rest] {
    let rests: [(Fingerprint, Rest)] = try database.rows(
      "SELECT server, until, is_requested FROM rests WHERE until > \(now) AND until <= \(now + Rest.longest)"
    ) { ($0.next(), Rest(until: $0.next(), isRequested: $0.next())) }
    return Dictionary(rests) { first, _ in first }
  }

  public func setRest(_ rest: Rest?, of server: Fingerprint) throws(StoreError) {
    guard let rest else { return try database.run("DELETE FROM rests WHERE server = \(server)") }
    try database.run(
      "INSERT OR REPLACE INTO rests (server, until, is_requested) VALUES (\(server), \(rest.until), \(rest.isRequested))"
    )
  }
}
