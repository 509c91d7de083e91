import Runtime

/// A closure that a C callback can find through its context pointer.
final class Callback<Input> {
  private let body: @EventLoop (Input) -> Void

  private init(_ body: @escaping @EventLoop (Input) -> Void) {
    self.body = body
  }

  /// The pointer holds the closure until it is given to `releaseCallback`.
  static func retained(_ body: @escaping @EventLoop (Input) -> Void) -> UnsafeMutableRawPointer {
    Unmanaged.passRetained(Callback(body)).toOpaque()
  }

  /// For use on the loop's thread.
  static func call(_ context: UnsafeMutableRawPointer?, with input: Input) {
    guard let context else { return }
    let body: @EventLoop (Input) -> Void = Unmanaged<Callback>.fromOpaque(context).takeUnretainedValue().body
    nonisolated(unsafe) let input: Input = input
    EventLoop.assumeIsolated { body(input) }
  }
}

func releaseCallback(_ context: UnsafeMutableRawPointer?) {
  context.map { Unmanaged<AnyObject>.fromOpaque($0).release() }
}
