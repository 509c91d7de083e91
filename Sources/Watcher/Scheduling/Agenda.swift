import FoundationEssentials
import Model
import Runtime

/// The feeds that are waiting for their time, and the one alarm for the first of them.
@EventLoop
final class Agenda {
  /// Each wake-up looks at every feed, so hundreds of retries that fall due one by one have to share them.
  private static let shortestGap: Duration = .milliseconds(500)

  private(set) var dueDates: [String: Date] = [:]
  private let clock: any WallClock
  private var alarm: (due: Date, registration: Registration)?
  /// By the clock's uptime.
  private var lastRing: Duration?

  init(clock: any WallClock) {
    self.clock = clock
  }

  /// For how long the first feed has been due.
  var lateness: Duration { dueDates.values.min().map { clock.now - $0 } ?? .zero }

  /// Nil takes the feed off. The alarm stays as it is.
  func set(_ feed: String, due: Date?) { dueDates[feed] = due }

  func clear() { dueDates = [:] }

  /// Whether the alarm will ring in time for the feed.
  func covers(_ feed: String) -> Bool { alarm.map { $0.due <= dueDates[feed] ?? .distantFuture } ?? false }

  func setAlarm(_ ring: @escaping @EventLoop () -> Void) {
    alarm = dueDates.values.min().map { due in
      let rest: Duration = lastRing.map { $0 + Self.shortestGap - clock.uptime } ?? .zero
      let registration: Registration = clock.alarm(after: max(.zero, rest, due - clock.now)) { [self] in
        (alarm, lastRing) = (nil, clock.uptime)
        ring()
      }
      return (due, registration)
    }
  }

  func cancelAlarm() { alarm = nil }
}
