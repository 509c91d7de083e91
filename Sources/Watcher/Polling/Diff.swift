import Feeds
import FoundationEssentials
import Model
import Store

/// A listing compared, as a set, with what its feed has listed before.
struct Diff {
  enum Novelty: Equatable {
    /// It was there at the last poll.
    case listed
    /// It was there once, and dropped out.
    case returned
    /// A new id for a link and title that were there lately.
    case twin
    case fresh
  }

  struct Item {
    let entry: Listing.Entry
    let novelty: Novelty
    /// From 1.
    let place: Int
    let likeness: Fingerprint?
    /// Whether the state file does not yet have it as listed, like this.
    let isChanged: Bool
  }

  private static let twinMemory: Duration = .days(7)

  private(set) var items: [Item] = []
  private(set) var departed: [StoryID] = []
  /// Whether nothing of the last poll is left, so that stories may have come and gone between the two.
  private(set) var isDisjoint: Bool = false

  init(_ listing: Listing, of feed: FeedSettings, listed: [StoryID: Fingerprint?], seen: SeenIDs, now: Date)
    throws(StoreError)
  {
    let entries: [Listing.Entry] =
      (listing.entries ?? []).prefix(feed.limit ?? .max) + listing.missed.map(Listing.Entry.story)
    let keepsLikeness = feed.source.traits.hasUnstableIDs
    var likenesses = Set(listed.values.compactMap { $0 })
    var current: Set<StoryID> = Set(minimumCapacity: entries.count)
    items.reserveCapacity(entries.count)
    for (index, entry) in entries.enumerated() where current.insert(entry.id).inserted {
      let likeness: Fingerprint? = keepsLikeness ? entry.story?.likeness : nil
      let known: Fingerprint?? = listed[entry.id]
      let novelty: Novelty
      if known != nil {
        novelty = .listed
      } else if try seen.firstListed(entry.id) != nil {
        novelty = .returned
      } else if let likeness,
        try likenesses.contains(likeness) ? true : seen.hasDropped(likeness, after: now - Self.twinMemory)
      {
        novelty = .twin
      } else {
        novelty = .fresh
      }
      if let likeness { likenesses.insert(likeness) }
      items.append(
        Item(
          entry: entry, novelty: novelty, place: index + 1, likeness: likeness,
          isChanged: known != .some(likeness)))
    }
    // An empty list is more often a hiccup than the truth, and the next one is best compared with the last full one.
    guard !items.isEmpty else { return }
    departed = listed.keys.filter { !current.contains($0) }
    isDisjoint = listed.count > 1 && items.allSatisfy { $0.novelty == .fresh }
  }
}
