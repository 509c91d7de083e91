import CGLib

/// GLib's main loop as an actor: all of newsbell's work happens on its one thread.
///
/// Start tasks with `spawn` and wait with a `WallClock`. Swift's own sleep, a bare `Task` or the main
/// actor would start libdispatch's thread pool, which then wakes every second for good.
@globalActor
public actor EventLoop {
  public static let shared: EventLoop = EventLoop()
  private static let executor: LoopExecutor = LoopExecutor()

  public nonisolated var unownedExecutor: UnownedSerialExecutor { Self.executor.asUnownedSerialExecutor() }

  /// Gives the calling thread to the loop for the rest of the process.
  public static func run() -> Never {
    g_main_context_acquire(nil)
    while true { g_main_context_iteration(nil, 1) }
  }

  @discardableResult
  public static func spawn<Value: Sendable>(
    _ operation: @escaping @EventLoop () async -> Value
  ) -> Task<Value, Never> {
    Task(executorPreference: executor, operation: operation)
  }

  /// Enters the actor from a C callback that the loop made.
  public static func assumeIsolated<Value>(_ body: @EventLoop () -> Value) -> Value {
    executor.checkIsolated()
    // The standard library offers this step for the main actor only, and takes it the same way.
    return withoutActuallyEscaping(body) { unsafeBitCast($0, to: (() -> Value).self)() }
  }

  /// Returns once no other task is ready to run.
  @EventLoop
  public static func settle() async {
    repeat {
      await withCheckedContinuation { continuation in spawn { continuation.resume() } }
    } while executor.hasJobs
  }
}
