import FoundationEssentials
import Text

/// A stretch of local time, such as "22:00-08:00" or "sat,sun 08:00-11:00". Days name when it starts.
public struct QuietHours: Equatable, Sendable {
  private static let dayNames: [String] = [
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
  ]
  private static let dayGroups: [String: ClosedRange<Int>] = [
    "weekdays": 0...4, "weekend": 5...6, "weekends": 5...6, "daily": 0...6,
  ]

  /// Monday is 0.
  private let weekdays: Set<Int>
  private let start: ClockTime
  private let end: ClockTime

  public init(parsing text: String) throws(Failure) {
    var rest: Substring = text.lowercased().replacing(" to ", with: "-").replacing("noon", with: "12pm")
      .replacing("midnight", with: "12am").map { "–—−".contains($0) ? "-" : $0 }.reduce(into: "") {
        $0.append($1)
      }
    let days = rest.take { !$0.isASCIIDigit }.trimmed
    weekdays = days.isEmpty ? Set(0...6) : try Self.weekdays(in: days)
    if rest.isEmpty, !days.isEmpty { rest = "00:00-24:00" }
    guard let (from, to) = rest.cut(at: "-") else {
      throw Failure("quiet hours need a start and an end, like \"22:00-08:00\" or \"sat,sun 08:00-11:00\"")
    }
    start = try ClockTime(parsing: from)
    end = try ClockTime(parsing: to)
  }

  /// When the stretch that holds `now` ends, or nil if `now` is outside it.
  public func end(around now: Date, in zone: LocalZone) -> Date? {
    let today: Int = zone.day(of: now)
    // 1 January 1970 was a Thursday.
    for day in [today, today - 1] where weekdays.contains((day + 3) % 7) {
      let closing: Date = zone.date(day: end <= start ? day + 1 : day, time: end)
      if zone.date(day: day, time: start) <= now, now < closing { return closing }
    }
    return nil
  }

  private static func weekdays(in text: String) throws(Failure) -> Set<Int> {
    var days: Set<Int> = []
    let ranges = text.split(separator: "-").map(\.trimmed).joined(separator: "-")
    for part in ranges.split(whereSeparator: { $0 == "," || $0.isWhitespace }).map(String.init) {
      if let group = dayGroups[part] {
        days.formUnion(group)
      } else {
        let (from, to): (String, String) = part.cut(at: "-") ?? (part, part)
        let first: Int = try weekday(named: from)
        days.formUnion((0...(try weekday(named: to) - first + 7) % 7).map { (first + $0) % 7 })
      }
    }
    guard !days.isEmpty else {
      throw Failure("`\(text)` names no day; use mon, tue, wed, thu, fri, sat or sun")
    }
    return days
  }

  private static func weekday(named name: String) throws(Failure) -> Int {
    guard name.count >= 2, let index = dayNames.firstIndex(where: { $0.hasPrefix(name) }) else {
      throw Failure(
        "`\(name)` is not a day; \(name.suggestion(among: dayNames.map { String($0.prefix(3)) }))")
    }
    return index
  }
}
