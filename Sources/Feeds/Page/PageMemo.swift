import Model
import Text

/// What a page listed at the last poll, by which a story keeps its id when its title, link or place changes.
struct PageMemo: Codable {
  var document: String?
  var traces: [PageTrace]?
  /// Hashes of the start of its text. A page may come to be read otherwise as it grows, and what stood on it is no news.
  var passages: [Int32]?
  /// Hashes of its titles, which are all that a memo from 0.2.0 has: that release read a page by its links alone.
  var titles: [Int32]?

  /// Notes the page's stories, and returns them with those that are no news in spite of a new id.
  mutating func take(_ contents: PageContents, at feed: Template, previous: Set<StoryID>, isUnchanged: Bool)
    -> (stories: [Story], familiar: Set<StoryID>)
  {
    let (units, marks) = Self.distinct(contents.units)
    let old: [PageTrace] = traces ?? []
    var new: [PageTrace] = zip(units, marks).map(PageTrace.init)
    new.recognise(among: old)
    var used = Set(old.compactMap(\.id))
    let oldLinks = Set(old.map(\.link))
    for index in new.indices.reversed() where new[index].id == nil {
      // An anchor is no part of an id, as it may be only a position. Nor is a link enough that another story has had.
      let unit: PageUnit = units[index]
      let link: String? = oldLinks.contains(new[index].link) ? nil : marks[index]
      let named: String = "\(unit.name)\n\(unit.date ?? "")"
      let keys: [String?] = [
        link, named, "\(named)\n\(unit.label.text)\n\(marks[index] ?? "")\n\(new[index].text)",
      ]
      let ids: [StoryID] = keys.compactMap { $0.map { .entry($0, at: feed) } }
      new[index].id = ids.first { used.insert($0).inserted } ?? ids.last
    }
    let stories: [Story] = zip(units, new).compactMap { unit, trace in
      trace.id.map { contents.story(of: unit, id: $0) }
    }
    let (stood, names) = (Set(passages ?? []), Set(old.map(\.name)))
    let hashes: [(run: ObjectIdentifier, hash: Int32)] = Self.hashes(of: contents.runs)
    let oldRuns = Set(hashes.filter { stood.contains($0.hash) }.map(\.run))
    var familiar = Set(
      zip(units, new).filter { oldRuns.contains(ObjectIdentifier($0.title)) && !names.contains($1.name) }
        .compactMap(\.1.id))
    if let titles {
      let news: [StoryID] =
        isUnchanged
        ? [] : Self.news(in: Array(zip(units, stories)), at: feed, titled: Set(titles), listed: previous)
      familiar = Set(stories.map(\.id)).subtracting(news)
    }
    (traces, passages, titles) = (new, hashes.map(\.hash), nil)
    return (stories.uniqued(by: \.id), familiar.subtracting(previous))
  }

  /// Each run with its link and the next one's words, so that a title is not taken for a mention of it. Only a small page
  /// changes how it is read as it grows, so the first runs are enough.
  private static func hashes(of runs: [TextRun]) -> [(run: ObjectIdentifier, hash: Int32)] {
    runs.indices.prefix(400).map { index in
      let parts: [String?] = [
        runs[index].label.text, runs[index].link, runs.dropFirst(index + 1).first?.label.text,
      ]
      return (ObjectIdentifier(runs[index]), PageTrace.hash(parts.compactMap { $0 }.joined(separator: "\n")))
    }
  }

  /// Each story once, though it be pinned as well, with its link's mark. Where two links have one mark, they stand for themselves.
  private static func distinct(_ all: [PageUnit]) -> (units: [PageUnit], marks: [String?]) {
    let units: [PageUnit] = all.uniqued { [$0.ownPage ?? String($0.runs.startIndex), $0.label.text] }
    let marks: [String: String] = units.compactMap(\.ownPage).reduce(into: [:]) {
      $0[$1] = PageContents.mark(of: $1)
    }
    let namesakes = Dictionary(grouping: marks.keys) { marks[$0] }
    return (units, units.map { $0.ownPage.flatMap { namesakes[marks[$0]]?.count == 1 ? marks[$0] : $0 } })
  }

  /// Beside a memo from 0.2.0, a unit is old if its title or all its links were listed. Of the rest,
  /// one with a page of its own would have been listed too, and a few above the old ones are where news goes.
  private static func news(
    in entries: [(unit: PageUnit, story: Story)], at feed: Template, titled titles: Set<Int32>,
    listed: Set<StoryID>
  ) -> [StoryID] {
    let isOld: [Bool] = entries.map { entry in
      let links: [String] = entry.unit.ownPage.map { [$0] } ?? entry.unit.runs.prefix(20).compactMap(\.link)
      return titles.contains(PageTrace.hash(entry.story.title))
        || !links.isEmpty && links.allSatisfy { listed.contains(.entry(PageContents.mark(of: $0), at: feed)) }
    }
    guard let top = isOld.firstIndex(of: true) else { return [] }
    let wasReadRight = isOld.count { $0 } * 2 >= isOld.count
    return entries.indices.filter {
      !isOld[$0] && (wasReadRight && entries[$0].unit.ownPage != nil || $0 < top && top <= 3)
    }
    .map { entries[$0].story.id }
  }
}
