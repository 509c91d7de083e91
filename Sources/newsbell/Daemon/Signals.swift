import Glibc
import Platform
import Runtime

/// The signals that steer a command which stays. They are caught from the moment that this exists.
@EventLoop
final class Signals {
  var onHangUp: @EventLoop () -> Void = {}

  private let ended: Latch = Latch()
  private var registrations: [Registration] = []

  init() {
    registrations = [
      .signal(SIGTERM, terminate), .signal(SIGINT, terminate), .signal(SIGHUP) { [self] in onHangUp() },
    ]
  }

  /// Does what SIGTERM and SIGINT do.
  func terminate() { ended.open() }

  /// Returns once one of those has come, however early that was.
  func termination() async { await ended.wait() }
}
