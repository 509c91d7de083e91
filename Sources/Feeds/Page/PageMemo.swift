import Model
import Text

/// What a page listed at the last poll, by which a story is still known when its id has changed.
struct PageMemo: Codable {
  var document: String?
  /// Hashed, and cut short.
  var titles: [Int32] = []
  /// Beside each title. Nil if the page was last read by its links alone.
  var links: [Int32]?
  /// Whether the page numbers its links from the top, so that they tell nothing of which story is which.
  var hasPositionalLinks: Bool?

  /// Notes the entries, and returns them with those that are no news in spite of a new id.
  mutating func take(_ contents: PageContents, at feed: Template, previous: Set<StoryID>, isUnchanged: Bool)
    -> (stories: [Story], familiar: Set<StoryID>)
  {
    var entries: [PageContents.Entry] = contents.entries(at: feed, byTitle: hasPositionalLinks == true)
    var familiar: [PageContents.Entry] = []
    let known = Set(titles)
    if links == nil, !titles.isEmpty {
      let news = Set(isUnchanged ? [] : Self.news(in: entries, at: feed, titled: known, listed: previous))
      familiar = entries.filter { !news.contains($0.story.id) }
    } else if hasPositionalLinks != true, haveLinksShifted(in: entries) {
      hasPositionalLinks = true
      entries = contents.entries(at: feed, byTitle: true)
      familiar = entries.filter { known.contains($0.titleHash) }
    }
    (titles, links) = (entries.map(\.titleHash), entries.map(\.linkHash))
    return (entries.map(\.story), Set(familiar.map(\.story.id)).subtracting(previous))
  }

  /// Whether a link has passed from one story to another, while both are still there.
  private func haveLinksShifted(in entries: [PageContents.Entry]) -> Bool {
    let before = Dictionary(zip(links ?? [], titles)) { first, _ in first }
    let (known, present) = (Set(titles), Set(entries.map(\.titleHash)))
    return entries.contains { entry in
      guard entry.unit.ownPage != nil, let old = before[entry.linkHash] else { return false }
      return old != entry.titleHash && known.contains(entry.titleHash) && present.contains(old)
    }
  }

  /// On a page that was last read by its links, a unit is old if its title or all its links were listed. Of the rest,
  /// one with a page of its own would have been listed too, and a few above the old ones are where news goes.
  private static func news(
    in entries: [PageContents.Entry], at feed: Template, titled titles: Set<Int32>, listed: Set<StoryID>
  ) -> [StoryID] {
    let isOld: [Bool] = entries.map { entry in
      let links: [String] = entry.unit.ownPage.map { [$0] } ?? entry.unit.runs.prefix(20).compactMap(\.link)
      return titles.contains(entry.titleHash)
        || !links.isEmpty && links.allSatisfy { listed.contains(.entry(PageContents.mark(of: $0), at: feed)) }
    }
    guard let top = isOld.firstIndex(of: true) else { return [] }
    let wasReadRight = isOld.count { $0 } * 2 >= isOld.count
    return entries.indices.filter {
      !isOld[$0] && (wasReadRight && entries[$0].unit.ownPage != nil || $0 < top && top <= 3)
    }
    .map { entries[$0].story.id }
  }

  static func hash(_ text: String?) -> Int32 { Int32(truncatingIfNeeded: Fingerprint(text ?? "").value) }
}

extension PageContents.Entry {
  fileprivate var titleHash: Int32 { PageMemo.hash(story.title) }
  fileprivate var linkHash: Int32 { PageMemo.hash(unit.ownPage) }
}
