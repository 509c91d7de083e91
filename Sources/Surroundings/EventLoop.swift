import CGLib
import Synchronization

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

/// Queues jobs and runs them from one idle source.
private final class LoopExecutor: SerialExecutor, TaskExecutor {
  private struct Queue {
    var jobs: [UnownedJob] = []
    var next: Int = 0
    var isScheduled: Bool = false
  }

  /// Jobs to run before sockets, timers and signals get their turn.
  private static let batch: Int = 64

  private let queue: Mutex<Queue> = Mutex(Queue())

  var hasJobs: Bool { queue.withLock { $0.next < $0.jobs.count } }

  func enqueue(_ job: consuming ExecutorJob) {
    let job: UnownedJob = UnownedJob(job)
    let needsSource: Bool = queue.withLock { queue in
      queue.jobs.append(job)
      defer { queue.isScheduled = true }
      return !queue.isScheduled
    }
    guard needsSource else { return }
    let drain: GSourceFunc = { context in
      context.map { Unmanaged<LoopExecutor>.fromOpaque($0).takeUnretainedValue().runBatch() } == true ? 1 : 0
    }
    g_idle_add_full(G_PRIORITY_DEFAULT, drain, Unmanaged.passUnretained(self).toOpaque(), nil)
  }

  func asUnownedSerialExecutor() -> UnownedSerialExecutor { UnownedSerialExecutor(ordinary: self) }

  func checkIsolated() {
    precondition(g_main_context_is_owner(nil) != 0, "not on the event loop's thread")
  }

  /// Returns whether jobs may remain.
  private func runBatch() -> Bool {
    for _ in 0..<Self.batch {
      guard let job = nextJob() else { return false }
      job.runSynchronously(isolatedTo: asUnownedSerialExecutor(), taskExecutor: asUnownedTaskExecutor())
    }
    return true
  }

  private func nextJob() -> UnownedJob? {
    queue.withLock { queue in
      guard queue.next < queue.jobs.count else {
        queue = Queue()
        return nil
      }
      if queue.next > 1_024, queue.next > queue.jobs.count / 2 {
        queue.jobs.removeFirst(queue.next)
        queue.next = 0
      }
      queue.next += 1
      return queue.jobs[queue.next - 1]
    }
  }
}
