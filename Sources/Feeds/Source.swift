import FoundationEssentials
import Model
import Runtime

/// Turns a service's replies into stories. An instance serves one poll.
@EventLoop
public protocol Source: AnyObject, Sendable {
  /// What the feed lists now, in its own order.
  func list() async throws(FeedError) -> Listing

  /// Fetches a story that the listing names without giving it.
  func load(_ id: StoryID) async -> Lookup
}

extension Source {
  public func load(_ id: StoryID) async -> Lookup { .gone }
}

extension SourceSettings {
  @EventLoop
  public func source(in context: PollContext) -> any Source {
    switch self {
    case .hackerNews(let list): HackerNewsListSource(list: list, context: context)
    case .search(let settings): SearchSource(settings: settings, context: context)
    case .replies(let user): RepliesSource(user: user, context: context)
    case .thread(let settings): ThreadSource(settings: settings, context: context)
    case .newsAPI(let settings): NewsAPISource(settings: settings, context: context)
    case .web(let endpoint): WebFeedSource(endpoint: endpoint, context: context)
    case .json(let endpoint, let mapping): JSONSource(endpoint: endpoint, mapping: mapping, context: context)
    }
  }
}

public enum Lookup: Equatable, Sendable {
  case found(Story)
  /// Dead, deleted, or otherwise never to be announced.
  case gone
  /// Null or delayed; worth another try.
  case notYet
  case failed(FeedError)
}
