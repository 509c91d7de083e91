import Config
import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Runtime
import Store
import Text
import Timing

/// One poll of one feed, in four steps: fetch, diff, load what is missing, then judge and write.
/// Only the last changes the state file, in one transaction.
@EventLoop
struct Poll {
  struct Fetched {
    let listing: Listing
    let context: PollContext
    /// Read early for a source that needs it.
    let listedBefore: [StoryID: Fingerprint?]?
  }

  struct Outcome {
    var record: FeedRecord
    var isBaseline: Bool = false
    /// Whether it found no change, and left its record for the end of the round.
    var isUnsaved: Bool = false
    /// What the state file now has as listed, for a feed that is polled too often to read it back each time.
    var listed: [StoryID: Fingerprint?]?
    var arrivals: Int = 0
    var announced: Int = 0
    /// Whether the queues should be looked at before the round ends: for a critical story, or a waiting one's new numbers.
    var isPressing: Bool = false
    /// Whether it has left stories waiting for the model.
    var hasQuestions: Bool = false
    /// When the first story that did not load is worth another try.
    var nextRetry: Date?
    var warnings: [String] = []
    /// Why it took a new baseline, though nothing in the config had changed.
    var upheaval: String?
    /// The regexes that ran into the match limit.
    var runaways: Set<String> = []
    /// The stories that are still loading, for `commitLate`.
    var stragglers: (stories: [PendingStory], loader: Loader)?
  }

  let feed: FeedSettings
  let configuration: Configuration
  let record: FeedRecord
  let round: Round
  let store: Store
  /// Whether to retry every story that has not loaded, due or not.
  let isForced: Bool
  /// Whether to fetch the present score of every story that it lists, as a briefing needs.
  let recounts: Bool
  let traits: SourceTraits
  let setup: Fingerprint
  private(set) var isBaseline: Bool
  private let thresholds: Fingerprint
  /// `Outcome.listed` of the poll before.
  var lastListed: [StoryID: Fingerprint?]?

  init(
    feed: FeedSettings, configuration: Configuration, record: FeedRecord, round: Round, store: Store,
    isForced: Bool, isForBriefing: Bool
  ) {
    self.feed = feed
    self.configuration = configuration
    self.record = record
    self.round = round
    self.store = store
    self.isForced = isForced
    traits = feed.source.traits
    recounts = isForBriefing && traits.isRanked
    setup = configuration.setup(of: feed)
    // A feed that has been read and has no baseline was empty, and `Backlog` tells its first post from its past.
    let wasEmpty = record.baseline == nil && record.lastSuccess != nil && record.setup == setup
    isBaseline = ![feed.scope, FeedRecord.lostScope].contains(record.baseline) && !wasEmpty
    thresholds = configuration.thresholdsKey(for: feed)
  }

  var now: Date { round.start }
  var seen: SeenIDs { store.seenIDs(ofFeed: feed.name) }
  var hasModel: Bool { !configuration.judgedInterests.isEmpty }
  /// Whether a threshold rule was added or edited since the listed stories were last judged.
  var hasNewThresholds: Bool { record.thresholds != thresholds }

  /// Throws `FeedError` or `StoreError`.
  func fetch(in shared: PollContext) async throws -> Fetched {
    let listedBefore: [StoryID: Fingerprint?]? = try lastListed ?? (traits.catchesUp ? seen.listed() : nil)
    var context = shared
    context.limit = feed.limit
    context.isPublicOnly = feed.isPublicOnly
    context.keepsMemo = true
    context.isForced = isForced
    context.trustedNow = round.trustedStart
    context.defaultInterval = feed.ownSchedule == nil ? traits.interval : nil
    if !isBaseline {
      context.memo = record.memo
      context.move = record.move
      context.previous = (listedBefore ?? [:]).keys
      // A story ages, and a model comes back, even while a feed has not changed.
      let mayAgeOut = configuration.rules.muteRules.contains { $0.rule.query.measures.contains(.age) }
      context.wantsEntries =
        try hasNewThresholds || record.setup != setup || (mayAgeOut || hasModel) && !seen.followUps().isEmpty
    }
    return Fetched(
      listing: try await feed.source.listing(in: context), context: context, listedBefore: listedBefore)
  }

