import App
import Config
import Feeds
import Judging
import Model
import Rules
import Runtime
import Store
import Text

extension Option {
  static let limit: Option = Option(name: "limit", value: "N", summary: "show at most this many stories")
  fileprivate static let match: Option = Option(
    name: "match", value: "QUERY", summary: "show only the stories that match")
}

extension Command {
  static let list: Command = Command(
    name: "list", operands: Operands(synopsis: "FEED|URL", count: 1...1, completion: .names("feeds")),
    options: [.limit, .match],
    summary: "show a feed's stories now",
    details:
      "Shows the first 30 stories of a configured feed, or of the web feed at an address, in the feed's order. It marks nothing as seen.",
    examples: ["list top", "list new --match 'type:show'", "list https://www.swift.org/atom.xml --limit 5"]
  ) { context in
    let limit: Int = try context.arguments.count(.limit) ?? 30
    let configuration: Configuration = try context.configFile.load()
    let filter: RuleBook? = try context.arguments[.match].map {
      RuleBook([try Rule(when: $0, topics: configuration.catalog)])
    }
    let feed: FeedSettings = try configuration.feed(namedOrAt: context.arguments.operands[0])
    let mayHaveMoved = feed.source.endpoint != nil && configuration.feed(named: feed.name) != nil
    let move: Move? = mayHaveMoved ? try context.store().feedRecords()[feed.name]?.move(of: feed) : nil
    let lister = Lister(feed: feed, move: move, filter: filter, context: context)
    let (stories, isComplete): ([RuleMatcher], Bool) = try await lister.stories(
      limit: limit, under: configuration)

    if context.wantsJSON {
      let ranker = Ranker(store: try context.store(), configuration: configuration)
      for matcher in stories {
        context.console.print(JSON.encode(try ranker.announcement(of: matcher, from: feed.name)))
      }
    } else if stories.isEmpty {
      context.console.remark(filter == nil ? "The feed lists no stories." : "No story matches.")
    } else {
      let rows: [TextTable.Row] = stories.map { matcher in
        let title: StyledText = StoryTable.title(
          of: matcher.story, matcher: matcher, matching: filter?.entries ?? [])
        return StoryTable.row(
          matcher.story, title: title, extra: [matcher.story.author], now: context.clock.now)
      }
      context.console.print(TextTable(columns: StoryTable.columns(extra: ["BY"]), rows: rows))
    }
    return isComplete ? .success : .failure
  }
}

extension Configuration {
  fileprivate func feed(namedOrAt text: String) throws(UsageError) -> FeedSettings {
    if let feed = feed(named: text) ?? feed(named: text.lowercased()) { return feed }
    guard let address = Template(typedAddress: text) else {
      throw UsageError(
        "`\(text)` is neither a feed nor an http or https address; \(text.suggestion(among: allFeeds.map(\.name)))"
      )
    }
    return FeedSettings(
      name: Link(address.text)?.site ?? "feed", source: WebFeedSource(Endpoint(url: address)))
  }
}

extension FeedRecord {
  /// Nil unless it was this very address that moved.
  func move(of feed: FeedSettings) -> Move? { baseline == feed.scope ? move : nil }
}
