/// Keeps a timer, watch or subscription going until it is released.
@EventLoop
public final class Registration {
  private let cancel: @EventLoop () -> Void

  public init(cancel: @escaping @EventLoop () -> Void) {
    self.cancel = cancel
  }

  deinit { EventLoop.assumeIsolated(cancel) }
}
