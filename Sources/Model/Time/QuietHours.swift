import FoundationEssentials
import Text

/// A stretch of local time, such as "22:00-08:00" or "sat,sun 08:00-11:00". Days name when it starts.
public struct QuietHours: Equatable, Sendable {
  /// As it was written.
  public let text: String
  private let weekdays: Weekdays
  private let start: ClockTime
  private let end: ClockTime

  public init(parsing text: String) throws(Failure) {
    self.text = text.trimmed
    var times = text
    weekdays = try Weekdays(taking: &times)
    if times.isEmpty, !text.trimmed.isEmpty { times = "00:00-24:00" }
    guard let (from, to) = times.cut(at: "-") else {
      throw Failure("quiet hours need a start and an end, like \"22:00-08:00\" or \"sat,sun 08:00-11:00\"")
    }
    start = try ClockTime(parsing: from)
    end = try ClockTime(parsing: to)
  }

  /// When the stretch that holds `now` ends, or nil if `now` is outside it.
  public func end(around now: Date, in zone: LocalZone) -> Date? {
    let today: Int = zone.day(of: now)
    return stretches(startingOn: today - 1...today, in: zone).last { $0.contains(now) }?.upperBound
  }

  public func stretches(startingOn days: ClosedRange<Int>, in zone: LocalZone) -> [Range<Date>] {
    days.filter(weekdays.contains).map { day in
      let opening: Date = zone.date(day: day, time: start)
      return opening..<max(opening, zone.date(day: end <= start ? day + 1 : day, time: end))
    }
  }
}
