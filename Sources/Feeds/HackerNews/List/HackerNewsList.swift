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
      announce only matches once there is a keyword, a topic, a briefing or a rule other than a mute. again is on for top and best.
      """,
    example: """
      # Hacker News's new, top and best are on. ask, show and jobs are on once they have a table.
      [feeds.new]
      every = "1m"                   # or "live"

      [feeds.best]
      at = ["08:00", "13:00", "19:00"]
      """,
    read: HackerNewsList.init, services: [HackerNews.api, HackerNews.search],
    claims: { !$0.has("url") && HackerNewsList(rawValue: $0.name) != nil },
    builtIn: allCases.map {
      FeedSettings(name: $0.rawValue, source: $0, isEnabled: [.new, .top, .best].contains($0))
    },
    site: HackerNews.site, story: HackerNews.story)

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
    let order: SourceTraits.Order =
      switch self {
      case .new, .jobs: .byDate
      case .best, .ask, .show: .byScore
      case .top: .byRank
      }
    return SourceTraits(
      interval: interval, limit: self == .top ? 30 : nil, again: self == .top || self == .best,
      review: self == .new ? .tapering : .eachPoll, ids: .shared, order: order, interest: .firehose,
      scale: .hackerNews,
      catchesUp: self == .new)
  }

  var scope: [String] { [rawValue] }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let numbers: [Int] = try await HackerNewsAPI(context: context).ids(in: self)
    var listing = Listing(entries: numbers.map { .reference(.hackerNews($0)) })
    guard self == .new, var gap = Gap(before: numbers, in: context) else { return listing }
    if context.isForced || gap.isDue(at: context.now) {
      do {
        let (stories, isWhole): ([Story], Bool) = try await gap.search(in: context)
        let listed = Set(numbers.map(StoryID.hackerNews))
        listing.missed = stories.filter { !listed.contains($0.id) }
        listing.isGapless = isWhole
        if isWhole { return listing }
        listing.warnings = [
          "the search service has not yet indexed all that was missed; it will be asked again"
        ]
      } catch {
        listing.warnings = [
          "the search for the stories that were missed failed, and will be tried again: \(error)"
        ]
      }
    }
    listing.memo = JSON.encode(gap)
    return listing
  }

  @EventLoop
  func load(_ id: StoryID, in context: PollContext) async -> Lookup {
    await HackerNewsAPI(context: context).lookup(id) { $0.lookup() }
  }
}
