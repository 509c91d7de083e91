import Config
import Feeds
import Model
import Rules
import Surroundings
import Text

extension Option {
  static let limit: Option = Option(name: "limit", value: "N", summary: "show at most this many stories")
  fileprivate static let match: Option = Option(
    name: "match", value: "QUERY", summary: "show only the stories that match")
}

extension Command {
  static let list: Command = Command(
    name: "list", operands: Operands(synopsis: "FEED|URL", count: 1...1, completion: .feeds),
    options: [.limit, .match],
    summary: "show a feed's stories now",
    details:
      "Shows the first 30 stories of a configured feed, or of the web feed at an address, in the feed's order. It marks nothing as seen.",
    examples: ["list top", "list new --match 'type:show'", "list https://www.swift.org/atom.xml --limit 5"]
  ) { context in
    let filter: RuleBook? = try context.arguments[.match].map { RuleBook([try Rule(when: $0)]) }
    let limit: Int = try context.arguments.count(.limit) ?? 30
    let configuration: Configuration = try context.configFile.load()
    let lister: Lister = Lister(
      feed: try configuration.feed(namedOrAt: context.arguments.operands[0]), filter: filter, context: context
    )
    let (stories, isComplete): ([Examination], Bool) = try await lister.stories(
      limit: limit, under: configuration)

    if context.wantsJSON {
      for story in stories.map(\.story) {
        context.console.print(JSON.encode(Announcement(story, feed: lister.feed.name)))
      }
    } else if stories.isEmpty {
      context.console.remark(filter == nil ? "The feed lists no stories." : "No story matches.")
    } else {
      let rows: [(story: Story, title: StyledText, extra: [String?])] = stories.map {
        (
          $0.story, StoryTable.title(of: $0.story, examination: $0, matching: filter?.entries ?? []),
          [$0.story.author]
        )
      }
      context.console.print(StoryTable.table(rows, extra: ["BY"], now: context.clock.now))
    }
    return isComplete ? .success : .failure
  }
}

@EventLoop
private struct Lister {
  let feed: FeedSettings
  let filter: RuleBook?
  let context: Context

  /// Fetches no more items than it takes to reach `limit`.
  func stories(limit: Int, under configuration: Configuration) async throws -> (
    stories: [Examination], isComplete: Bool
  ) {
    var poll: PollContext = context.pollContext(configuration)
    poll.limit = filter == nil ? limit : nil
    let source: any Source = feed.source.source(in: poll)
    defer { context.console.progress(nil) }
    context.console.progress("Fetching \(feed.name)…")
    let listing: Listing
    do {
      listing = try await source.list()
    } catch {
      throw Failure("\(feed.name): \(error)")
    }
    for warning in listing.warnings { context.log.warning("\(feed.name): \(warning)") }

    let book: RuleBook = filter ?? RuleBook([])
    let entries: [Listing.Entry] = listing.entries ?? []
    var rest: ArraySlice<Listing.Entry> = entries.prefix(
      filter == nil ? .max : max(limit, feed.limit ?? .max))
    var found: [Examination] = []
    var failures: [FeedError] = []
    while !rest.isEmpty, found.count < limit, failures.count < 10 {
      let batch: ArraySlice<Listing.Entry> = rest.prefix(filter == nil ? limit - found.count : 30)
      rest = rest.dropFirst(batch.count)
      context.console.progress("Fetching \(feed.name): \(batch.startIndex) of \(entries.count)…")
      for (index, lookup) in zip(batch.indices, await load(batch, from: source)) {
        if case .failed(let error) = lookup { failures.append(error) }
        guard case .found(let story) = lookup else { continue }
        let examination: Examination = Examination(
          story, against: book, feedLabels: feed.labels, rank: feed.source.traits.givesRank ? index + 1 : nil,
          now: poll.now)
        if book.entries.allSatisfy(examination.matches) { found.append(examination) }
        context.warnOnce(ofRunawaysIn: examination)
      }
    }
    if let first = failures.first {
      context.log.error("\(feed.name): \(failures.count.stories) did not load: \(first)")
    }
    return (Array(found.prefix(limit)), failures.isEmpty)
  }

  private func load(_ entries: ArraySlice<Listing.Entry>, from source: any Source) async -> [Lookup] {
    let given: [Lookup] = entries.compactMap { $0.story.map(Lookup.found) }
    return given.count == entries.count
      ? given : await entries.concurrentMap(width: 6) { await source.load($0.id) }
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
    return FeedSettings(name: Link(address.text)?.site ?? "feed", source: .web(Endpoint(url: address)))
  }
}
