import Runtime

extension Task where Failure == Never {
  /// The task's value, or nil if it takes longer than `limit`. The task goes on either way.
  @EventLoop
  func value(within limit: Duration) async -> Success? {
    var timer: Registration?
    defer { withExtendedLifetime(timer) {} }
    return await withCheckedContinuation { continuation in
      var pending: CheckedContinuation<Success?, Never>? = continuation
      timer = .timeout(after: limit) { pending.take()?.resume(returning: nil) }
      EventLoop.spawn {
        let value: Success = await self.value
        pending.take()?.resume(returning: value)
      }
    }
  }
}
