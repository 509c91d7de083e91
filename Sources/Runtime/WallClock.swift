import FoundationEssentials
import Model

@EventLoop
public protocol WallClock: AnyObject, Sendable {
  var now: Date { get }
  /// Time since the machine started, asleep or not. Setting the clock does not change it.
  var uptime: Duration { get }
  var zone: LocalZone { get }

  /// Calls `action` once after `delay`. Time that the machine spends asleep counts.
  func alarm(after delay: Duration, _ action: @escaping @EventLoop () -> Void) -> Registration
}

extension WallClock {
  public func sleep(for delay: Duration) async {
    var alarm: Registration?
    await withCheckedContinuation { continuation in
      alarm = self.alarm(after: delay) { continuation.resume() }
    }
    withExtendedLifetime(alarm) {}
  }
}
