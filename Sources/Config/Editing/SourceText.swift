import Settings

/// A file's text, addressed by the lines and columns that toml++ reports.
struct SourceText {
  private var scalars: [Unicode.Scalar]
  private var lineStarts: [Int]
  /// The file's own line ending.
  let newline: String

  init(_ text: String) {
    let scalars: [Unicode.Scalar] = Array(text.unicodeScalars)
    self.scalars = scalars
    lineStarts =
      [scalars.first == "\u{FEFF}" ? 1 : 0] + scalars.indices.filter { scalars[$0] == "\n" }.map { $0 + 1 }
    newline = lineStarts.count > 1 && scalars[..<lineStarts[1]].suffix(2) == ["\r", "\n"] ? "\r\n" : "\n"
  }

  var count: Int { scalars.count }

  subscript(offset: Int) -> Unicode.Scalar? { scalars.indices.contains(offset) ? scalars[offset] : nil }

  subscript(range: Range<Int>) -> String { String(String.UnicodeScalarView(scalars[range])) }

  func offset(of position: TOML.Position) -> Int {
    min(count, start(ofLine: position.line) + position.column - 1)
  }

  /// The end of the text, for a line past the last.
  func start(ofLine line: Int) -> Int { line <= lineStarts.count ? lineStarts[line - 1] : count }

  func line(_ number: Int) -> String { self[start(ofLine: number)..<start(ofLine: number + 1)] }

  /// Where the line that holds `offset` ends, before its line ending.
  func endOfLine(at offset: Int) -> Int {
    scalars[offset...].firstIndex { $0 == "\r" || $0 == "\n" } ?? count
  }

  /// The first offset from `offset` on that is not a space or tab.
  func skippingBlanks(from offset: Int) -> Int {
    scalars[offset...].firstIndex { $0 != " " && $0 != "\t" } ?? count
  }

  /// The comma that follows an element ending at `offset`, past any comments and line breaks.
  func comma(after offset: Int) -> Int? {
    var index: Int = offset
    while let scalar = self[index], scalar == "#" || scalar.properties.isWhitespace {
      index = scalar == "#" ? endOfLine(at: index) : index + 1
    }
    return self[index] == "," ? index : nil
  }

  /// The text with each range replaced. Ranges may overlap.
  func replacing(_ edits: [(range: Range<Int>, text: String)]) -> String {
    var result = ""
    var copied = 0
    for (range, text) in edits.sorted(by: { $0.range.lowerBound < $1.range.lowerBound }) {
      result += self[copied..<max(copied, range.lowerBound)] + text
      copied = max(copied, range.upperBound)
    }
    return result + self[copied..<count]
  }
}
