import Text

/// One line for a terminal. Its text is made harmless as it comes in, so only styles ever emit escapes.
struct StyledText {
  enum Style: String {
    case bold = "1"
    case faint = "2"
    case good = "32"
    case warning = "33"
    case bad = "31"
    case match = "1;33"
  }

  private struct Run {
    var text: String
    let style: Style?
    let link: String?
  }

  private var runs: [Run]

  init(_ text: String?, _ style: Style? = nil, link: String? = nil) {
    runs = [Run(text: text?.terminalSafe ?? "", style: style, link: link)]
  }

  /// `ranges` are offsets into the text's UTF-8, in any order.
  init(_ text: String, highlighting ranges: [Range<Int>], link: String?) {
    let bytes = Array(text.utf8)
    var position = 0
    self.init(nil)
    for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) + [bytes.count..<bytes.count] {
      let marked: Range<Int> = range.clamped(to: position..<bytes.count)
      runs +=
        StyledText(String(decoding: bytes[position..<marked.lowerBound], as: UTF8.self), link: link).runs
      runs += StyledText(String(decoding: bytes[marked], as: UTF8.self), .match, link: link).runs
      position = marked.upperBound
    }
  }

  static func + (first: StyledText, second: StyledText) -> StyledText {
    var joined: StyledText = first
    joined.runs += second.runs
    return joined
  }

  var width: Int { runs.reduce(0) { $0 + $1.text.width } }

  func fitted(to cells: Int) -> StyledText {
    guard width > cells else { return self }
    var result = StyledText(nil)
    for var run in runs {
      let room: Int = cells - result.width
      let isLast = run.text.width >= room
      if isLast { run.text = (run.text + "  ").fitted(to: room) }
      result.runs.append(run)
      if isLast { break }
    }
    return result
  }

  func rendered(isStyled: Bool) -> String {
    runs.map { run in
      guard isStyled, !run.text.isEmpty else { return run.text }
      let coloured: String = run.style.map { "\u{1B}[\($0.rawValue)m\(run.text)\u{1B}[0m" } ?? run.text
      return run.link.map { "\u{1B}]8;;\($0.terminalSafe)\u{1B}\\\(coloured)\u{1B}]8;;\u{1B}\\" } ?? coloured
    }.joined()
  }
}
