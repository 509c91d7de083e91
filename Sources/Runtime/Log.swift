/// Where messages about newsbell's own work go.
public struct Log: Sendable {
  /// The values are syslog's priorities.
  public enum Level: Int, Sendable {
    case error = 3
    case warning = 4
    case info = 6
    case debug = 7
  }

  private let write: @EventLoop (Level, String) -> Void

  public init(write: @escaping @EventLoop (Level, String) -> Void) {
    self.write = write
  }

  @EventLoop public func error(_ message: String) { write(.error, message) }
  @EventLoop public func warning(_ message: String) { write(.warning, message) }
  @EventLoop public func info(_ message: String) { write(.info, message) }
  @EventLoop public func debug(_ message: String) { write(.debug, message) }
}
