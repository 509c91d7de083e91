import FoundationEssentials

/// When an output has interrupted lately, as far as its limits care.
public struct Interruptions: Equatable, Sendable {
  /// A run of paced popups of which none was opened.
  public struct Neglect: Equatable, Sendable {
    public let popups: Int
    public let last: Date

    public init(popups: Int, last: Date) {
      self.popups = popups
      self.last = last
    }
  }

  /// Those that count against `per_hour`.
  public var hourly: [Date]
  /// Those that count against `per_day`.
  public var daily: [Date]
  public var lastUnmatched: Date?
  public var neglect: Neglect?

  public init(hourly: [Date] = [], daily: [Date] = [], lastUnmatched: Date? = nil, neglect: Neglect? = nil) {
    self.hourly = hourly
    self.daily = daily
    self.lastUnmatched = lastUnmatched
    self.neglect = neglect
  }
}

/// A story that has competed for an output's daily budget.
public struct Rival: Equatable, Sendable {
  public let time: Date
  public let priority: Int

  public init(time: Date, priority: Int) {
    self.time = time
    self.priority = priority
  }
}
