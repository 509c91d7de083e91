import FoundationEssentials
import Model

/// The entries that are new to a feed's list and yet no news.
struct Backlog {
  struct Entry {
    let id: StoryID
    let time: Date?
    /// Whether the feed has listed it before.
    let isKnown: Bool
  }

  /// Feeds lag, and many date an entry by its day alone.
  private static let lag: Duration = .days(1)
  /// As many as a person would post, or backdate, between two polls.
  private static let handful: Int = 3

  let ids: Set<StoryID>
  let reason: String

  /// A feed that starts to list its archive. It takes `least` old entries to make one.
  init(archiveIn entries: [Entry], oldestKnown: Date?, previousPoll: Date, least: Int) {
    reason =
      "it is dated well before the previous poll and is older than the feed's known entries, as in an archive"
    let limit: Date = min(oldestKnown ?? .distantPast, previousPoll - Self.lag)
    func old(_ some: ArraySlice<Entry>) -> [StoryID] {
      some.filter { !$0.isKnown && $0.time ?? limit < limit }.map(\.id)
    }
    // What stands above the known entries was put there as news, whatever its date.
    let ordered: [Entry] = Self.isOldestFirst(entries) ? entries.reversed() : entries
    let top: Int = ordered.firstIndex(where: \.isKnown) ?? ordered.count
    let (above, below): ([StoryID], [StoryID]) = (old(ordered[..<top]), old(ordered[top...]))
    let isTopArchive = above.count > Self.handful && (top == ordered.count || below.count > above.count)
    let archive: [StoryID] = isTopArchive ? above + below : below
    ids = archive.count >= least ? Set(archive) : []
  }

  /// The first entries of a feed that was empty at `previousPoll`. That may have been the truth, or a hiccup.
  init(afterEmptyPoll previousPoll: Date, in entries: [Entry]) {
    reason = "the feed was empty when it was added, and this is part of a backlog that then appeared"
    let wasHiccup = entries.contains { $0.time ?? previousPoll < previousPoll - Self.lag }
    let areUndatedNew = entries.count < Self.handful && !wasHiccup
    ids = Set(entries.filter { $0.time.map { wasHiccup && $0 < previousPoll } ?? !areUndatedNew }.map(\.id))
  }

  private static func isOldestFirst(_ entries: [Entry]) -> Bool {
    func trend(_ times: [Date]) -> Int {
      zip(times, times.dropFirst()).reduce(0) { $0 + ($1.0 < $1.1 ? 1 : $1.0 > $1.1 ? -1 : 0) }
    }
    let known: Int = trend(entries.filter(\.isKnown).compactMap(\.time))
    return known == 0 ? trend(entries.compactMap(\.time)) > handful : known > 0
  }
}
