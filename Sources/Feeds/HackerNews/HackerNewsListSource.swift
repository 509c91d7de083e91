import FoundationEssentials
import Model
import Runtime

/// One of the six lists of Hacker News.
@EventLoop
final class HackerNewsListSource: Source {
  private static let catchUpReach: Duration = .days(3)

  private let kind: HackerNewsList
  private let context: PollContext
  private var api: HackerNewsAPI { HackerNewsAPI(context: context) }

  init(list: HackerNewsList, context: PollContext) {
    kind = list
    self.context = context
  }

  func list() async throws(FeedError) -> Listing {
    let ids: [StoryID] = try await api.ids(in: kind).map(StoryID.hackerNews)
    var listing = Listing(entries: ids.map(Listing.Entry.reference))
    guard kind == .new, !ids.isEmpty, context.previous.isDisjoint(with: ids),
      let newestKnown = context.previous.compactMap(\.hackerNewsNumber).max()
    else { return listing }
    do {
      let listed = Set(ids)
      listing.missed = try await stories(after: newestKnown).filter { !listed.contains($0.id) }
      listing.isGapless = true
    } catch {
      listing.warnings = [
        "stories since the last poll may be missing, because the search for them failed: \(error)"
      ]
    }
    return listing
  }

  func load(_ id: StoryID) async -> Lookup {
    await api.lookup(id) { $0.lookup() }
  }

  /// Searches back until it meets a known story. Ids mark that place more surely than the clock does.
  private func stories(after newestKnown: Int) async throws(FeedError) -> [Story] {
    func isMissed(_ story: Story) -> Bool { story.id.hackerNewsNumber ?? 0 > newestKnown }
    let earliest = (context.now - Self.catchUpReach).unixTime
    return try await SearchAPI(context: context)
      .newest([("tags", "story")], after: earliest, pageSize: 1_000) { page in page.allSatisfy(isMissed) }
      .filter(isMissed)
  }
}
