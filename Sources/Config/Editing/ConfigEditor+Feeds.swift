import Model
import Text

/// A web feed to write into the config.
public struct NewFeed: Equatable, Sendable {
  public let name: String
  public let url: String
  public let notify: FeedSettings.Notify?
  public var tags: [String]

  public init(name: String, url: String, notify: FeedSettings.Notify? = nil, tags: [String] = []) {
    self.name = name
    self.url = url
    self.notify = notify
    self.tags = tags
  }

  /// A short lower-case name from a feed's title or else its site, and none of those `taken`.
  public static func name(title: String?, url: String, avoiding taken: Set<String>) -> String {
    let words: [[Substring]] = [title, Link(url)?.site].map { text in
      (text ?? "").lowercased().filter { $0 != "'" && $0 != "’" }.split { !$0.isLetter && !$0.isNumber }
    }
    let stem: String =
      words.first { !$0.isEmpty }?.prefix(4).map { $0.prefix(24) }.joined(separator: "-") ?? "feed"
    var name: String = stem
    var number: Int = 1
    while taken.contains(name) {
      number += 1
      name = "\(stem)-\(number)"
    }
    return name
  }

  fileprivate var lines: [String] {
    ["[feeds.\(name.tomlKey)]", "url = \(url.tomlQuoted)"]
      + (notify.map { ["notify = \($0.rawValue.tomlQuoted)"] } ?? [])
      + (tags.isEmpty ? [] : ["tags = [\(tags.map(\.tomlQuoted).joined(separator: ", "))]"])
  }
}

extension ConfigEditor {
  /// Appends a table for each feed.
  public mutating func add(_ feeds: [NewFeed]) throws(Failure) {
    guard !feeds.isEmpty else { return }
    let source: SourceText = SourceText(text)
    let isBlank: Bool = source.count == source.start(ofLine: 1)
    let gap: [String] = isBlank ? [] : source[source.count - 1] == "\n" ? [""] : ["", ""]
    let lines: [String] = gap + feeds.flatMap { $0.lines + [""] }
    try apply([(source.count..<source.count, lines.joined(separator: source.newline))], to: source)
  }

  /// Removes a feed's table, and returns whether it had one. Comments on lines of their own stay.
  public mutating func removeFeed(named name: String) throws(Failure) -> Bool {
    guard let feeds = root["feeds"], let feed = feeds[name] else { return false }
    let source: SourceText = SourceText(text)
    guard source[source.offset(of: feeds.start)] != "{" else {
      throw Failure(
        "`feeds` is written as one inline table, which cannot be edited safely; remove `\(name)` by hand")
    }
    var lines: Set<Int> = Self.lines(of: feed)
    // The blank line that set the table apart goes with it.
    let above: Int = feed.keyStart.line - 1
    if above >= 1, source.line(above).allSatisfy(\.isWhitespace),
      source.line((lines.max() ?? above) + 1).allSatisfy(\.isWhitespace)
    {
      lines.insert(above)
    }
    try apply(lines.map { (source.start(ofLine: $0)..<source.start(ofLine: $0 + 1), "") }, to: source)
    return true
  }

  private static func lines(of node: TOML) -> Set<Int> {
    guard case .table(let members) = node.value else { return Set(node.keyStart.line...node.end.line) }
    return members.reduce([node.keyStart.line]) { $0.union(lines(of: $1)) }
  }
}
