import FoundationEssentials

/// A time in which a host or an output is not to be asked.
public struct Backoff: Equatable, Sendable {
  /// A server that asks for more is more likely wrong than serious.
  public static let longest: Duration = .days(1)

  public private(set) var until: Date
  /// Whether the server itself named the time, so that nothing on this side is a reason to end it.
  public let isRequested: Bool

  public init(until: Date, isRequested: Bool) {
    self.until = until
    self.isRequested = isRequested
  }

  /// What the state file keeps a host's backoff under. It is a hash, since an address may be secret.
  public static func key(ofHost host: String) -> Fingerprint { Fingerprint("host", host) }

  /// The longer of `delay` and what a server asks for, up to a day.
  public static func honouring(_ retryAfter: Duration?, atLeast delay: Duration = .zero) -> Duration {
    max(delay, min(retryAfter ?? .zero, longest))
  }

  /// Doubles from `first` up to `cap`. `chance`, from 0 to 1, spreads it by a fifth either way.
  public static func delay(after failures: Int, first: Duration, cap: Duration, chance: Double) -> Duration {
    let doublings: Int = min(max(failures - 1, 0), 20)
    return min(first * (1 << doublings), cap) * (0.8 + 0.4 * chance)
  }

  public mutating func shift(by jump: Duration) { until = until + jump }
}
