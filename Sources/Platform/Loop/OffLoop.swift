import CGLib

private final class Job: Sendable {
  let run: @Sendable () -> Void

  init(_ run: @escaping @Sendable () -> Void) {
    self.run = run
  }
}

/// Runs a blocking C call on a thread of its own, which ends with it. GLib's pool would linger, and wake.
func offLoop<Value: Sendable>(_ work: @escaping @Sendable () -> Value) async -> Value {
  await withCheckedContinuation { continuation in
    let job = Job { continuation.resume(returning: work()) }
    g_thread_unref(g_thread_new("blocking", runJob, Unmanaged.passRetained(job).toOpaque()))
  }
}

private func runJob(_ context: UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? {
  context.map { Unmanaged<Job>.fromOpaque($0).takeRetainedValue() }?.run()
  return nil
}
