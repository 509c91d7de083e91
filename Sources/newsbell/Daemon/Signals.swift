import Glibc
import Platform
import Runtime

/// The signals that steer `run`. They are caught from the moment that this exists.
@EventLoop
final class Signals {
  var onHangUp: @EventLoop () -> Void = {}
  var onTermination: @EventLoop () -> Void = {}

  private var registrations: [Registration] = []

  init() {
    registrations =
      [SIGTERM, SIGINT].map { .signal($0) { [self] in onTermination() } } + [
        .signal(SIGHUP) { [self] in onHangUp() }
      ]
  }

  /// Returns at the next SIGTERM or SIGINT.
  func termination() async {
    await withCheckedContinuation { continuation in
      onTermination = { [self] in
        onTermination = {}
        continuation.resume()
      }
    }
  }
}
