import FoundationEssentials
import Text

/// A stretch of a page's text that is set in one way: a heading, a link, a date, or what stands between them.
final class TextRun {
  /// What the elements around it make of it.
  struct Style {
    /// The same for runs in the same place of units that are built alike.
    var slot: Int = 0
    /// The other page that it leads to.
    var link: String?
    var headingLevel: Int?
    /// Whether its markup calls it a title.
    var isNamedTitle: Bool = false
    var isBold: Bool = false
    var time: Date?
  }

  var style: Style
  let line: Int
  /// The fragment that leads to it.
  var anchor: String?
  /// For a heading, the higher one that it stands under.
  var section: TextRun?
  /// With the page's own spaces.
  var text: String
  lazy var label: Label = Label(text, isHeading: isHeading)

  init(_ text: String, style: Style, line: Int, anchor: String?) {
    self.text = text
    self.style = style
    self.line = line
    self.anchor = anchor
  }

  var link: String? { style.link }
  var isHeading: Bool { style.headingLevel != nil }
  var isDate: Bool { style.time != nil || label.isOnlyDate }

  /// How far its markup makes it stand out, where plain text is 1.
  var prominence: Double {
    let heading: Double? = style.headingLevel.map { 4 - Double($0) / 5 }
    return (heading ?? (style.isNamedTitle ? 2.5 : style.isBold ? 1.5 : 1)) * (link == nil ? 1 : 2)
  }

  /// How much its words look like a title, from 0 to 1.
  var likeness: Double {
    if isDate { return isHeading ? 0.6 : link == nil ? 0.1 : 0.3 }
    let isSentence = !isHeading && (label.text.last.map(".…。".contains) == true || label.text.count > 140)
    if label.release != nil { return isSentence ? 0.55 : 1 }
    return [0, 0.5, 0.7, 1][min(3, label.wordCount)] * (isSentence ? 0.5 : 1)
  }
}

extension Collection<TextRun> {
  /// The start of their text, with the page's lines.
  func prose(limit: Int) -> String {
    var (text, line): (String, Int?) = ("", first?.line)
    for run in self.prefix(limit / 4) where text.utf8.count < limit {
      text += (run.line == line ? "" : "\n") + run.text.oneLine
      line = run.line
    }
    return text.split(separator: "\n").map { String($0).collapsingSpaces }.joined(separator: "\n")
      .shortened(toBytes: limit)
  }
}