  /// `loading` are the stories that an earlier poll is still waiting for. If this throws, it has changed nothing.
  func process(_ fetched: Fetched, leaving loading: Set<StoryID>, clock: any WallClock)
    async throws(StoreError) -> Outcome
  {
    let listing: Listing = fetched.listing
    if let upheaval = listing.upheaval, !isBaseline {
      var anew = self
      anew.isBaseline = true
      var outcome: Outcome = try await anew.process(fetched, leaving: loading, clock: clock)
      outcome.upheaval = upheaval
      outcome.warnings.append("\(upheaval), so it takes a new baseline")
      return outcome
    }
    var outcome = Outcome(record: recordAfter(listing), warnings: listing.warnings)
    guard let listed = listing.entries else {
      outcome.isUnsaved =
        record.baseline == feed.scope && !isBaseline && record.trouble == nil && record.setup == setup
        && record.move == listing.move
      if !outcome.isUnsaved { try store.save(outcome.record, ofFeed: feed.name, now: now) }
      return outcome
    }

    var entries: [Listing.Entry] = feed.limit.map { Array(listed.prefix($0)) } ?? listed
    if !listing.missed.isEmpty { entries += listing.missed.map(Listing.Entry.story) }
    let before: [StoryID: Fingerprint?] =
      if let early = fetched.listedBefore { early } else { try seen.listed() }
    let comparison: Comparison = try compare(entries, with: before, familiar: listing.familiar)
    if comparison.diff.isDisjoint, !isBaseline { outcome.record.gapAt = now }
    if listing.isGapless { outcome.record.gapAt = nil }
    outcome.isBaseline = isBaseline
    noteHabits(in: comparison, on: &outcome.record)

    let pending: [PendingStory] = try pendingStories(for: comparison, judge: judge()).filter {
      !loading.contains($0.id)
    }
    let loader = Loader(
      pending.filter { $0.story == nil }.map(\.id), from: feed.source, in: fetched.context, clock: clock)
    let loaded: [StoryID: Lookup] = await loader.next()

    try commit(
      comparison, pending: pending, loaded: loaded, leaving: loading.union(loader.outstanding), into: &outcome
    )
    if traits.review == .tapering { outcome.listed = comparison.diff.applied(to: before) }
    if !loader.outstanding.isEmpty {
      outcome.stragglers = (pending.filter { loader.outstanding.contains($0.id) }, loader)
    }
    return outcome
  }

  func judge() throws(StoreError) -> Judge {
    Judge(rules: configuration.rules, feed: feed, mutedSites: Set(try store.mutedSites()))
  }

  /// A feed's posts are timed by their dates once, and by when they come ever after.
  private func noteHabits(in comparison: Comparison, on record: inout FeedRecord) {
    guard traits.interest != .firehose else { return }
    let items: [Diff.Item] = comparison.diff.items
    func isNews(_ item: Diff.Item) -> Bool {
      item.novelty == .fresh && arrival(of: item, in: comparison) == .news
    }
    let known: PostingLog =
      (isBaseline ? nil : record.posts)
      ?? PostingLog(items.filter { !isNews($0) }.compactMap(\.entry.story?.credibleTime).filter { $0 <= now })
    record.posts = known.adding(items.count(where: isNews), since: self.record.lastSuccess ?? now, at: now)
    record.usualScore = items.compactMap(\.entry.story?.credibleScore).median ?? record.usualScore
  }

  private func recordAfter(_ listing: Listing) -> FeedRecord {
    var updated = record
    if listing.entries != nil {
      updated.baseline = feed.scope
      updated.thresholds = thresholds
    } else if isBaseline {
      updated.baseline = nil
    }
    // With no baseline yet, a memo would make the next poll skip the very entries that it needs.
    updated.memo = updated.baseline == nil ? nil : listing.memo
    updated.move = listing.move
    updated.title = listing.title?.shortened(toBytes: 200).oneLine.trimmed.nonEmpty ?? record.title
    updated.setup = setup
    updated.lastPoll = now
    updated.lastSuccess = now
    updated.notBefore = listing.freshFor.map { now + $0 }
    updated.trouble = nil
    return updated
  }
}
