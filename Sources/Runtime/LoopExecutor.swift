import CGLib
import Synchronization

/// Queues jobs and runs them from one idle source.
final class LoopExecutor: SerialExecutor, TaskExecutor {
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
    let job = UnownedJob(job)
    let needsSource = queue.withLock { queue in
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
