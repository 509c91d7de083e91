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
  static let handful: Int = 3

  private static let flood: Int = 10

  let ids: Set<StoryID>
  let reason: String

  /// A feed that starts to list its archive. It takes `least` old entries to make one. `knownTimes` are the dates of
  /// what it listed before, and `hasRoom` says that some of that has left.
  init(archiveIn entries: [Entry], knownTimes: [Date], hasRoom: Bool, previousPoll: Date, least: Int) {
    reason =
      "it is dated well before the previous poll and is older than the feed's known entries, as in an archive"
    let ordered: [Entry] = Self.isOldestFirst(entries) ? entries.reversed() : entries
    func archive(before oldest: Date?) -> [Int] {
      Self.archive(in: ordered, before: min(oldest ?? .distantPast, previousPoll - Self.lag))
    }
    let times: [Date] = knownTimes.sorted()
    // An old post that is pinned to the list says nothing of how far back the list went.
    let unpinned: [Int] = archive(before: times.dropFirst(min(Self.handful, times.count / 4)).first)
    var places: [Int] = unpinned.count >= Self.flood ? unpinned : archive(before: times.first)
    if places.count <= Self.handful {
      // So few may be backdated news, unless the list has grown at its far end, or a deletion has uncovered one there.
      let end: Int = ordered.lastIndex(where: \.isKnown) ?? 0
      places = places.count > 1 || hasRoom ? places.filter { $0 > end } : []
    }
    ids = places.count >= least ? Set(places.map { ordered[$0].id }) : []
  }

  /// The first entries of a feed that was empty at `previousPoll`. That may have been the truth, or a hiccup.
  init(afterEmptyPoll previousPoll: Date, in entries: [Entry]) {
    reason = "the feed was empty when it was added, and this is part of a backlog that then appeared"
    let wasHiccup =
      entries.count > 1 && entries.contains { $0.time ?? previousPoll < previousPoll - Self.lag }
    let areUndatedNew = entries.count < Self.handful && !wasHiccup
    // A post reaches its feed some time after its date.
    let limit: Date = previousPoll - .hours(1)
    ids = Set(entries.filter { $0.time.map { wasHiccup && $0 < limit } ?? !areUndatedNew }.map(\.id))
  }

  /// The places of the unknown entries that are older than `limit`.
  private static func archive(in ordered: [Entry], before limit: Date) -> [Int] {
    let old: [Int] = ordered.indices.filter { !ordered[$0].isKnown && ordered[$0].time ?? limit < limit }
    // What stands above the known entries was put there as news, whatever its date.
    let top: Int = ordered.firstIndex(where: \.isKnown) ?? ordered.count
    let below: [Int] = old.filter { $0 >= top }
    let above: Int = old.count - below.count
    return above > handful && (top == ordered.count || below.count > above) ? old : below
  }

  private static func isOldestFirst(_ entries: [Entry]) -> Bool {
    func trend(_ times: [Date]) -> Int {
      zip(times, times.dropFirst()).reduce(0) { $0 + ($1.0 < $1.1 ? 1 : $1.0 > $1.1 ? -1 : 0) }
    }
    let known: Int = trend(entries.filter(\.isKnown).compactMap(\.time))
    return known == 0 ? trend(entries.compactMap(\.time)) > handful : known > 0
  }
}
