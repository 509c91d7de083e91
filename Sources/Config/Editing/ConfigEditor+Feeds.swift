import Settings
import Text

extension ConfigEditor {
  /// Appends a table for each feed.
  public mutating func add(_ feeds: [NewFeed]) throws(Failure) {
    guard !feeds.isEmpty else { return }
    let source = SourceText(text)
    let isBlank = source.count == source.start(ofLine: 1)
    let gap: [String] = isBlank ? [] : source[source.count - 1] == "\n" ? [""] : ["", ""]
    let lines: [String] = gap + feeds.flatMap { $0.lines + [""] }
    try apply([(source.count..<source.count, lines.joined(separator: source.newline))], to: source)
  }

  /// Removes a feed's table, and returns whether it had one. Comments on lines of their own stay.
  public mutating func removeFeed(named name: String) throws(Failure) -> Bool {
    guard let feeds = root["feeds"], let feed = feeds[name] else { return false }
    let source = SourceText(text)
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
