import FoundationEssentials
import Model
import Store
import Text

/// Which of a web feed's entries are known ones, whatever their publisher has done to their guids, links or titles.
/// An entry is taken for another only on evidence; in doubt it is new.
struct Recognition {
  /// What a publisher is doing to the links of many entries at once. One entry with another link may be another page.
  private struct LinkHabits {
    let churnsQueries: Bool
    let isMoving: Bool
  }

  /// Fewer entries that change only their links may be a fixed set, such as a download for each system.
  private static let smallestMove: Int = 10

  /// The entries in their order, each under the id that newsbell knows it by.
  private(set) var stories: [Story]
  /// What to remember of those that are new or have changed.
  private(set) var changed: [KnownEntry] = []
  /// New entries that may have the very link and title of an earlier one, as a status page's incidents do.
  private(set) var recurring: Set<StoryID> = []
  /// For `why`.
  private(set) var remarks: [(story: Story, text: String)] = []

  private let given: [Story]
  private let signatures: [EntrySignature]
  /// A link, title or date that several entries have agrees with nothing.
  private let shared: Repeated
  private let oldTitle: (StoryID) -> String?
  private var claimed: Set<StoryID> = []

  /// `known` has the entries of the last poll, those that left lately, and any that once went by one of these ids.
  init(_ given: [Story], known: [KnownEntry], oldTitle: @escaping (StoryID) -> String?) {
    self.given = given
    self.oldTitle = oldTitle
    stories = given
    signatures = given.map(EntrySignature.init)
    shared = Repeated(among: signatures, known.compactMap(\.signature))

    var namesakes: [StoryID: [KnownEntry]] = [:]
    for entry in known {
      if let alias = entry.alias { namesakes[alias, default: []].insert(entry, at: 0) }
      namesakes[entry.id, default: []].append(entry)
    }
    let unnamed: [Int] = given.indices.filter { index in
      guard let entry = namesakes[given[index].id]?.first(where: { isStill($0, at: index) }) else {
        return true
      }
      take(index, for: entry)
      return false
    }
    let strangers: [Int] = unnamed.isEmpty ? [] : recognise(unnamed, among: known)
    for index in strangers { admit(index, isGUIDReused: namesakes[given[index].id] != nil) }
  }

  /// The entries that have the very link and title of one that is `familiar`, or that stands above them in the list.
  func twins(of familiar: Set<Fingerprint>) -> Set<StoryID> {
    var met: Set<Fingerprint> = familiar
    let repeats: [Story] = stories.uniqued(by: \.id).filter { !met.insert($0.likeness).inserted }
    return Set(repeats.map(\.id)).subtracting(recurring)
  }

  /// Whether a known id still stands for the same entry, which it does unless both link and title have changed.
  private func isStill(_ entry: KnownEntry, at index: Int) -> Bool {
    guard let old = entry.signature, given[index].hasOwnID else { return true }
    return old.link == signatures[index].link || old.title == signatures[index].title
      || hasMendedTitle(index, of: entry)
  }

  /// Returns those that match no entry that has left.
  private mutating func recognise(_ indices: [Int], among known: [KnownEntry]) -> [Int] {
    let left: [KnownEntry] = known.filter { !claimed.contains($0.id) && $0.signature != nil }
    let isEachLeaverSigned = known.allSatisfy { claimed.contains($0.id) || $0.signature != nil }
    let byTitle = Dictionary(grouping: left, by: \.signature?.title)
    let byLink = Dictionary(grouping: left, by: \.signature?.link)
    func count(_ isSo: (Int, KnownEntry) -> Bool) -> Int {
      indices.count { index in byTitle[signatures[index].title]?.first.map { isSo(index, $0) } ?? false }
    }
    let habits = LinkHabits(
      churnsQueries: count(hasOnlyAnotherQuery) > 1, isMoving: count(hasOnlyAnotherPath) >= Self.smallestMove)
    // A few entries recur by themselves, and many are a site that has dated everything anew.
    let areRedated = count(isAnotherIssue) > Backlog.handful
    return indices.filter { index in
      // The bound keeps a feed of identical titles from being quadratic.
      let candidates =
        (byTitle[signatures[index].title] ?? []).prefix(50) + (byLink[signatures[index].link] ?? []).prefix(1)
      for entry in candidates
      where !claimed.contains(entry.id) && (areRedated || !isAnotherIssue(index, than: entry)) {
        guard let evidence = evidence(that: index, is: entry, habits: habits) else {
          continue
        }
        take(index, for: entry)
        remarks.append((stories[index], "it came back as \(given[index].id), and is not new: \(evidence)"))
        return false
      }
      if !areRedated, isEachLeaverSigned, hasSharedLinkAndOwnDate(index) { recurring.insert(given[index].id) }
      return true
    }
  }

