import Model
import Runtime
import Text

/// The Firebase API of Hacker News.
@EventLoop
struct HackerNewsAPI {
  let context: PollContext

  func request(for list: HackerNewsList) throws(FeedError) -> HTTPRequest {
    try context.request(HackerNews.api, "\(list == .jobs ? "job" : list.rawValue)stories.json")
  }

  func ids(in list: HackerNewsList) async throws(FeedError) -> [Int] {
    let reply: JSONNode = try await context.json(request(for: list))
    guard let ids = reply.integers, !ids.isEmpty || reply.array?.count == 0 else {
      throw FeedError(unreadable: "it is not a list of story ids")
    }
    guard ids.count <= Listing.entryLimit else {
      throw FeedError(unreadable: "it passes the limit of \(Listing.entryLimit.grouped) ids")
    }
    return ids
  }

  /// Nil for an item that is null, as real ones are at times.
  func item(_ number: Int) async throws(FeedError) -> HackerNewsItem? {
    try await context.fetched.value(for: .hackerNews(number)) { () throws(FeedError) -> HackerNewsItem? in
      let reply: JSONNode = try await context.json(
        context.request(HackerNews.api, "item/\(number).json"))
      if reply.isNull { return nil }
      guard let item = reply.object.flatMap(HackerNewsItem.init), item.id == number else {
        throw FeedError(unreadable: "it is not item \(number)")
      }
      return item
    }
  }

  /// Fails if any of them fails to load.
  func items(_ numbers: [Int]) async throws(FeedError) -> [HackerNewsItem?] {
    let results: [Result<HackerNewsItem?, FeedError>] = await numbers.concurrentMap(width: 6) { number in
      await Result { () async throws(FeedError) in try await item(number) }
    }
    return try results.map { result throws(FeedError) in try result.get() }
  }

  /// Fetches the item behind `id` and hands it to `convert`.
  func lookup(_ id: StoryID, _ convert: (HackerNewsItem) async throws(FeedError) -> Lookup) async -> Lookup {
    guard let number = id.hackerNewsNumber else { return .gone }
    do {
      guard let item = try await item(number) else { return .notYet }
      return try await convert(item)
    } catch {
      return .failed(error)
    }
  }

  /// A user's posts and comments, newest first.
  func submissions(of user: String) async throws(FeedError) -> [Int] {
    let reply: JSONNode = try await context.json(
      context.request(HackerNews.api, "user/\(user.percentEncoded).json"))
    guard let profile = reply.object else {
      throw FeedError(
        "Hacker News has no user `\(user)` with public activity; check the name and its letter case")
    }
    return Set(profile["submitted"]?.integers ?? []).sorted(by: >)
  }
}
