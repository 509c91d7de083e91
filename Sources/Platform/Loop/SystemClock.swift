import CGLib
import FoundationEssentials
import Glibc
import Model
import Runtime

@EventLoop
public final class SystemClock: WallClock {
  public init() {}

  public var now: Date { Date() }

  public var uptime: Duration {
    var time = timespec()
    clock_gettime(CLOCK_BOOTTIME, &time)
    return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
  }

  public let zone: LocalZone = LocalZone { unixTime in
    // `localtime_r` alone would not notice that the laptop has moved to another zone.
    tzset()
    var time: Int = unixTime
    var parts = tm()
    return localtime_r(&time, &parts) == nil ? 0 : parts.tm_gmtoff
  }

  /// GLib's own timeouts stand still while the machine sleeps; a CLOCK_BOOTTIME timer does not.
  public func alarm(after delay: Duration, _ action: @escaping @EventLoop () -> Void) -> Registration {
    // Zero would disarm the timer.
    let (seconds, attoseconds): (Int64, Int64) = max(delay, .microseconds(1)).components
    let expiry = timespec(tv_sec: Int(seconds), tv_nsec: Int(attoseconds / 1_000_000_000))
    // With no descriptor to spare, a timer that ignores sleep is better than none.
    return Self.timer(clock: CLOCK_BOOTTIME, flags: 0, expiry: expiry, action)
      ?? .timeout(after: delay, action)
  }

  /// Calls `action` whenever the clock is set, which waking from sleep also does.
  public func watchJumps(_ action: @escaping @EventLoop () -> Void) -> Registration? {
    let flags = Int32(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET)
    return Self.timer(
      clock: CLOCK_REALTIME, flags: flags, expiry: timespec(tv_sec: 1 << 33, tv_nsec: 0), action)
  }

  private static func timer(
    clock: clockid_t, flags: Int32, expiry: timespec, _ action: @escaping @EventLoop () -> Void
  ) -> Registration? {
    let descriptor: Int32 = timerfd_create(clock, Int32(TFD_CLOEXEC | TFD_NONBLOCK))
    guard descriptor >= 0 else { return nil }
    var setting = itimerspec(it_interval: timespec(), it_value: expiry)
    timerfd_settime(descriptor, flags, &setting, nil)
    var source: Registration? = .descriptor(descriptor) { _ in
      var expirations: UInt64 = 0
      if read(descriptor, &expirations, 8) == 8 || errno == ECANCELED { action() }
    }
    return Registration {
      _ = source.take()
      close(descriptor)
    }
  }
}