  private func evidence(that index: Int, is entry: KnownEntry, habits: LinkHabits) -> String? {
    guard let old = entry.signature else { return nil }
    let new: EntrySignature = signatures[index]
    let hasSameLink = new.link != nil && new.link == old.link
    let hasSameDate = new.time != nil && new.time == old.time
    let hasOwnDate = hasSameDate && !shared.has(new.time)
    if new.title != nil, new.title == old.title {
      if hasSameLink { return "its title and link are the same" }
      if hasOwnDate || hasSameDate && new.text != nil && new.text == old.text {
        return "its title and date are the same"
      }
      if habits.churnsQueries, hasOnlyAnotherQuery(index, than: entry) {
        return "only the query of its link has changed"
      }
      if habits.isMoving, hasOnlyAnotherPath(index, than: entry) {
        return "only its link has changed, as others' have"
      }
    }
    // A fresh guid says that it is another entry, as on a status page.
    guard !given[index].hasOwnID, hasSameLink, !shared.has(link: new.link) else { return nil }
    if hasOwnDate { return "its link and date are the same" }
    return entry.isListed && hasMendedTitle(index, of: entry)
      ? "its link is the same, and its title only mended" : nil
  }

  /// A fresh guid and a date of its own outweigh a link that others share, or that agrees only in its path.
  private func isAnotherIssue(_ index: Int, than entry: KnownEntry) -> Bool {
    guard given[index].hasOwnID, let new = signatures[index].time, let old = entry.signature?.time else {
      return false
    }
    return new != old && hasSharedLinkAndOwnDate(index) || new - old > .hours(20) && !shared.has(new)
  }

  private func hasSharedLinkAndOwnDate(_ index: Int) -> Bool {
    let new: EntrySignature = signatures[index]
    return given[index].hasOwnID && shared.has(link: new.link) && new.time != nil && !shared.has(new.time)
  }

  private func hasOnlyAnotherQuery(_ index: Int, than entry: KnownEntry) -> Bool {
    let new: EntrySignature = signatures[index]
    guard let old = entry.signature, entry.isListed, new.path != nil, !shared.has(title: new.title) else {
      return false
    }
    // Some feeds stamp every entry with the time of the fetch.
    let isStamped = !given[index].hasOwnID && new.time != nil && shared.has(new.time)
    return (old.path, old.title, old.text) == (new.path, new.title, new.text)
      && (old.time == new.time || isStamped)
  }

  private func hasOnlyAnotherPath(_ index: Int, than entry: KnownEntry) -> Bool {
    let new: EntrySignature = signatures[index]
    guard let old = entry.signature, entry.isListed, new.text != nil, !shared.has(title: new.title) else {
      return false
    }
    return old.path != new.path && (old.title, old.text, old.time) == (new.title, new.text, new.time)
  }

  private func hasMendedTitle(_ index: Int, of entry: KnownEntry) -> Bool {
    guard entry.signature?.time == signatures[index].time, let new = given[index].title,
      let old = oldTitle(entry.id)
    else { return false }
    return new.mendsTypo(in: old)
  }

  private mutating func take(_ index: Int, for entry: KnownEntry) {
    stories[index] = given[index].withID(entry.id)
    guard claimed.insert(entry.id).inserted else { return }
    let now = KnownEntry(
      id: entry.id, alias: given[index].id == entry.id ? nil : given[index].id, signature: signatures[index])
    if now != entry { changed.append(now) }
  }

  private mutating func admit(_ index: Int, isGUIDReused: Bool) {
    let story: Story = given[index]
    guard isGUIDReused else { return changed.append(KnownEntry(id: story.id, signature: signatures[index])) }
    let prefix: Substring = story.id.rawValue.prefix { $0 != ":" }
    stories[index] = story.withID(
      StoryID(rawValue: "\(prefix):\(Fingerprint(story.id.rawValue, story.likeness.description))"))
    changed.append(KnownEntry(id: stories[index].id, alias: story.id, signature: signatures[index]))
    remarks.append(
      (stories[index], "it has the guid of \(story.id) but another title and link, so it is another entry"))
  }
}

/// The values that more than one entry of a list has.
private struct Repeated {
  private var links: Set<Fingerprint?> = []
  private var titles: Set<Fingerprint?> = []
  private var times: Set<Date?> = []

  init(among lists: [EntrySignature]...) {
    func repeated<Value: Hashable>(_ values: [Value]) -> [Value] {
      var met = Set<Value>(minimumCapacity: values.count)
      return values.filter { !met.insert($0).inserted }
    }
    // With nothing known, nothing will be compared.
    for list in lists where lists.allSatisfy({ !$0.isEmpty }) {
      links.formUnion(repeated(list.map(\.link)))
      titles.formUnion(repeated(list.map(\.title)))
      times.formUnion(repeated(list.map(\.time)))
    }
  }

  func has(link: Fingerprint?) -> Bool { links.contains(link) }
  func has(title: Fingerprint?) -> Bool { titles.contains(title) }
  func has(_ time: Date?) -> Bool { times.contains(time) }
}
