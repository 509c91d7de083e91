import FoundationEssentials
import Text

/// When a feed is polled.
public enum Schedule: Equatable, Sendable, CustomStringConvertible {
  case every(Duration)
  case at([ClockTime])
  /// At each event of a stream, and at this interval in case one is missed.
  case live(fallback: Duration)

  public func next(after lastPoll: Date, in zone: LocalZone) -> Date {
    switch self {
    case .every(let interval), .live(let interval): return lastPoll + interval
    case .at(let times):
      let today: Int = zone.day(of: lastPoll)
      let coming: [Date] = (today...today + 1).flatMap { day in times.map { zone.date(day: day, time: $0) } }
      return coming.filter { $0 > lastPoll }.min() ?? lastPoll + .days(1)
    }
  }

  /// The average time between polls.
  public var interval: Duration {
    switch self {
    case .every(let interval), .live(let interval): interval
    case .at(let times): .days(1) / max(1, times.count)
    }
  }

  public var pollsPerDay: Double { .days(1) / interval }

  public var isLive: Bool {
    if case .live = self { true } else { false }
  }

  public var description: String {
    switch self {
    case .every(let interval): "every \(interval.compact)"
    case .at(let times): "at \(times.map(\.description).listed())"
    case .live: "live"
    }
  }
}
