import CGLib
import Glibc
import Runtime

extension Registration {
  /// Fires when the kernel's routes change, as on joining a network. GIO's own monitor would load its modules,
  /// with their threads and memory.
  public static func routeChanges(_ action: @escaping @EventLoop () -> Void) -> Registration? {
    let descriptor: Int32 = route_socket()
    guard descriptor >= 0 else { return nil }
    var settling: Registration?
    var source: Registration? = .descriptor(descriptor) { _ in
      var byte: UInt8 = 0
      while recv(descriptor, &byte, 1, 0) > 0 {}
      // One change of network is many messages.
      settling =
        settling
        ?? .timeout(after: .milliseconds(300)) {
          settling = nil
          action()
        }
    }
    return Registration {
      _ = (source.take(), settling.take())
      close(descriptor)
    }
  }
}
