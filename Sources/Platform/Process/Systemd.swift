import CSystemd
import Glibc
import Runtime
import Text

/// What a service tells its manager. Outside systemd it all comes to nothing.
@EventLoop
public final class Systemd {
  private var watchdog: Registration?
  private var status: String?

  public init() {}

  /// Whether this process is a systemd service, and not merely started from a terminal that is one.
  public nonisolated static var isSupervising: Bool {
    Process.environment["NOTIFY_SOCKET"] != nil || Process.environment["SYSTEMD_EXEC_PID"] == String(getpid())
  }

  /// Whether standard error leads to the journal, which reads a priority from each line's start.
  public nonisolated static var isLogging: Bool {
    var stream = stat()
    return fstat(STDERR_FILENO, &stream) == 0
      && Process.environment["JOURNAL_STREAM"] == "\(stream.st_dev):\(stream.st_ino)"
  }

  public func ready(status: String) {
    self.status = status
    sd_notify(0, "READY=1\nSTATUS=\(status.oneLine)")
    var microseconds: UInt64 = 0
    if watchdog == nil, sd_watchdog_enabled(0, &microseconds) > 0 {
      feedWatchdog(every: .microseconds(microseconds / 2))
    }
  }

  public func report(status: String) {
    if status != self.status { sd_notify(0, "STATUS=\(status.oneLine)") }
    self.status = status
  }

  public func reloading() {
    var now = timespec()
    clock_gettime(CLOCK_MONOTONIC, &now)
    sd_notify(0, "RELOADING=1\nMONOTONIC_USEC=\(now.tv_sec * 1_000_000 + now.tv_nsec / 1_000)")
  }

  public func stopping() {
    sd_notify(0, "STOPPING=1")
  }

  private func feedWatchdog(every interval: Duration) {
    sd_notify(0, "WATCHDOG=1")
    watchdog = .timeout(after: interval) { [self] in feedWatchdog(every: interval) }
  }
}
