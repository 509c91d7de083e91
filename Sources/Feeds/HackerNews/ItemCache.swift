import Runtime

/// The items of one round of polls, so that a story due in two feeds is fetched once.
@EventLoop
final class ItemCache {
  private var fetches: [Int: Task<Result<HackerNewsItem?, FeedError>, Never>] = [:]

  func item(
    _ number: Int, fetch: @escaping @EventLoop () async throws(FeedError) -> HackerNewsItem?
  ) async throws(FeedError) -> HackerNewsItem? {
    let task: Task<Result<HackerNewsItem?, FeedError>, Never> =
      fetches[number] ?? EventLoop.spawn { await Result(catching: fetch) }
    fetches[number] = task
    return try await task.value.get()
  }
}
