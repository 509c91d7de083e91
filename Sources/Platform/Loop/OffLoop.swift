import CGLib
import Surroundings

private final class Job {
  let run: () -> Void

  init(_ run: @escaping () -> Void) {
    self.run = run
  }
}

/// Runs a blocking C call on a thread of its own, which ends with it. GLib's pool would linger, and wake.
@EventLoop
func offLoop<Value>(_ work: @escaping () -> Value) async -> Value {
  var result: Value?
  await withCheckedContinuation { continuation in
    let job: Job = Job {
      result = work()
      continuation.resume()
    }
    let start: GThreadFunc = { context in
      context.map { Unmanaged<Job>.fromOpaque($0).takeRetainedValue() }?.run()
      return nil
    }
    g_thread_unref(g_thread_new("blocking", start, Unmanaged.passRetained(job).toOpaque()))
  }
  guard let result else { preconditionFailure("the thread sets the result before it resumes") }
  return result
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
