import CGLib
import Surroundings

private final class Job: Sendable {
  let run: @Sendable () -> Void

  init(_ run: @escaping @Sendable () -> Void) {
    self.run = run
  }
}

/// Runs a blocking C call on a thread of its own, which ends with it. GLib's pool would linger, and wake.
func offLoop<Value: Sendable>(_ work: @escaping @Sendable () -> Value) async -> Value {
  await withCheckedContinuation { continuation in
    let job: Job = Job { continuation.resume(returning: work()) }
    g_thread_unref(g_thread_new("blocking", runJob, Unmanaged.passRetained(job).toOpaque()))
  }
}

private func runJob(_ context: UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? {
  context.map { Unmanaged<Job>.fromOpaque($0).takeRetainedValue() }?.run()
  return nil
}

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
