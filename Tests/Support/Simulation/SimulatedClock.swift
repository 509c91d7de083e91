import Foundation
import Model
import Runtime

/// Time that passes only when told to.
@EventLoop
public final class SimulatedClock: WallClock {
  /// Monday 2 March 2026, 12:00 UTC.
  public nonisolated static let start = Date(timeIntervalSince1970: 1_772_452_800)

  /// The true time, which a clock that was set wrong does not change.
  public private(set) var trueNow = start
  /// How far off the machine's clock is.
  public var error = Duration.zero
  public let zone = LocalZone.utc
  private var alarms: [Int: (time: Date, action: @EventLoop () -> Void)] = [:]
  private var lastAlarm = 0

  public init() {}

  public var now: Date { trueNow + error }

  public var uptime: Duration { trueNow - Self.start }

  public func alarm(after delay: Duration, _ action: @escaping @EventLoop () -> Void) -> Registration {
    lastAlarm += 1
    let id = lastAlarm
    alarms[id] = (trueNow + delay, action)
    return Registration { [weak self] in _ = self?.alarms.removeValue(forKey: id) }
  }

  /// Fires each alarm at its time, and lets all that it starts finish.
  public func advance(by span: Duration) async {
    let end = trueNow + span
    await EventLoop.settle()
    while let (id, alarm) = alarms.min(by: { ($0.value.time, $0.key) < ($1.value.time, $1.key) }),
      alarm.time <= end
    {
      trueNow = max(trueNow, alarm.time)
      alarms[id] = nil
      alarm.action()
      await EventLoop.settle()
    }
    trueNow = end
  }

  /// The machine sleeps: time passes and nothing runs.
  public func suspend(for span: Duration) {
    trueNow = trueNow + span
  }
}
