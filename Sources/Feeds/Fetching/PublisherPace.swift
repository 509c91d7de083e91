import FoundationEssentials
import Model
import Text

/// How often an RSS channel asks to be read.
struct PublisherPace: Codable, Equatable {
  private static let dayNames: [String] = [
    "thursday", "friday", "saturday", "sunday", "monday", "tuesday", "wednesday",
  ]

  private var minutes: Int?
  /// In GMT.
  private var skippedHours: Set<Int> = []
  /// Days since 1970, modulo 7.
  private var skippedDays: Set<Int> = []

  mutating func read(_ text: String, of element: String) {
    let value: String = text.shortened(toBytes: 40).trimmed.lowercased()
    if element == "ttl" { minutes = UInt16(value).map(Int.init) }
    if element == "hour", let hour = UInt8(value) { skippedHours.insert(Int(hour) % 24) }
    if element == "day", let day = Self.dayNames.firstIndex(of: value) { skippedDays.insert(day) }
  }

  /// How long to wait after a poll at `now`, if that is longer than `interval`.
  func wait(at now: Date, inPlaceOf interval: Duration) -> Duration? {
    var next: Int = (now + max(interval, .minutes(minutes ?? 0))).unixTime
    for _ in 0..<24 where skippedHours.contains(next / 3_600 % 24) || skippedDays.contains(next / 86_400 % 7)
    {
      next += 3_600 - next % 3_600
    }
    let wait: Duration = .seconds(next - now.unixTime)
    return wait > interval ? wait : nil
  }
}
