import Feeds
import FoundationEssentials
import Model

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

  private(set) var items: [Item] = []
  private(set) var departed: [StoryID] = []
  /// Whether nothing of the last poll is left, so that stories may have come and gone between the two.
  private(set) var isDisjoint: Bool = false

  /// `listed` has the ids of the last poll, each with its likeness if the feed keeps one. `novelty` is asked of the others.
  init<Fault>(
    _ entries: [Listing.Entry], listed: [StoryID: Fingerprint?], keepsLikenesses: Bool,
    novelty: (StoryID) throws(Fault) -> Novelty
  ) throws(Fault) {
    // This runs on 500 ids a minute, so a known one is looked up only once.
    var unmet: [StoryID: Fingerprint?] = listed
    var unlisted: Set<StoryID> = []
    items.reserveCapacity(entries.count)
    for (index, entry) in entries.enumerated() {
      let before: Fingerprint?? = unmet.removeValue(forKey: entry.id)
      let isRepeat = before == nil && (listed[entry.id] != nil || !unlisted.insert(entry.id).inserted)
      guard !isRepeat else { continue }
      let likeness: Fingerprint? = keepsLikenesses ? entry.story?.likeness : nil
      items.append(
        Item(
          entry: entry, novelty: before == nil ? try novelty(entry.id) : .listed, place: index + 1,
          likeness: likeness, isChanged: before != .some(likeness)))
    }
    // An empty list is more often a hiccup than the truth, and the next one is best compared with the last full one.
    guard !items.isEmpty else { return }
    departed = Array(unmet.keys)
    isDisjoint = listed.count > 1 && items.allSatisfy { $0.novelty == .fresh }
  }

  func applied(to before: [StoryID: Fingerprint?]) -> [StoryID: Fingerprint?] {
    var after: [StoryID: Fingerprint?] = before
    for id in departed { after[id] = nil }
    for item in items where item.isChanged { after.updateValue(item.likeness, forKey: item.entry.id) }
    return after
  }
}
