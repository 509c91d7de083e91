import FoundationEssentials
import Model

/// How far the clock is believed. After the clock jumps by more than 36 hours, nothing is deleted until two polls a
/// day apart confirm the new date.
public struct ClockTrust: Equatable, Sendable {
  /// More than a night's sleep, or the gap between daily runs.
  private static let longestStep: Duration = .hours(36)
  private static let probation: Duration = .days(1)
  /// Times are kept only this finely, so that they seldom need saving.
  static let grain: Duration = .hours(1)

  public private(set) var trusted: Date
  /// What the clock has shown since it jumped.
  public private(set) var doubted: ClosedRange<Date>?

  public init(trusted: Date, doubted: ClosedRange<Date>? = nil) {
    self.trusted = trusted
    self.doubted = doubted
  }

  /// The time that things may be forgotten by.
  public func safeTime(at now: Date) -> Date { doubted == nil ? now : min(now, trusted) }

  /// Returns the times of a jump that has now proved false.
  public mutating func observe(_ now: Date) -> ClosedRange<Date>? {
    func distance(_ date: Date) -> Duration { max(now - date, date - now) }
    if let jump = doubted, now >= jump.lowerBound - Self.grain, distance(jump.upperBound) < distance(trusted)
    {
      guard now - jump.lowerBound >= Self.probation else {
        if now - jump.upperBound >= Self.grain { doubted = jump.lowerBound...now }
        return nil
      }
      trusted = jump.upperBound
      doubted = nil
    }
    let disproved: ClosedRange<Date>? = doubted.take()
    if distance(trusted) > Self.longestStep {
      doubted = now...now
    } else if distance(trusted) >= Self.grain {
      trusted = now
    }
    return disproved
  }
}
