import Config
import Feeds
import FoundationEssentials
import Model
import Rules
import Runtime
import Store

/// One poll of one feed, in four steps: fetch, diff, load what is missing, then judge and write.
/// Only the last changes the state file, in one transaction.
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

  private static let twinMemory: Duration = .days(7)

  let feed: FeedSettings
  let configuration: Configuration
  let record: FeedRecord
  let round: Round
  let store: Store
  /// Whether to retry every story that has not loaded, due or not.
  let isForced: Bool
  let traits: SourceTraits
  let setup: Fingerprint
  let isBaseline: Bool
  private let thresholds: Fingerprint

  init(
    feed: FeedSettings, configuration: Configuration, record: FeedRecord, round: Round, store: Store,
    isForced: Bool
  ) {
    self.feed = feed
    self.configuration = configuration
    self.record = record
    self.round = round
    self.store = store
    self.isForced = isForced
    traits = feed.source.traits
    setup = configuration.setup(of: feed)
    isBaseline = record.baseline != feed.scope
    thresholds = configuration.thresholdsKey(for: feed)
  }

  var now: Date { round.start }
  var seen: SeenIDs { store.seenIDs(ofFeed: feed.name) }
  /// Whether a threshold rule was added or edited since the listed stories were last judged.
  var hasNewThresholds: Bool { record.thresholds != thresholds }

  /// Throws `FeedError` or `StoreError`, and then has changed nothing.
  func run(in shared: PollContext) async throws -> Outcome {
    let listedBefore: [StoryID: Fingerprint?]? = traits.catchesUp ? try seen.listed() : nil
    let context: PollContext = try context(from: shared, previous: listedBefore.map { Set($0.keys) } ?? [])
    let listing: Listing = try await feed.source.list(in: context)
    var outcome = Outcome(record: recordAfter(listing), warnings: listing.warnings)
    guard let listed = listing.entries else {
      try store.save(outcome.record, ofFeed: feed.name, now: now)
      return outcome
    }

    let entries: [Listing.Entry] = listed.prefix(feed.limit ?? .max) + listing.missed.map(Listing.Entry.story)
    let diff = Diff(
      entries, memory: try memory(of: entries, listed: listedBefore ?? seen.listed()),
      hasUnstableIDs: traits.hasUnstableIDs)
    if diff.isDisjoint, !listing.isGapless, !isBaseline { outcome.record.gapAt = now }
    outcome.isBaseline = isBaseline

    let pending: [PendingStory] = try pendingStories(for: diff, judge: judge())
    let loaded: [StoryID: Lookup] = await load(pending.filter { $0.story == nil }.map(\.id), in: context)

    try commit(diff, pendingStories: pending, fetched: loaded, into: &outcome)
    return outcome
  }

  func judge() throws(StoreError) -> Judge {
    Judge(rules: configuration.rules, feed: feed, mutedSites: Set(try store.mutedSites()))
  }

  private func context(from shared: PollContext, previous: Set<StoryID>) throws(StoreError) -> PollContext {
    var context = shared
    context.limit = feed.limit
    context.keepsMemo = true
    guard !isBaseline else { return context }
    context.memo = record.memo
    context.previous = previous
    // A story ages even in a feed that has not changed.
    let mayAgeOut = configuration.rules.muteRules.contains { $0.rule.query.measures.contains(.age) }
    let isWaitingForAge = try mayAgeOut ? !seen.followUps().isEmpty : false
    context.wantsEntries = hasNewThresholds || record.setup != setup || isWaitingForAge
    return context
  }

  private func memory(of entries: [Listing.Entry], listed: [StoryID: Fingerprint?]) throws(StoreError)
    -> Diff.Memory
  {
    var memory = Diff.Memory(listed: listed)
    // A feed that was never polled has nothing to look up.
    guard record.baseline != nil else { return memory }
    for entry in entries where listed[entry.id] == nil {
      if try seen.hasEverListed(entry.id) {
        memory.former.insert(entry.id)
      } else if traits.hasUnstableIDs, let likeness = entry.story?.likeness,
        try seen.hasDropped(likeness, after: now - Self.twinMemory)
      {
        memory.dropped.insert(likeness)
      }
    }
    return memory
  }

  private func recordAfter(_ listing: Listing) -> FeedRecord {
    var updated = record
    if listing.entries != nil {
      updated.baseline = feed.scope
      updated.thresholds = thresholds
    }
    // With no baseline yet, a memo would make the next poll skip the very entries that it needs.
    if listing.entries != nil || !isBaseline { updated.memo = listing.memo }
    updated.setup = setup
    updated.lastPoll = now
    updated.lastSuccess = now
    updated.notBefore = listing.freshFor.map { now + $0 }
    updated.trouble = nil
    return updated
  }
}
