import Glibc
import Text

/// Chooses a page's repeated unit. Each group of parts that are built alike is read as if it were the list of stories,
/// and the group wins whose units look most like stories, are most and cover most of the page.
extension Outline {
  private struct Reading {
    let units: [PageUnit]
    /// The units' mean merit.
    let merit: Double
    let coverage: Double

    /// Many poor units, as the links of a changelog, must not outweigh a few good ones.
    var score: Double { merit * merit * log2(Double(units.count + 1)) * coverage.squareRoot() }

    /// Whether the other's units are only what its own go on to say, as the subheadings of posts are.
    func encloses(_ other: Reading) -> Bool {
      let posts: [PageUnit] = units.filter { $0.link?.bond == .title }
      guard merit >= 0.7, posts.count > 1 else { return false }
      let (bodies, titles) = (
        Set(posts.flatMap(\.body.indices)), Set(posts.map { ObjectIdentifier($0.title) })
      )
      let others: [PageUnit] = other.units.filter { !titles.contains(ObjectIdentifier($0.title)) }
      let inner: [PageUnit] = others.filter { bodies.contains($0.runs.startIndex) }
      guard inner.count * 2 > others.count else { return false }
      // Otherwise its own are sections, each with a list.
      return inner.count <= posts.count || inner.allSatisfy { $0.ownPage == nil && $0.dated == nil }
    }

    /// A row of short links that is little of the page.
    var isMenu: Bool {
      units.count > 2 && merit <= 0.7 && coverage < 0.25 && units.allSatisfy { $0.runs.count == 1 }
    }
  }

  /// Only the largest groups are read, which bounds the work.
  private static let groupLimit: Int = 64
  /// Two links of one word each just pass, if they are the whole page.
  private static let leastScore: Double = 0.3

  /// `isRepeated` is false where the page has no repeated unit, and each link of its content stands for one.
  func units() -> (units: [PageUnit], isRepeated: Bool) {
    let offsets: [Int] = runs.reduce(into: [0]) { $0.append($0[$0.count - 1] + $1.text.utf8.count + 1) }
    func coverage(_ ranges: some Sequence<Range<Int>>) -> Double {
      Double(ranges.reduce(0) { $0 + offsets[$1.upperBound] - offsets[$1.lowerBound] })
        / Double(offsets[runs.count])
    }
    let sized: [(parts: [Part], size: Double)] = groups.map {
      ($0, log2(Double($0.count + 1)) * coverage($0.map(\.runs)).squareRoot())
    }
    let readings: [Reading] = sized.sorted { $0.size > $1.size }.prefix(Self.groupLimit).compactMap {
      parts, _ in
      let units: [PageUnit] = stories(among: UnitReader(parts, of: self).units())
      guard units.count > 1 || units.contains(where: \.isLoneRelease) else { return nil }
      // Sections that all name one version are that release's parts.
      let distinct: [PageUnit] = units.uniqued {
        $0.label.release.map(\.version) ?? String($0.runs.startIndex)
      }
      let sameness: Double = Double(units.count - distinct.count) / Double(units.count)
      let mean: Double = (1 - sameness / 2) * units.reduce(0) { $0 + $1.merit } / Double(units.count)
      return Reading(
        units: units, merit: mean * (1 + Self.uniformity(of: units)) / 2,
        coverage: min(
          1, max(coverage(units.map(\.runs.indices)), coverage(Self.span(ofReleasesIn: units)) / 2)))
    }
    guard let best = readings.max(by: { $0.score < $1.score }), best.score >= Self.leastScore,
      best.merit > 0.7 || lonePost == nil
    else {
      return (links(besides: readings.filter(\.isMenu).flatMap(\.units)), false)
    }
    let outer: Reading? = readings.filter { $0.encloses(best) }.max { $0.score < $1.score }
    return (withKin((outer ?? best).units).filter { !isDivider($0) }, true)
  }

  /// By their path; by their class too, for lists whose rows take turns; and headings and terms by their
  /// tag alone, since broken markup leaves them at any depth.
  private var groups: [[Part]] {
    let alike: [[Part]] = parts.grouped(by: \.path).map(\.members)
    let classed: [[Part]] = alike.flatMap { same in
      same.grouped(by: \.role).map(\.members).filter { $0.count < same.count * 2 / 3 }
    }
    let levels: [[Part]] = parts.filter { $0.isHeading || $0.name == "dt" }.grouped(by: \.name).map(\.members)
    return ((alike + classed).filter { $0.count > 1 } + levels).map { Array($0.prefix(WebPage.itemLimit)) }
  }

  /// Leaves out the subheadings of posts, and among releases or dated entries a heading such as "Unreleased" or "Fixes".
  private func stories(among units: [PageUnit]) -> [PageUnit] {
    var postEnd: Int = 0
    let outermost: [PageUnit] = units.filter { unit in
      guard unit.runs.startIndex >= postEnd else { return false }
      if unit.link?.bond == .title { postEnd = unit.runs.endIndex }
      return unit.merit > 0
    }
    guard outermost.count(where: \.isStamped) * 2 >= outermost.count else { return outermost }
    return outermost.filter { unit in
      let isBareWord = unit.title.isHeading && unit.label.wordCount <= 1
      return unit.isStamped || !isBareWord && (unit.likeness >= 0.4 || unit.ownPage != nil)
    }
  }

