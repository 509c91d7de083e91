import CMicrohttpd
import CSystemd
import Glibc
import Text

/// Owns a socket that listens on 127.0.0.1, until a server takes it over.
public final class Listener {
  /// Below the ports that the kernel gives to outgoing connections, and above most servers' own.
  private static let quietPorts: Range<Int> = 20_000..<32_768

  public let port: Int
  /// Whether systemd made it, and keeps it when this process ends.
  public let isInherited: Bool
  private var descriptor: Int32?

  /// Port 0 takes any that is free.
  public init(port wanted: Int) throws(Failure) {
    var port = UInt16(clamping: wanted)
    let descriptor: Int32 = loopback_listener(&port)
    guard descriptor >= 0 else { throw Failure("cannot listen on port \(wanted)", errno: errno) }
    (self.descriptor, self.port, isInherited) = (descriptor, Int(port), false)
  }

  private init(inherited descriptor: Int32, port: Int) {
    (self.descriptor, self.port, isInherited) = (descriptor, port, true)
  }

  deinit { if let descriptor { close(descriptor) } }

  /// The socket that systemd has passed, if it has.
  public static func inherited() throws(Failure) -> Listener? {
    guard sd_listen_fds(1) > 0 else { return nil }
    let port = Int(adopt_listener(SD_LISTEN_FDS_START))
    guard port > 0 else {
      throw Failure("the page listens only on loopback; give its socket unit ListenStream=127.0.0.1:PORT")
    }
    return Listener(inherited: SD_LISTEN_FDS_START, port: port)
  }

  /// A port that is free now, and likely to be at the next boot.
  public static func quietPort() -> Int {
    let candidates: [Int] = (0..<20).map { _ in Int.random(in: quietPorts) }
    return candidates.first { (try? Listener(port: $0)) != nil } ?? quietPorts.lowerBound
  }

  func handOver() -> Int32 { descriptor.take() ?? -1 }
}
