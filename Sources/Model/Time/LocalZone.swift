import FoundationEssentials

/// The user's time zone. FoundationEssentials' own `TimeZone` knows nothing but GMT.
public struct LocalZone: Sendable {
  public static let utc: LocalZone = LocalZone { _ in 0 }

  private let offset: @Sendable (_ unixTime: Int) -> Int

  /// `offset` gives the seconds east of Greenwich at an instant.
  public init(offset: @escaping @Sendable (_ unixTime: Int) -> Int) {
    self.offset = offset
  }

  /// The local day, counted from 1 January 1970.
  public func day(of date: Date) -> Int { wallSeconds(at: date.unixTime) / 86_400 }

  /// When the local clock first shows `time` on `day`. A time that summer time skips comes an hour later.
  public func date(day: Int, time: ClockTime) -> Date {
    let wall: Int = day * 86_400 + time.minutes * 60
    let byEarlierOffset: Int = wall - offset(wall - 86_400)
    let byLaterOffset: Int = wall - offset(wall + 86_400)
    let instant: Int =
      [byEarlierOffset, byLaterOffset].first { wallSeconds(at: $0) == wall } ?? byEarlierOffset
    return Date(timeIntervalSince1970: Double(instant))
  }

  /// "2026-03-01 08:30".
  public func stamp(_ date: Date) -> String {
    let wall = Date(timeIntervalSince1970: Double(wallSeconds(at: date.unixTime)))
    return String(wall.formatted(.iso8601).prefix(16).map { $0 == "T" ? " " : $0 })
  }

  /// "08:30" on the day of `now`, and the whole stamp on any other.
  public func stamp(_ date: Date, seenFrom now: Date) -> String {
    day(of: date) == day(of: now) ? String(stamp(date).suffix(5)) : stamp(date)
  }

  private func wallSeconds(at unixTime: Int) -> Int { unixTime + offset(unixTime) }
}
