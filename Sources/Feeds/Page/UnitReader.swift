import Text

/// Finds the title, link and date in each of several parts that are built alike, by comparing them: what many of them
/// say, as "Read article", is no title, and the slot that looks most like a title in all is the title of each.
struct UnitReader {
  private struct Slot: Hashable {
    let place: Int
    /// Among the runs of one part that are in that place.
    let number: Int
  }

  private struct Candidate {
    let run: TextRun
    let slot: Slot
    let likeness: Double
    /// Its likeness, with its markup and its place.
    let weight: Double
  }

  /// How many of a part's first runs may be its title or its date, and how many its link.
  private static let titleReach: Int = 12
  private static let linkReach: Int = 40

  private let outline: Outline
  private let parts: [Outline.Part]
  /// In how many of the parts each text stands.
  private let uses: [String: Int]
  /// The same for links, whatever their numbers, as in "3 comments".
  private let stock: [String: Int]

  init(_ parts: [Outline.Part], of outline: Outline) {
    self.outline = outline
    self.parts = parts
    uses = parts.map { outline.runs[$0.runs].prefix(Self.linkReach).map(\.label.text) }.countingEachOnce
    stock =
      parts.map { outline.runs[$0.runs].prefix(Self.linkReach).compactMap(\.stockPhrase) }.countingEachOnce
  }

  /// Parts that `areChosen` by the user each give a unit, with any link that no other has.
  func units(areChosen: Bool = false) -> [PageUnit] {
    let candidates: [[Candidate]] = parts.map(candidates)
    let slots: [Slot: Double] = Dictionary(grouping: candidates.joined(), by: \.slot).mapValues { same in
      same.reduce(0) { $0 + $1.weight } / (Double(same.count) + 0.5)
    }
    func merit(_ candidate: Candidate) -> Double { candidate.weight + 3 * slots[candidate.slot, default: 0] }
    var units: [PageUnit] = zip(parts, candidates).compactMap { part, candidates in
      let runs: ArraySlice<TextRun> = outline.runs[part.runs]
      let best: Candidate? = candidates.max { merit($0) < merit($1) }
      guard let title = best?.run ?? (areChosen ? runs.first { !$0.label.text.isEmpty } : nil) else {
        return nil
      }
      return PageUnit(
        runs: runs, title: title, likeness: best?.likeness ?? 0, link: title.link.map { ($0, .title) },
        dated: date(in: runs, titled: title))
    }
    let offers: [[(url: String, bond: PageUnit.Bond)]] = units.map { links(of: $0, takesAny: areChosen) }
    let holders: [String: Int] = offers.map { $0.map(\.url) }.countingEachOnce
    for index in units.indices where units[index].link == nil {
      units[index].link = offers[index].first { holders[$0.url] == 1 }
    }
    return units
  }

  private func candidates(in part: Outline.Part) -> [Candidate] {
    var found: [Candidate] = []
    var earliness: Double = 1
    let runs: ArraySlice<TextRun> = outline.runs[part.runs].prefix(Self.titleReach)
    // What follows a heading's own part, or a release's heading, is its text, whatever that links to.
    let isHeaded =
      part.isHeading
      || runs.first.map { ($0.isHeading || $0.style.isBold) && $0.label.release != nil } == true
    for (index, run) in zip(runs.indices, runs) where !isHeaded || run.line == runs.first?.line {
      let before: ArraySlice<TextRun> = runs[..<index]
      let repeats = Double(uses[run.label.text, default: 1])
      let rarity: Double = 1 / (run.isHeading ? repeats : repeats * repeats)
      let likeness: Double =
        run.likeness * freedom(of: run, after: before) * rarity * (isAside(index, in: runs) ? 0.4 : 1)
      guard likeness > 0 else { continue }
      let slot = Slot(place: run.style.slot, number: before.count { $0.style.slot == run.style.slot })
      found.append(
        Candidate(run: run, slot: slot, likeness: likeness, weight: likeness * run.prominence * earliness))
      if likeness >= 0.5 { earliness *= 0.8 }
    }
    return found
  }

