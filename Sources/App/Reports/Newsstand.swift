import Config
import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Runtime
import Store

/// Brings stories' points and the ranked lists up to date while someone is looking, which the daemon never does.
@EventLoop
public final class Newsstand {
  /// How long what was fetched counts as present.
  private static let freshFor: Duration = .minutes(1)
  /// Of each list.
  private static let depth: Int = 30

  private let workspace: any Workspace
  private var fetchedAt: [StoryID: Date] = [:]
  /// By feed.
  private var lists: [String: [StoryID]] = [:]
  private var listing: (start: Date, done: Latch)?
  /// Why a list could not be fetched the last time.
  public private(set) var fault: String?

  public init(workspace: any Workspace) {
    self.workspace = workspace
  }

  /// Fetches those of the stories that their service can be asked for, and records them.
  public func recount(_ ids: [StoryID], under configuration: Configuration) async throws(StoreError) {
    let (store, now) = (try workspace.store(), workspace.now)
    fetchedAt = fetchedAt.filter { now - $0.value < Self.freshFor }
    var due: [(id: StoryID, feed: FeedSettings)] = []
    for id in ids where fetchedAt[id] == nil {
      guard let record = try store.story(id), record.story.score != nil else { continue }
      due.append((id, configuration.feed(onceNamed: record.feed)))
      fetchedAt[id] = now
    }
    let resting: Set<String> = try restingFeeds(among: due.map(\.feed), under: configuration)
    due.removeAll { resting.contains($0.feed.name) }
    let context: PollContext = workspace.pollContext(configuration)
    let lookups: [Lookup?] = await due.concurrentMap(width: 6) { await context.presentStory($0.id) }
    let ranker = Ranker(store: store, configuration: configuration)
    try store.transaction { () throws(StoreError) in
      for case (let wanted, .found(let story)?) in zip(due, lookups) {
        try ranker.record(story, from: wanted.feed, rank: nil, now: now)
      }
    }
  }

  /// What is on the feeds' lists that the reader has not had, best first. A list that does not come within `patience`
  /// is taken as it was last seen.
  public func unseen(on feeds: [FeedSettings], under configuration: Configuration, patience: Duration)
    async throws(StoreError) -> [Announcement]
  {
    if listing.map({ workspace.now - $0.start >= Self.freshFor }) ?? true {
      try startListing(feeds, under: configuration)
    }
    await listing?.done.wait(atMost: patience, on: workspace.wallClock)
    let store: Store = try workspace.store()
    let (ranker, mutedSites) = (
      Ranker(store: store, configuration: configuration), Set(try store.mutedSites())
    )
    var found: [Announcement] = []
    for feed in feeds {
      let judge = Judge(rules: configuration.rules, feed: feed, mutedSites: mutedSites)
      let ids: [StoryID] =
        if let fresh = lists[feed.name] { fresh } else {
          Array(try store.seenIDs(ofFeed: feed.name).listed().keys)
        }
      for id in ids {
        guard let record = try store.story(id), try !store.isInInbox(record.story),
          judge.muteReason(for: judge.examine(record, now: workspace.now)) == nil
        else { continue }
        found.append(
          Announcement(
            record.story, feed: feed.name, priority: try ranker.priority(of: record, from: feed.name).value))
      }
    }
    return found.sorted { ($0.priority, $0.story.score ?? 0) > ($1.priority, $1.story.score ?? 0) }
      .uniqued { $0.story.link?.identity ?? $0.story.id.rawValue }
  }

  private func startListing(_ feeds: [FeedSettings], under configuration: Configuration) throws(StoreError) {
    let resting: Set<String> = try restingFeeds(among: feeds, under: configuration)
    let (context, done) = (workspace.pollContext(configuration), Latch())
    listing = (workspace.now, done)
    EventLoop.spawn { [self] in
      let faults: [String?] = await feeds.filter { !resting.contains($0.name) }.concurrentMap { [self] feed in
        do {
          try await list(feed, in: context, under: configuration)
          return nil
        } catch {
          return "\(feed.name): \(error)"
        }
      }
      fault = faults.compactMap { $0 }.first
      done.open()
    }
  }

  private func list(_ feed: FeedSettings, in shared: PollContext, under configuration: Configuration)
    async throws
  {
    var context: PollContext = shared
    (context.limit, context.isPublicOnly) = (Self.depth, feed.isPublicOnly)
    let entries: [Listing.Entry] = Array(
      (try await feed.source.listing(in: context).entries ?? []).prefix(Self.depth))
    let lookups: [Lookup] = await entries.concurrentMap(width: 6) { [context] entry in
      if let story = entry.story { .found(story) } else { await feed.source.load(entry.id, in: context) }
    }
    let store: Store = try workspace.store(creating: true)
    let ranker = Ranker(store: store, configuration: configuration)
    try store.transaction { () throws(StoreError) in
      for case (let index, .found(let story)) in lookups.enumerated() {
        try ranker.record(
          story, from: feed, rank: feed.source.traits.order == .byRank ? index + 1 : nil, now: context.now)
        fetchedAt[story.id] = context.now
      }
    }
    lists[feed.name] = zip(entries, lookups).filter { $1 != .gone }.map(\.0.id)
  }

  /// The names of those whose host has asked the daemon for a rest.
  private func restingFeeds(among feeds: [FeedSettings], under configuration: Configuration)
    throws(StoreError) -> Set<String>
  {
    let backoffs: [Fingerprint: Backoff] = try workspace.store().backoffs(at: workspace.now)
    guard !backoffs.isEmpty else { return [] }
    return Set(
      feeds.filter { backoffs[Backoff.key(ofHost: configuration.link(of: $0)?.authority ?? "")] != nil }.map(
        \.name))
  }
}
