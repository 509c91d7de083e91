import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store

/// One poll of one feed: list, compare, fetch what is needed, and then store it all in one transaction.
@EventLoop
struct Poll {
  struct Outcome {
    var record: FeedRecord
    var isBaseline: Bool = false
    var arrivals: Int = 0
    var announced: Int = 0
    /// When the first story that did not load is worth another try.
    var nextRetry: Date?
    var warnings: [String] = []
    /// The regexes that ran into the match limit.
    var runaways: Set<String> = []
  }

  let feed: FeedSettings
  let configuration: Configuration
  let record: FeedRecord
  let round: Round
  let store: Store
  /// Whether to retry every story that has not loaded, due or not.
  let isForced: Bool
  /// Whether announcements are bound for standard output.
  let isPrinting: Bool

  var now: Date { round.start }
  var seen: SeenIDs { store.seenIDs(ofFeed: feed.name) }
  var isBaseline: Bool { record.baseline != feed.scope }
  /// Whether a threshold rule was added or edited since the listed stories were last judged.
  var hasNewThresholds: Bool { record.thresholds != configuration.thresholdsKey(for: feed) }

  /// Throws `FeedError` or `StoreError`, and then has changed nothing.
  func run(in shared: PollContext) async throws -> Outcome {
    let listedBefore: [StoryID: Fingerprint?]? = feed.source.traits.catchesUp ? try seen.listed() : nil
    var context: PollContext = shared
    context.limit = feed.limit
    if !isBaseline {
      context.memo = record.memo
      context.previous = listedBefore.map { Set($0.keys) } ?? []
      context.wantsEntries = hasNewThresholds || record.setup != configuration.setup(of: feed)
    }
    let source: any Source = feed.source.source(in: context)
    let listing: Listing = try await source.list()

    var outcome = Outcome(record: recordAfter(listing), warnings: listing.warnings)
    guard listing.entries != nil else {
      try store.save(outcome.record, ofFeed: feed.name, now: now)
      return outcome
    }
    let diff = try Diff(
      listing, of: feed, listed: try listedBefore ?? seen.listed(), seen: seen, now: now)
    if diff.isDisjoint, !listing.isGapless, !isBaseline { outcome.record.gapAt = now }
    outcome.isBaseline = isBaseline

    let pendingStories: [PendingStory] = try pendingStories(for: diff, judge: judge())
    let missing: [StoryID] = pendingStories.filter { $0.story == nil }.map(\.id)
    let fetched: [StoryID: Lookup] = Dictionary(zip(missing, await load(missing, from: source))) { first, _ in
      first
    }
    try commit(diff, pendingStories: pendingStories, fetched: fetched, into: &outcome)
    return outcome
  }

  func judge() throws(StoreError) -> Judge {
    Judge(configuration: configuration, feed: feed, mutedSites: Set(try store.mutedSites()))
  }

  /// Once the server stops answering, the rest wait for the next poll rather than time out one after another.
  private func load(_ ids: [StoryID], from source: any Source) async -> [Lookup] {
    var outage: FeedError?
    return await ids.concurrentMap(width: 6) { id in
      if let outage { return .failed(outage) }
      let lookup: Lookup = await source.load(id)
      if case .failed(let error) = lookup, error.kind == .unreachable || error.retryAfter != nil {
        outage = error
      }
      return lookup
    }
  }

  private func recordAfter(_ listing: Listing) -> FeedRecord {
    var updated: FeedRecord = record
    if listing.entries != nil {
      updated.baseline = feed.scope
      updated.thresholds = configuration.thresholdsKey(for: feed)
    }
    // With no baseline yet, a memo would make the next poll skip the very entries that it needs.
    if updated.baseline == feed.scope { updated.memo = listing.memo }
    updated.setup = configuration.setup(of: feed)
    updated.lastPoll = now
    updated.lastSuccess = now
    updated.notBefore = listing.freshFor.map { now + $0 }
    updated.trouble = nil
    return updated
  }
}