  /// Whether it is one of many links of its kind, as in a menu, or a section's name over a title and its teaser.
  private func isAside(_ index: Int, in runs: ArraySlice<TextRun>) -> Bool {
    let run: TextRun = runs[index]
    guard run.label.release == nil, !run.isHeading, !run.style.isNamedTitle else { return false }
    let peers: [TextRun] = runs.filter {
      $0.style.slot == run.style.slot && $0.link != nil && $0.link != run.link
    }
    if peers.uniqued(by: \.link).count > 2, peers.contains(where: { $0.text.count * 3 > run.text.count * 2 })
    {
      return true
    }
    guard run.label.wordCount <= 3 else { return false }
    let later: [TextRun] = runs[index...].filter {
      !$0.isDate && $0.label.wordCount > 0 && $0.prominence >= run.prominence
    }
    let lengths: [Int] = later.prefix(3).map(\.label.text.count)
    return lengths.count == 3 && lengths[0] < lengths[1] && lengths[1] * 3 < lengths[2] * 2
  }

  /// 1 for a run that stands by itself, and little for one within a sentence.
  private func freedom(of run: TextRun, after before: ArraySlice<TextRun>) -> Double {
    guard !run.isHeading else { return 1 }
    let followsWords = before.contains {
      $0.line == run.line && $0.link == nil && $0.label.wordCount > 0 && !$0.isDate
    }
    guard run.link != nil else { return followsWords ? 0.5 : 1 }
    let surplus: Int = outline.prose[run.line] - run.label.text.utf8.count
    if followsWords { return surplus < 0 ? 0.8 : 0.1 }
    // A date may share its line.
    return surplus < 30 ? 1 : 0.7
  }

  private func date(in runs: ArraySlice<TextRun>, titled title: TextRun) -> TextRun? {
    let isTitle =
      title.isHeading || title.link != nil || title.label.isDateLeading || title.label.wordCount <= 6
    if title.label.date != nil, isTitle { return title }
    // A later heading has its own date, unless it is within a post.
    let own: ArraySlice<TextRun> = runs.prefix(Self.titleReach).prefix {
      !$0.isHeading || $0.line <= title.line || title.link != nil && $0.link == nil
    }
    return own.first { $0.style.time != nil } ?? own.first { $0.label.date != nil && $0.label.wordCount <= 6 }
      ?? title.section.flatMap { $0.isDate ? $0 : nil }
  }

  /// The links that may lead to the unit's own page, the likeliest first.
  private func links(of unit: PageUnit, takesAny: Bool) -> [(url: String, bond: PageUnit.Bond)] {
    if let link = unit.link { return [link] }
    let linked: [TextRun] = unit.runs.prefix(Self.linkReach).filter { $0.link != nil }
    let firm: [TextRun] = linked.filter { run in
      let isStock = run.stockPhrase.map { stock[$0, default: 0] } ?? 0 > max(2, parts.count) / 2
      return isStock && outline.isLast(run, in: unit.runs) || run.isDate
        || run.label.text.contains(unit.label.text)
    }
    let isLone = linked.uniqued(by: \.link).count == 1 && linked.contains { outline.prose[$0.line] < 4 }
    let loose: [TextRun] = unit.label.release == nil && (isLone || takesAny) ? linked : []
    return firm.compactMap(\.link).map { ($0, .firm) } + loose.compactMap(\.link).map { ($0, .loose) }
  }
}

extension TextRun {
  /// Nil unless it is a link with words, or with none at all.
  fileprivate var stockPhrase: String? {
    link != nil && (label.wordCount > 0 || label.text.isEmpty) ? label.text.filter { !$0.isNumber } : nil
  }
}

extension Outline {
  /// Whether no plain words follow it in its line.
  fileprivate func isLast(_ run: TextRun, in runs: ArraySlice<TextRun>) -> Bool {
    runs.drop { $0 !== run }.dropFirst().prefix(3).allSatisfy {
      $0.line != run.line || $0.link != nil || $0.isDate || $0.label.wordCount == 0
    }
  }
}

extension [[String]] {
  /// In how many of the lists each is.
  fileprivate var countingEachOnce: [String: Int] {
    flatMap(\.uniqued).reduce(into: [:]) { $0[$1, default: 0] += 1 }
  }
}
