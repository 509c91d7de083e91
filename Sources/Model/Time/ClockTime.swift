import Text

/// A time of day on the local clock.
public struct ClockTime: Hashable, Comparable, Sendable, CustomStringConvertible {
  public let minutes: Int

  public init(hour: Int, minute: Int) {
    minutes = (hour * 60 + minute) % 1_440
  }

  /// Reads "8:00", "08:00", "8am" or "8:30 PM".
  public init(parsing text: String) throws(Failure) {
    let typed: String = text.lowercased().filter { !$0.isWhitespace }
    var rest: Substring = (["noon": "12pm", "midnight": "12am"][typed] ?? typed)[...]
    let numbers: [Substring] = rest.take { !$0.isLetter }
      .split(omittingEmptySubsequences: false) { $0 == ":" || $0 == "." }
    let half: String = rest.filter { $0 != "." }
    let unreadable = Failure(
      "`\(text.oneLine.shortened(toBytes: 60))` is not a time of day; write one like \"08:00\" or \"8:30pm\"")

    guard numbers.allSatisfy({ $0.allSatisfy(\.isASCIIDigit) }),
      let hour = numbers.first.flatMap({ Int($0) }),
      numbers.count < 3 || numbers.dropFirst(2) == ["00"],
      let minute = numbers.count == 1 ? 0 : numbers[1].count == 2 ? Int(numbers[1]) : nil, minute < 60
    else { throw unreadable }
    switch half {
    case "" where numbers.count > 1 && (hour < 24 || hour == 24 && minute == 0):
      self.init(hour: hour, minute: minute)
    case "am" where (1...12).contains(hour): self.init(hour: hour % 12, minute: minute)
    case "pm" where (1...12).contains(hour): self.init(hour: hour % 12 + 12, minute: minute)
    default: throw unreadable
    }
  }

  public static func < (first: ClockTime, second: ClockTime) -> Bool { first.minutes < second.minutes }

  public var description: String {
    "\(String(minutes / 60).padded(toDigits: 2)):\(String(minutes % 60).padded(toDigits: 2))"
  }
}
