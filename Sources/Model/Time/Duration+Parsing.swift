import Text

extension Duration {
  private static let longest: Duration = .days(36_500)

  private static let words: [String: Duration] = [
    "0": .zero, "hourly": .hours(1), "daily": .days(1), "weekly": .days(7),
  ]

  private static let units: [(names: [String], seconds: Double)] = [
    (["ms", "millisecond", "milliseconds"], 0.001),
    (["s", "sec", "secs", "second", "seconds"], 1),
    (["m", "min", "mins", "minute", "minutes"], 60),
    (["h", "hr", "hrs", "hour", "hours"], 3_600),
    (["d", "day", "days"], 86_400),
    (["w", "wk", "week", "weeks"], 604_800),
    (["y", "yr", "year", "years"], 31_536_000),
  ]

  /// Reads a duration as people type it: "90s", "5 min", "1h30m", "1.5 Hours", "daily".
  public init(parsing text: String) throws(Failure) {
    let typed = text.trimmed.lowercased()
    if let named = Self.words[typed] {
      self = named
      return
    }
    let unreadable = Failure(
      "`\(text.oneLine.shortened(toBytes: 60))` is not a duration; write one like \"90s\", \"5m\", \"1h30m\" or \"2d\""
    )
    var rest: Substring = typed[...]
    var total: Double = 0
    repeat {
      let number: Substring = rest.take { $0.isASCIIDigit || $0 == "." }
      rest = rest.drop(while: \.isWhitespace)
      let name = String(rest.take(while: \.isLetter))
      rest = rest.drop { $0.isWhitespace || $0 == "," }
      guard let count = Double(number) else { throw unreadable }
      if number == typed { throw Failure("`\(number)` has no unit; did you mean \"\(number)m\"?") }
      guard let unit = Self.units.first(where: { $0.names.contains(name) }) else { throw unreadable }
      total += count * unit.seconds
    } while !rest.isEmpty
    guard total <= Self.longest.seconds else {
      throw Failure("that duration is too long; the most is 100 years")
    }
    self = .milliseconds(Int((total * 1_000).rounded()))
  }
}
