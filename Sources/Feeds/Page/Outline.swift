import FoundationEssentials
import Model
import Text

/// A page's content as runs of text in reading order, and the parts of it that could each be a story.
struct Outline {
  /// An element, and for one that only opens something, as a heading does, what follows it.
  struct Part {
    let name: String
    /// Equal for elements under the same chain of tags. Classes come and go, as "new" does, so they are apart.
    let path: Int
    let role: Substring
    var runs: Range<Int>

    var isHeading: Bool { HTMLTree.level(of: name) != nil }
  }

  private typealias Node = HTMLTree.Node

  private struct Context {
    var style: TextRun.Style = TextRun.Style()
    var path: Int = 0
    var isInArticle: Bool = false
    /// Whether markup within a line only decorates it, as it does in a heading.
    var isPhrase: Bool = false
  }

  private static let decorations: Set<String> = [
    "a", "abbr", "bdi", "code", "em", "font", "i", "kbd", "mark", "q", "s", "sub", "sup", "tt", "u", "wbr",
  ]
  private static let inlines: Set<String> = decorations.union(["b", "img", "small", "span", "strong", "time"])
  private static let openers: Set<String> = ["dt", "p", "b", "strong"]
  /// Elements that `items` names may lie inside each other, so only this many nodes of each are read.
  private static let reach: Int = 300

  private(set) var runs: [TextRun] = []
  private(set) var parts: [Part] = []
  /// For each line, how many bytes of it are no link.
  private(set) var prose: [Int] = [0]

  private let address: Substring?
  private let base: String?
  /// Nil where nothing is left out.
  private var furniture: HTMLTree.FurnitureSigns?
  /// The headings that what is being read stands under.
  private var headings: [TextRun] = []
  private var nodesLeft: Int = .max
  private var isRunOpen: Bool = false
  private var anchor: String?

  /// All but the menus, sidebars and footers.
  init(
    contentOf root: HTMLTree.Node, telling furniture: HTMLTree.FurnitureSigns, address: String?, base: String?
  ) {
    self.address = address?.prefix { $0 != "#" }
    self.base = base
    self.furniture = furniture
    readChildren(of: root, in: Context())
    dropNumbering()
  }

  /// One part for each of the elements.
  init(items: some Sequence<HTMLTree.Node>, address: String?, base: String?) {
    self.address = address?.prefix { $0 != "#" }
    self.base = base
    var chosen: [Part] = []
    for item in items {
      var context = Context()
      context.style.link = item.ancestors.first { $0.href != nil }?.href.flatMap(otherPage)
      (nodesLeft, anchor) = (Self.reach, nil)
      breakLine()
      let start: Int = runs.count
      read(item, named: item.name ?? "", in: context)
      chosen.append(Part(name: "", path: 0, role: "", runs: start..<runs.count))
    }
    parts = chosen
    dropNumbering()
  }

  private mutating func readChildren(of element: Node, in context: Context) {
    /// The parts among the children that go on until the next of their kind.
    var opened: [Int] = []
    for child in element.children {
      guard nodesLeft > 0 else { break }
      nodesLeft -= 1
      if let text = child.text { write(text, in: context) }
      guard let name = child.name,
        furniture.map({ child.isFurniture(by: $0, inArticle: context.isInArticle) }) != true
      else { continue }
      close(&opened) { $0 == name || HTMLTree.level(of: name) ?? .max < HTMLTree.level(of: $0) ?? 7 }
      let part: Int? = read(child, named: name, in: context)
      if let part, Self.openers.contains(name) || HTMLTree.level(of: name) != nil { opened.append(part) }
    }
    close(&opened) { _ in true }
  }

  private mutating func close(_ opened: inout [Int], where isEnded: (String) -> Bool) {
    for index in opened where isEnded(parts[index].name) {
      parts[index].runs = parts[index].runs.lowerBound..<runs.count
    }
    opened.removeAll { isEnded(parts[$0].name) }
  }

