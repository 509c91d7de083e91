import Rules
import Settings
import Text

extension ConfigEditor {
  /// The lists of words at the top level.
  public enum List: String, CaseIterable, Sendable {
    case keywords, topics, mute
  }

  /// Finds a table in the config as it stands, since each edit moves it.
  typealias Place = (ConfigEditor) -> TOML?

  /// Returns the words that were not there yet.
  @discardableResult
  public mutating func add(_ words: [String], to list: List) throws(Failure) -> [String] {
    try add(words, to: list.rawValue, in: \.root)
  }

  /// Returns whether the word was there.
  public mutating func remove(_ word: String, from list: List) throws(Failure) -> Bool {
    try remove(word, from: list.rawValue, in: \.root)
  }

  @discardableResult
  mutating func add(_ words: [String], to key: String, in place: Place) throws(Failure) -> [String] {
    guard let table = place(self) else { return [] }
    let known = Set(Self.words(in: table[key]).map { $0.lowercased() })
    let fresh: [String] = words.uniqued { $0.lowercased() }.filter { !known.contains($0.lowercased()) }
    guard !fresh.isEmpty else { return [] }

    let source = SourceText(text)
    let items: [String] = fresh.map(\.tomlQuoted)
    let inline = items.joined(separator: ", ")
    guard let node = table[key] else {
      guard List(rawValue: key) != nil else {
        try set(key, to: "[\(inline)]", in: table)
        return fresh
      }
      let start: Int = source.start(ofLine: lineForTopLevelKey(in: source))
      let opening: String = start > source.start(ofLine: 1) && source[start - 1] != "\n" ? source.newline : ""
      try apply([(start..<start, "\(opening)\(key) = [\(inline)]\(source.newline)")], to: source)
      return fresh
    }
    let start: Int = source.offset(of: node.start)
    let end: Int = source.offset(of: node.end)
    if source[start] != "[" {
      try apply([(start..<start, "["), (end..<end, ", \(inline)]")], to: source)
    } else if let last = node.children.last {
      try apply(appending(items, after: last, in: node, of: source), to: source)
    } else {
      try apply([(start + 1..<start + 1, inline)], to: source)
    }
    return fresh
  }

  @discardableResult
  mutating func remove(_ word: String, from key: String, in place: Place) throws(Failure) -> Bool {
    var wasThere = false
    while let node = place(self)?[key],
      let index = Self.words(in: node).firstIndex(where: { $0.lowercased() == word.trimmed.lowercased() })
    {
      let source = SourceText(text)
      let start: Int = source.offset(of: node.start)
      if source[start] == "[" {
        try apply(removing(at: index, from: node.children, of: source).map { ($0, "") }, to: source)
      } else {
        try apply([(start..<source.offset(of: node.end), "[]")], to: source)
      }
      wasThere = true
    }
    return wasThere
  }

  /// As they are written, one for each element.
  private static func words(in node: TOML?) -> [String] {
    guard let node else { return [] }
    return (node.children.isEmpty ? [node] : node.children).compactMap { element in
      if case .integer(let number) = element.value { String(number) } else { element.string?.oneLine.trimmed }
    }
  }

  /// Above the first setting or table, and above the comment that introduces it.
  private func lineForTopLevelKey(in source: SourceText) -> Int {
    guard var line = root.children.first?.keyStart.line else { return .max }
    while line > 1, source.line(line - 1).trimmed.hasPrefix("#") { line -= 1 }
    return line
  }

  /// Follows the list's own layout: all on one line, or one item a line.
  private func appending(
    _ items: [String], after last: TOML, in list: TOML, of source: SourceText
  ) -> [(range: Range<Int>, text: String)] {
    let end: Int = source.offset(of: last.end)
    let indent: String = source[source.start(ofLine: last.start.line)..<source.offset(of: last.start)]
    let comma: Int? = source.comma(after: end)
    let lineEnd: Int = source.endOfLine(at: end)
    guard indent.allSatisfy(\.isWhitespace), list.end.line > last.end.line, comma ?? 0 < lineEnd else {
      return [(end..<end, items.map { ", " + $0 }.joined())]
    }
    let lines = items.map { source.newline + indent + $0 }.joined(separator: ",")
    return comma == nil ? [(end..<end, ","), (lineEnd..<lineEnd, lines)] : [(lineEnd..<lineEnd, lines + ",")]
  }

  /// The element, one comma beside it, and its line if nothing else is on that.
  private func removing(at index: Int, from elements: [TOML], of source: SourceText) -> [Range<Int>] {
    let element: TOML = elements[index]
    let start: Int = source.offset(of: element.start)
    var end: Int = source.offset(of: element.end)
    var ranges: [Range<Int>] = []
    if let comma = source.comma(after: end) {
      if comma == source.skippingBlanks(from: end) {
        end = comma + 1
      } else {
        ranges.append(comma..<comma + 1)
      }
      end = source.skippingBlanks(from: end)
    } else if index > 0, let comma = source.comma(after: source.offset(of: elements[index - 1].end)) {
      ranges.append(comma..<(source.skippingBlanks(from: comma + 1) == start ? start : comma + 1))
    }
    let lineStart: Int = source.start(ofLine: element.start.line)
    let isAlone =
      source.skippingBlanks(from: lineStart) == start
      && source.skippingBlanks(from: end) == source.endOfLine(at: end)
    return ranges + [isAlone ? lineStart..<source.start(ofLine: element.end.line + 1) : start..<end]
  }
}
