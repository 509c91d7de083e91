import Config
import Feeds
import Model
import Rules
import Store
import Text

/// The ways to narrow the inbox by a click: folders, sources, topics and rules. It is made once for each config, which
/// may have thousands of feeds.
public struct Filters: Sendable {
  public struct Filter: Sendable {
    /// What stands for it in an address, such as "folder:work".
    public let key: String
    public let label: String
    public let unread: Int
  }

  /// The lists of Hacker News are one source to the reader.
  private static let (hackerNewsKey, hackerNewsLabel): (String, String) = ("source:hn", "Hacker News")
  /// Of each kind. The Feeds view leads to every feed.
  private static let most: Int = 20

  /// The feeds that list the best stories of the moment.
  public let rankedFeeds: [FeedSettings]
  /// The enabled ones first.
  public let feedNames: [String]
  private let hackerNews: Set<String>
  private let foldersByFeed: [String: [String]]
  private let causes: [Cause]

  public init(_ configuration: Configuration) {
    rankedFeeds = configuration.feeds.filter(\.source.traits.isRanked)
    feedNames = (configuration.feeds + configuration.allFeeds).map(\.name).uniqued
    hackerNews = Set(configuration.allFeeds.filter { $0.source.traits.interest == .firehose }.map(\.name))
    foldersByFeed = configuration.allFeeds.reduce(into: [:]) {
      if !$1.tags.isEmpty { $0[$1.name] = $1.tags.uniqued }
    }
    let rules: [Rule] = configuration.rules.wantRules.map(\.rule) + configuration.briefings.map(\.rule)
    causes =
      (rules.flatMap(\.query.topics).map { Cause(.topic, $0.name) }
      + configuration.keywords.map { Cause(.keyword, $0) }
      + rules.filter { !$0.isList }.map(\.cause)).uniqued(by: \.normalised)
  }

  public static func key(ofFeed name: String) -> String { "feed:" + name }

  /// Nil for a key that stands for nothing.
  public func facet(for key: String) -> Facet? {
    guard let (kind, name) = key.cut(at: ":") else { return nil }
    return switch kind {
    case "source": key == Self.hackerNewsKey ? .feeds(Array(hackerNews)) : nil
    case "feed": .feeds([name])
    case "folder": .feeds(foldersByFeed.filter { $0.value.contains(name) }.map(\.key))
    default: Cause.Kind(rawValue: kind).map { .cause(Cause($0, name)) }
    }
  }

  public func label(for key: String, in store: Store) throws(StoreError) -> String {
    guard key != Self.hackerNewsKey else { return Self.hackerNewsLabel }
    let (kind, name): (String, String) = key.cut(at: ":") ?? ("", key)
    return kind == "feed" ? try store.titles(ofFeeds: [name])[name] ?? name : name
  }

  /// Those with unread stories, under their headings, the fullest first.
  public func groups(in store: Store) throws(StoreError) -> [(heading: String, filters: [Filter])] {
    let feeds: [FeedTally] = try store.unreadByFeed()
    var folders: [String: Int] = [:]
    for feed in feeds {
      for folder in foldersByFeed[feed.name] ?? [] { folders[folder, default: 0] += feed.unread }
    }
    let ofLists: Int = feeds.filter { hackerNews.contains($0.name) }.reduce(0) { $0 + $1.unread }
    let others: [FeedTally] = feeds.filter { !hackerNews.contains($0.name) }.sorted { $0.unread > $1.unread }
    let sources: [Filter] =
      [Filter(key: Self.hackerNewsKey, label: Self.hackerNewsLabel, unread: ofLists)]
      + others.prefix(Self.most).map {
        Filter(key: Self.key(ofFeed: $0.name), label: $0.title ?? $0.name, unread: $0.unread)
      }
    let matched: [Filter] = try store.unread(for: causes).map {
      Filter(key: "\($0.cause.kind.rawValue):\($0.cause.name)", label: $0.cause.name, unread: $0.unread)
    }
    let groups: KeyValuePairs<String, [Filter]> = [
      "Folders": folders.map { Filter(key: "folder:" + $0.key, label: $0.key, unread: $0.value) },
      "Feeds": sources,
      "Topics": matched.filter { $0.key.hasPrefix("topic:") },
      "Rules": matched.filter { !$0.key.hasPrefix("topic:") },
    ]
    return groups.compactMap { heading, all in
      let fullest: [Filter] = all.filter { $0.unread > 0 }.sorted {
        ($1.unread, $0.label) < ($0.unread, $1.label)
      }
      return fullest.isEmpty ? nil : (heading, Array(fullest.prefix(Self.most)))
    }
  }
}