  /// Returns the index of its part, if it has one.
  @discardableResult
  private mutating func read(_ element: Node, named name: String, in outer: Context) -> Int? {
    let classes: [Substring] = element.words(in: "class")
    let role: Substring = classes.first?.filter { !$0.isNumber } ?? ""
    var context: Context = outer
    context.path = [outer.path, name.hashValue].hashValue
    note(anchor: element["id"] ?? (name == "a" ? element["name"] : nil))
    let link: String? = element.href.flatMap(otherPage)
    if link == nil, let fragment = element.href?.cut(at: "#")?.after {
      // A mark such as "¶" tells a heading's address, and is none of its words.
      guard element.hasWords else {
        if context.style.headingLevel != nil, isRunOpen {
          runs.last?.anchor = fragment
        } else {
          note(anchor: fragment)
        }
        return nil
      }
      anchor = anchor ?? fragment
    }
    let isInline = Self.inlines.contains(name)
    guard link != nil || !(Self.decorations.contains(name) || isInline && outer.isPhrase) else {
      context.isPhrase = outer.isPhrase || name == "code"
      readChildren(of: element, in: context)
      return nil
    }

    let level: Int? = HTMLTree.level(of: name)
    context.style.slot = [context.path, role.hashValue].hashValue
    context.style.link = link ?? outer.style.link
    context.style.headingLevel = outer.style.headingLevel ?? level
    context.style.isBold = outer.style.isBold || name == "b" || name == "strong"
    if !classes.isEmpty, link == nil || !outer.style.isNamedTitle {
      context.style.isNamedTitle = classes.contains(where: \.namesTitle)
    }
    if name == "time" { context.style.time = element["datetime"].flatMap(Date.init(published:)) }
    context.isInArticle = outer.isInArticle || name == "article"
    context.isPhrase = context.style.headingLevel != nil || link != nil && element.hasOwnWords

    if isInline { isRunOpen = false } else { breakLine() }
    let start: Int = runs.count
    readChildren(of: element, in: context)
    // A picture or an overlay may be all that links a card.
    if link != nil, runs.count == start { startRun("", in: context) }
    if let level, outer.style.headingLevel == nil {
      settleHeading(from: start)
      if let heading = runs[start...].first(where: \.isHeading) { note(heading, at: level) }
    }
    if isInline { isRunOpen = false } else { breakLine() }
    guard runs.count > start, !isInline || link != nil || Self.openers.contains(name) else { return nil }
    parts.append(Part(name: name, path: context.path, role: role, runs: start..<runs.count))
    return parts.count - 1
  }

  /// Leaves a heading one run: its link, if that starts it or is half of it, and otherwise all its words.
  private mutating func settleHeading(from start: Int) {
    let own: [TextRun] = Array(runs[start...])
    guard own.count > 1 else { return }
    let length: Int = own.reduce(0) { $0 + $1.text.utf8.count }
    let main: TextRun? =
      own.first { $0.link != nil && 2 * $0.text.utf8.count >= length }
      ?? own.first { !$0.text.isEmpty }.flatMap { $0.link == nil ? nil : $0 }
    guard let main else {
      own[0].text = own.prose(limit: 400).oneLine
      own[0].style.link = nil
      own[0].style.headingLevel = own.compactMap(\.style.headingLevel).first
      runs.removeLast(own.count - 1)
      parts.removeLast(parts.reversed().prefix { $0.runs.lowerBound >= start }.count)
      return
    }
    for run in own where run !== main { run.style.headingLevel = nil }
  }

  private mutating func note(_ heading: TextRun, at level: Int) {
    headings.removeAll { $0.style.headingLevel ?? 0 >= level }
    heading.section = headings.last
    headings.append(heading)
  }

  private mutating func write(_ text: String, in context: Context) {
    guard text.utf8.contains(where: { !$0.isASCIISpace }) else {
      if let last = runs.last, last.line == prose.count - 1, last.text.utf8.last != 0x20 { last.text += " " }
      return
    }
    let start: String = text.shortened(toBytes: 2_000)
    if context.style.link == nil { prose[prose.count - 1] += start.collapsingSpaces.utf8.count }
    guard isRunOpen, let last = runs.last else { return startRun(start, in: context) }
    if last.text.utf8.count < 2_000 { last.text += start }
  }

  private mutating func startRun(_ text: String, in context: Context) {
    runs.append(TextRun(text, style: context.style, line: prose.count - 1, anchor: anchor))
    (isRunOpen, anchor) = (true, nil)
  }

  private mutating func breakLine() {
    isRunOpen = false
    if runs.last?.line == prose.count - 1 { prose.append(0) }
  }

  /// Of the anchors before a run the nearest counts, unless it is only a number, as in "id1", and so may move.
  private mutating func note(anchor id: String?) {
    guard let id, anchor == nil || !id.drop(while: \.isLetter).allSatisfy(\.isNumber) else { return }
    anchor = id
  }

  private func otherPage(_ reference: String) -> String? {
    guard !reference.hasPrefix("#"), let url = Link.resolve(reference, against: base) else { return nil }
    return url.prefix { $0 != "#" } == address ? nil : url
  }
}

extension Substring {
  /// As a class, such as "post-title" or "cardHeadline".
  fileprivate var namesTitle: Bool {
    ["title", "headline", "heading"].contains(where: contains) && !contains("sub")
  }
}
