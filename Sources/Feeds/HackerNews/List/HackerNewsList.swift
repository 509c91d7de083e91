import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// One of the six lists of Hacker News.
enum HackerNewsList: String, CaseIterable, Source {
  case new, top, best, ask, show, jobs

  static let kind: SourceKind = SourceKind(
    name: "hn", section: Section(title: "a Hacker News list", keys: []),
    summary: """
      The Hacker News lists, which go by their own names and need no source. new (every 1m), top (1h, its first 30) \
      and best (6h) are on by default; ask, show (15m) and jobs (1h) once they have a table. They can be live, and \
      announce only matches once there is a keyword or notify rule. again is on for top and best.
      """,
    example: """
      # Hacker News's new, top and best are on. ask, show and jobs are on once they have a table.
      [feeds.new]
      every = "1m"                   # or "live"

      [feeds.top]
      every = "1h"
      limit = 30

      [feeds.best]
      at = ["08:00", "13:00", "19:00"]
      """,
    read: HackerNewsList.init, services: [HackerNews.api, HackerNews.search],
    claims: { !$0.has("url") && HackerNewsList(rawValue: $0.name) != nil },
    builtIn: allCases.map {
      FeedSettings(name: $0.rawValue, source: $0, isEnabled: [.new, .top, .best].contains($0))
    },
    site: HackerNews.site, story: HackerNews.story)

  private static let catchUpReach: Duration = .days(3)

  private init?(_ table: Table) {
    guard let list = HackerNewsList(rawValue: table.name) else {
      let advice: String = table.name.suggestion(among: Self.allCases.map(\.rawValue))
      table.report("a Hacker News list goes by its own name; \(advice)")
      return nil
    }
    self = list
  }

  var traits: SourceTraits {
    let interval: Duration =
      switch self {
      case .new: .minutes(1)
      case .ask, .show: .minutes(15)
      case .top, .jobs: .hours(1)
      case .best: .hours(6)
      }
    return SourceTraits(
      interval: interval, limit: self == .top ? 30 : nil, again: self == .top || self == .best,
      isFirehose: true,
      review: self == .new ? .tapering : .eachPoll, catchesUp: self == .new, givesRank: self == .top,
      sharesIDs: true)
  }

  var scope: [String] { [rawValue] }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let ids: [StoryID] = try await HackerNewsAPI(context: context).ids(in: self).map(StoryID.hackerNews)
    var listing = Listing(entries: ids.map(Listing.Entry.reference))
    guard self == .new, !ids.isEmpty, context.previous.isDisjoint(with: ids),
      let newestKnown = context.previous.compactMap(\.hackerNewsNumber).max()
    else { return listing }
    do {
      let listed = Set(ids)
      listing.missed = try await stories(after: newestKnown, in: context).filter { !listed.contains($0.id) }
      listing.isGapless = true
    } catch {
      listing.warnings = [
        "stories since the last poll may be missing, because the search for them failed: \(error)"
      ]
    }
    return listing
  }

  @EventLoop
  func load(_ id: StoryID, in context: PollContext) async -> Lookup {
    await HackerNewsAPI(context: context).lookup(id) { $0.lookup() }
  }

  /// Searches back until it meets a known story. Ids mark that place more surely than the clock does.
  @EventLoop
  private func stories(after newestKnown: Int, in context: PollContext) async throws(FeedError) -> [Story] {
    func isMissed(_ story: Story) -> Bool { story.id.hackerNewsNumber ?? 0 > newestKnown }
    let earliest = (context.now - Self.catchUpReach).unixTime
    return try await SearchAPI(context: context)
      .newest([("tags", "story")], after: earliest, pageSize: 1_000) { page in page.allSatisfy(isMissed) }
      .filter(isMissed)
  }
}
