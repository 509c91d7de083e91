import FoundationEssentials
import Model
import Runtime

/// The stories that came and went in `new` between two polls. It is the feed's memo for as long as it is open.
struct Gap: Codable {
  private static let reach: Duration = .days(3)
  /// For how long the search service is waited for. Its pages reach back no further than four weeks.
  private static let patience: Duration = .days(21)
  private static let longestWait: Duration = .minutes(30)

  /// Ids mark its ends more surely than the clock does.
  private let newestKnown: Int
  /// The search service has reached the far end once it has a story as new as this.
  private let farEnd: Int
  private let openedAt: Int
  private var searchedAt: Int?

  /// The gap that is open after this listing, if any.
  @EventLoop
  init?(before listed: [Int], in context: PollContext) {
    let open: Gap? = context.recall(Gap.self).flatMap {
      context.trustedNow.unixTime - $0.openedAt < Self.patience.wholeSeconds ? $0 : nil
    }
    if !listed.contains(where: { context.previous.contains(.hackerNews($0)) }), let farEnd = listed.last,
      let newestKnown = context.previous.compactMap(\.hackerNewsNumber).max()
    {
      self.newestKnown = open?.newestKnown ?? newestKnown
      self.farEnd = farEnd
      openedAt = context.now.unixTime
    } else if let open {
      self = open
    } else {
      return nil
    }
  }

  /// Less and less often, since indexing can stall for days.
  func isDue(at now: Date) -> Bool {
    searchedAt.map { abs(now.unixTime - $0) >= min(($0 - openedAt) / 2, Self.longestWait.wholeSeconds) }
      ?? true
  }

  /// Returns what the service has of it, and whether that is all.
  @EventLoop
  mutating func search(in context: PollContext) async throws(FeedError) -> (stories: [Story], isWhole: Bool) {
    let isFirst = searchedAt == nil
    searchedAt = context.now.unixTime
    let hits: [Story] = try await SearchAPI(context: context)
      .newest(
        [("tags", "story")], after: min(openedAt, context.now.unixTime) - Self.reach.wholeSeconds,
        pageSize: 1_000
      ) {
        [newestKnown] page in page.allSatisfy { $0.number > newestKnown }
      }
    // Later on, what is past the far end has been listed in the ordinary way.
    return (
      hits.filter { $0.number > newestKnown && (isFirst || $0.number < farEnd) },
      hits.contains { $0.number >= farEnd }
    )
  }
}

extension Story {
  fileprivate var number: Int { id.hackerNewsNumber ?? 0 }
}
