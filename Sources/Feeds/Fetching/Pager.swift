import FoundationEssentials
import Model
import Runtime
import Text

/// Reads lists that have their newest stories first. After a sleep, it pages back to the last one seen.
@EventLoop
struct Pager {
  struct Page {
    /// No service gives more than 100.
    static let itemLimit: Int = 200

    let stories: [Story]
    let next: HTTPRequest?
  }

  /// Where a list stood at the last poll.
  private struct Bookmark: Codable {
    /// Its newest stories, wanted or not. Some may be deleted meanwhile.
    var newest: [String] = []
    /// When its first page ended. What a deletion uncovers from before then is no news.
    var floor: Int?
    /// Whether a later page failed, so that stories between these and the listed ones are still owed.
    var isBehind: Bool = false
  }

  let context: PollContext
  /// For each list.
  let pageLimit: Int
  var isWanted: (Story) -> Bool = { _ in true }

  func listing(of lists: [HTTPRequest], read: (HTTPRequest) async throws(FeedError) -> Page)
    async throws(FeedError) -> Listing
  {
    let before: [Bookmark] = context.recall([Bookmark].self) ?? []
    var listing = Listing(entries: [], isGapless: true)
    var after: [Bookmark] = []
    for (index, list) in lists.enumerated() {
      let bookmark: Bookmark? = before.dropFirst(index).first
      after.append(await walk(from: try await read(list), to: bookmark, into: &listing, read: read))
    }
    if lists.count > 1 {
      listing.entries?.sort { $0.story?.time ?? .distantPast > $1.story?.time ?? .distantPast }
    }
    listing.entries = listing.entries?.uniqued(by: \.id)
    listing.memo = JSON.encode(after)
    return listing
  }

  /// Returns where to go back to next time.
  private func walk(
    from first: Page, to bookmark: Bookmark?, into listing: inout Listing,
    read: (HTTPRequest) async throws(FeedError) -> Page
  ) async -> Bookmark {
    var old: Bookmark = bookmark ?? Bookmark()
    let known: Set<StoryID> = Set(old.newest.map(StoryID.init)).union(
      old.isBehind ? [] : Array(context.previous))
    func isBelowFloor(_ story: Story) -> Bool { story.time?.unixTime ?? .max < old.floor ?? .min }
    listing.entries? += first.stories.filter { isWanted($0) && (known.contains($0.id) || !isBelowFloor($0)) }
      .map(Listing.Entry.story)

    var (page, pages): (Page, Int) = (first, 1)
    while !page.stories.contains(where: { known.contains($0.id) }),
      !(page.stories.last.map(isBelowFloor) ?? false), let next = page.next
    {
      // What a `limit` leaves out of the first page is not wanted from the next.
      guard bookmark != nil, pages < pageLimit, context.limit ?? .max > first.stories.count else {
        listing.isGapless = false
        break
      }
      do {
        (page, pages) = (try await read(next), pages + 1)
      } catch {
        listing.warnings.append(
          "stories since the last poll will be asked for again, because a later page failed: \(error)")
        (listing.isGapless, old.isBehind) = (false, true)
        return old
      }
      listing.missed += page.stories.prefix { !known.contains($0.id) }.filter {
        isWanted($0) && !isBelowFloor($0)
      }
    }
    let end: Date? =
      first.next == nil ? nil : first.stories.compactMap(\.time).min().map { min($0, context.now) }
    return Bookmark(
      newest: first.stories.prefix(5).map(\.id.rawValue),
      floor: [old.floor, end?.unixTime].compactMap { $0 }.max())
  }
}

extension HTTPResponse {
  /// The objects of a page, which is a JSON array or has one in a field.
  func objects(in list: JSONNode?) throws(FeedError) -> [JSONObject] {
    guard let items = list?.array?.objects(limit: Pager.Page.itemLimit) else {
      throw FeedError(unreadable: "it is not a list of stories", in: self)
    }
    return items
  }
}
