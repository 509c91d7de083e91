import FoundationEssentials

/// One round of polls: the feeds that were due together.
public struct Round: Equatable, Sendable {
  public let id: Int
  public let start: Date

  /// The id comes from the time, so that it differs from those of earlier processes too.
  public init(start: Date, after previous: Round? = nil) {
    self.start = start
    id = max(Int(start.timeIntervalSince1970 * 1_000_000), (previous?.id ?? 0) + 1)
  }
}
