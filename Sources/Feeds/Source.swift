import FoundationEssentials
import Model
import Surroundings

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

public struct Listing: Sendable {
  public enum Entry: Sendable {
    case story(Story)
    /// To be fetched with `Source.load`, if it is needed.
    case reference(StoryID)

    public var id: StoryID {
      switch self {
      case .story(let story): story.id
      case .reference(let id): id
      }
    }

    public var story: Story? {
      if case .story(let story) = self { story } else { nil }
    }
  }

  /// Nil when there is nothing to compare: the feed is unchanged, or too empty to trust.
  public var entries: [Entry]?
  /// Stories that came and went since the last poll. No limit applies to them.
  public var missed: [Story] = []
  /// Whether nothing can have slipped by, even if no entry was there last time.
  public var isGapless: Bool = false
  /// What the source wants back at the next poll. It is saved only together with the entries.
  public var memo: String?
  /// How long the server says that its reply stays fresh.
  public var freshFor: Duration?
  public var warnings: [String] = []
}

public enum Lookup: Equatable, Sendable {
  case found(Story)
  /// Dead, deleted, or otherwise never to be announced.
  case gone
  /// Null or delayed; worth another try.
  case notYet
  case failed(FeedError)
}
