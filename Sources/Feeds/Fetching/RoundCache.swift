import Model
import Runtime

/// What one round of polls has fetched, so that a story due in two feeds is fetched once.
@EventLoop
final class RoundCache {
  private var fetches: [StoryID: any Sendable] = [:]

  func value<Value: Sendable>(
    for id: StoryID, fetch: @escaping @EventLoop () async throws(FeedError) -> Value
  ) async throws(FeedError) -> Value {
    let task =
      fetches[id] as? Task<Result<Value, FeedError>, Never>
      ?? EventLoop.spawn { await Result(catching: fetch) }
    fetches[id] = task
    return try await task.value.get()
  }
}
