import FoundationEssentials
import Model
import Runtime
import Text

/// Reads lists that have their newest stories first. After a sleep, it pages back to the last one seen.
@EventLoop
struct Pager {
  /// A place in the service's own order, whether or not it holds a story that is wanted.
  struct Row {
    /// Changes when the row moves to the top.
    let key: String
    let time: Date?
    let story: Story?
  }

  struct Page {
    /// No service gives more than 100.
    static let itemLimit: Int = 200

    let rows: [Row]
    let next: HTTPRequest?
  }

  /// Where a list stood at the last poll.
  private struct Cursor: Codable {
    /// Its newest rows. Some may be deleted meanwhile.
    var newest: [String] = []
    /// When its first page ended. What a deletion uncovers from before then is no news.
    var floor: Int?
    /// The floor of its first poll.
    var start: Int?
    /// Whether a later page failed, so that stories between these and the listed ones are still owed.
    var isBehind: Bool = false
  }

  let context: PollContext
  /// For each list.
  let pageLimit: Int
  /// How long after its own time a story may turn up, and still be news.
  var grace: Duration = .zero

  func listing(of lists: [HTTPRequest], read: (HTTPRequest) async throws(FeedError) -> Page)
    async throws(FeedError) -> Listing
  {
    let before: [Cursor] = context.recall([Cursor].self) ?? []
    var listing = Listing(entries: [], isGapless: true)
    var after: [Cursor] = []
    for (index, list) in lists.enumerated() {
      let cursor: Cursor? = before.dropFirst(index).first
      after.append(await walk(from: try await read(list), to: cursor, into: &listing, read: read))
    }
    if lists.count > 1 {
      listing.entries?.sort { $0.story?.time ?? .distantPast > $1.story?.time ?? .distantPast }
    }
    listing.entries = listing.entries?.uniqued(by: \.id)
    let listed = Set(listing.entries?.map(\.id) ?? [])
    listing.missed = listing.missed.filter { !listed.contains($0.id) }.uniqued(by: \.id)
    listing.memo = JSON.encode(after)
    return listing
  }

  /// Returns where to go back to next time.
  private func walk(
    from first: Page, to cursor: Cursor?, into listing: inout Listing,
    read: (HTTPRequest) async throws(FeedError) -> Page
  ) async -> Cursor {
    // A list that joins a feed in mid-life has its past behind it.
    var old: Cursor =
      cursor
      ?? Cursor(floor: context.memo == nil || grace == .zero ? nil : (context.now - grace).unixTime)
    let known: Set<String> = Set(old.newest).union(old.isBehind ? [] : context.previous.map(\.rawValue))
    let start: Int? = old.start ?? old.floor
    let oldestNews: Int = max(start ?? .min, old.floor.map { $0 - Int(grace.components.seconds) } ?? .min)
    func isNews(_ story: Story) -> Bool { story.time?.unixTime ?? .max >= oldestNews }
    listing.entries? += first.rows.compactMap(\.story).filter { known.contains($0.id.rawValue) || isNews($0) }
      .map(Listing.Entry.story)

    var (page, pages): (Page, Int) = (first, 1)
    while !page.rows.contains(where: { known.contains($0.key) }),
      page.rows.last?.time?.unixTime ?? .max >= old.floor ?? .min, let next = page.next
    {
      // What a `limit` leaves out of the first page is not wanted from the next.
      guard cursor != nil, pages < pageLimit, context.limit ?? .max > first.rows.count else {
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
      listing.missed += page.rows.prefix { !known.contains($0.key) }.compactMap(\.story).filter(isNews)
    }
    let end: Date? =
      first.next == nil ? nil : first.rows.compactMap(\.time).min().map { min($0, context.now) }
    let floor: Int? = [old.floor, end?.unixTime].compactMap { $0 }.max()
    return Cursor(newest: first.rows.prefix(5).map(\.key), floor: floor, start: start ?? floor)
  }
}

extension Pager.Page {
  /// For a list of nothing but stories, in the order of their own times.
  init(stories: [Story], next: HTTPRequest?) {
    self.init(rows: stories.map { Pager.Row(key: $0.id.rawValue, time: $0.time, story: $0) }, next: next)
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

extension SourceTraits {
  /// For a list that a `Pager` reads, whose ids are the service's own.
  static func paged(every interval: Duration) -> SourceTraits {
    SourceTraits(interval: interval, review: .eachPoll, ids: .shared, catchesUp: true, leastArchive: 1)
  }
}
