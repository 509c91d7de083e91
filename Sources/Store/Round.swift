import FoundationEssentials

/// One round of polls: the feeds that were due together.
public struct Round: Equatable, Sendable {
  public let id: Int
  public let start: Date
  /// `start`, or the last time that was believed if the clock has jumped.
  public let trustedStart: Date

  /// The id comes from the time, so that it differs from those of earlier processes too.
  public init(start: Date, trusted: Date? = nil, after previous: Round? = nil) {
    self.start = start
    trustedStart = trusted ?? start
    id = max(Int(start.timeIntervalSince1970 * 1_000_000), (previous?.id ?? 0) + 1)
  }
}