  /// A blog's first post, whose other links lead to its author and its comments.
  private var lonePost: PageUnit? {
    let articles: [Part] = parts.filter { $0.name == "article" }
    guard articles.count == 1, let post = UnitReader(articles, of: self).units().first else { return nil }
    return post.title.style.headingLevel ?? 1 > 1 && post.link != nil ? post : nil
  }

  /// A release's title may sit in a box of its own, and still stands for all that comes before the next.
  private static func span(ofReleasesIn units: [PageUnit]) -> [Range<Int>] {
    let starts: [Int] = units.filter { $0.label.release != nil && $0.likeness == 1 }.map(\.runs.startIndex)
    guard starts.count >= 5, starts.count * 2 > units.count, let first = starts.min(), let last = starts.max()
    else { return [] }
    return [first..<last]
  }

  /// The share of the units that are set and linked in the commonest way. Posts that take turns with their tags have half.
  private static func uniformity(of units: [PageUnit]) -> Double {
    let forms = units.grouped { unit in
      unit.title.isHeading || unit.label.release != nil
        ? 0 : [unit.title.style.slot, unit.isStamped ? 0 : unit.folder.hashValue].hashValue
    }
    return Double(forms.map(\.members.count).max() ?? 0) / Double(units.count)
  }

  /// Adds the units of the same sort that are marked up otherwise: a featured post above the list, or the major
  /// releases, which some changelogs put a level higher.
  private func withKin(_ units: [PageUnit]) -> [PageUnit] {
    let sorts = units.grouped { $0.series ?? $0.folder }
    guard let first = units.first,
      let usual = sorts.max(by: { $0.members.count < $1.members.count })?.members.first
    else { return units }
    let titles = Set(units.map { ObjectIdentifier($0.title) })
    let (names, links) = (Set(units.map(\.name)), Set(units.compactMap(\.ownPage)))
    let others: [Part] = parts.filter { part in
      let mayBeKin = part.isHeading || part.name == "a" && part.runs.upperBound <= first.runs.startIndex
      return mayBeKin && !titles.contains(ObjectIdentifier(runs[part.runs.lowerBound]))
    }
    // Each is read by itself, since they are not built alike.
    let kin: [PageUnit] = others.prefix(WebPage.itemLimit).flatMap { UnitReader([$0], of: self).units() }
      .filter { unit in
        guard !titles.contains(ObjectIdentifier(unit.title)), !names.contains(unit.name),
          !links.contains(unit.link?.url ?? "")
        else { return false }
        if usual.series != nil { return unit.continues(usual) }
        // A menu's link is neither a heading nor a card.
        return unit.runs.endIndex <= first.runs.startIndex && unit.folder != nil
          && unit.folder == usual.folder
          && unit.linkDepth == usual.linkDepth && (unit.title.isHeading || unit.runs.count > 1)
      }
    return (units + kin.uniqued { ObjectIdentifier($0.title) }).sorted { $0.title.line < $1.title.line }
  }

  /// Whether it only stands over releases, as "1.9 Series" does.
  private func isDivider(_ unit: PageUnit) -> Bool {
    guard let version = unit.label.release?.version,
      let place = unit.runs.firstIndex(where: { $0 === unit.title }),
      let next = runs.dropFirst(place + 1).first, next.isHeading
    else { return false }
    return next.label.release?.version.hasPrefix(version + ".") == true
  }

  private func links(besides menus: [PageUnit]) -> [PageUnit] {
    let posts: [PageUnit] = lonePost.map { [$0] } ?? []
    let taken = Set((posts + menus).flatMap(\.runs).map(ObjectIdentifier.init))
    let linked: [Int] = runs.indices.filter {
      runs[$0].link != nil && !taken.contains(ObjectIdentifier(runs[$0]))
    }
    let others = linked.grouped { runs[$0].link ?? "" }.lazy.compactMap { url, places -> PageUnit? in
      func weight(_ place: Int) -> Double { runs[place].likeness * runs[place].prominence }
      guard let best = places.max(by: { weight($0) < weight($1) }), weight(best) > 0 else { return nil }
      return PageUnit(runs: runs[best...best], title: runs[best], link: (url, .title))
    }
    return posts + others.prefix(WebPage.itemLimit)
  }
}

extension PageUnit {
  /// For a release's heading, the word before its version.
  fileprivate var series: String? {
    title.isHeading
      ? label.release.map { $0.name.lowercased().split(separator: " ").last.map(String.init) ?? "" } : nil
  }

  /// A lower heading with a shorter number is a section, such as "1.1 Overview".
  fileprivate func continues(_ other: PageUnit) -> Bool {
    func depth(_ unit: PageUnit) -> Int { unit.label.release?.version.count { $0 == "." } ?? 0 }
    let isLower = title.style.headingLevel ?? 0 > other.title.style.headingLevel ?? 0
    let isOfPage = title.style.headingLevel == 1 && runs.contains { $0 === other.title }
    return series == other.series && !(isOfPage && depth(self) < depth(other))
      && (!isLower || depth(self) >= min(2, depth(other)))
  }

  fileprivate var linkDepth: Int? { link?.url.split(separator: "/").count }

  /// A changelog's first. A page's own heading is no story.
  fileprivate var isLoneRelease: Bool {
    (label.release != nil || label.date != nil) && title.style.headingLevel ?? 1 > 1
  }
}
