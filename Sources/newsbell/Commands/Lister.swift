import Config
import Feeds
import Judging
import Model
import Rules
import Runtime
import Text

@EventLoop
struct Lister {
  let feed: FeedSettings
  let move: Move?
  let filter: RuleBook?
  let context: Context

  /// Fetches no more items than it takes to reach `limit`.
  func stories(limit: Int, under configuration: Configuration) async throws -> (
    stories: [RuleMatcher], isComplete: Bool
  ) {
    var poll: PollContext = context.pollContext(configuration)
    poll.move = move
    poll.isPublicOnly = feed.isPublicOnly
    poll.limit = filter == nil ? limit : nil

    defer { context.console.progress(nil) }
    context.console.progress("Fetching \(feed.name)…")
    let listing: Listing
    do {
      listing = try await feed.source.listing(in: poll)
    } catch {
      throw Failure("\(feed.name): \(error)")
    }
    for warning in listing.warnings { context.log.warning("\(feed.name): \(warning)") }

    let judge = Judge(rules: filter ?? RuleBook([]), feed: feed)
    let entries: [Listing.Entry] = listing.entries ?? []
    var rest: ArraySlice<Listing.Entry> = entries.prefix(
      filter == nil ? .max : max(limit, feed.limit ?? .max))
    var found: [RuleMatcher] = []
    var failures: [FeedError] = []
    while !rest.isEmpty, found.count < limit, failures.count < 10 {
      let batch: ArraySlice<Listing.Entry> = rest.prefix(filter == nil ? limit - found.count : 30)
      rest = rest.dropFirst(batch.count)
      context.console.progress("Fetching \(feed.name): \(batch.startIndex) of \(entries.count)…")
      for (index, lookup) in zip(batch.indices, await load(batch, in: poll)) {
        if case .failed(let error) = lookup { failures.append(error) }
        guard case .found(let story) = lookup else { continue }
        let matcher: RuleMatcher = judge.examine(
          story, rank: feed.source.traits.order == .byRank ? index + 1 : nil,
          now: poll.now)
        if filter == nil || !judge.firing(matcher).isEmpty { found.append(matcher) }
        context.warnOnce(ofRunawaysIn: matcher)
      }
    }
    if let first = failures.first {
      context.log.error("\(feed.name): \(failures.count.stories) did not load: \(first)")
    }
    return (Array(found.prefix(limit)), failures.isEmpty)
  }

  private func load(_ entries: ArraySlice<Listing.Entry>, in poll: PollContext) async -> [Lookup] {
    let given: [Lookup] = entries.compactMap { $0.story.map(Lookup.found) }
    return given.count == entries.count
      ? given : await entries.concurrentMap(width: 6) { await feed.source.load($0.id, in: poll) }
  }
}
