import FoundationEssentials
import Model
import Runtime

extension PollContext {
  /// The feed that lists every story of Hacker News.
  public nonisolated static let recentStoriesFeed: String = HackerNewsList.new.rawValue

  /// A story with its present points. Nil unless it is one of Hacker News, whose API alone can be asked for one.
  public func presentStory(_ id: StoryID) async -> Lookup? {
    id.hackerNewsNumber == nil ? nil : await HackerNewsList.top.load(id, in: self)
  }

  /// All the stories of the last days on Hacker News, oldest first, with their present scores.
  public func recentStories(days: Int) async throws(FeedError) -> [Story] {
    try await SearchAPI(context: self)
      .newest([("tags", "story")], after: (now - .days(days)).unixTime, pageSize: 1_000) { _ in true }
      .reversed()
  }
}
