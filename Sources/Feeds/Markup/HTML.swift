import Text

/// Gets the text out of a fragment of HTML.
public enum HTML {
  private static let blocks: Set<String> = [
    "p", "br", "div", "li", "ul", "ol", "dt", "dd", "tr", "table", "pre", "blockquote", "hr", "h1", "h2",
    "h3", "h4",
    "h5", "h6", "section", "article", "header", "footer", "figure", "figcaption",
  ]

  /// Without tags, scripts and styles, with entities decoded, and with a line for each paragraph.
  public static func text(_ html: String) -> String {
    let bytes: [UInt8] = Array(html.utf8)
    var writer: ProseWriter = ProseWriter(capacity: bytes.count)
    var index: Int = 0
    // Once one tag never ends, none after it does; looking again each time would be quadratic.
    var tagsCanEnd: Bool = true
    while index < bytes.count {
      if bytes[index] == UInt8(ascii: "<"), tagsCanEnd, startsTag(bytes, at: index) {
        if let end = skipTag(in: bytes, at: index, writer: &writer) {
          index = end
          continue
        }
        tagsCanEnd = false
      } else if bytes[index] == UInt8(ascii: "&"), let entity = Entity(in: bytes, at: index),
        let scalar = entity.scalar
      {
        for byte in scalar.utf8 { writer.write(byte) }
        index = entity.end
        continue
      }
      writer.write(bytes[index])
      index += 1
    }
    return String(decoding: writer.bytes, as: UTF8.self)
  }

  /// Decodes well-formed entities and leaves all else, `<` included, as it is.
  public static func decodingEntities(_ text: String) -> String {
    guard text.utf8.contains(UInt8(ascii: "&")) else { return text }
    let bytes: [UInt8] = Array(text.utf8)
    var result: [UInt8] = []
    var index: Int = 0
    while index < bytes.count {
      if bytes[index] == UInt8(ascii: "&"), let entity = Entity(in: bytes, at: index),
        let scalar = entity.scalar
      {
        result += scalar.utf8
        index = entity.end
      } else {
        result.append(bytes[index])
        index += 1
      }
    }
    return String(decoding: result, as: UTF8.self)
  }

  /// One line from a title that may or may not be HTML. A tag that is closed again is markup. One that is
  /// not, as in "<b> vs <strong>", is the subject.
  public static func title(_ text: String) -> String {
    guard text.utf8.contains(UInt8(ascii: "<")) else { return decodingEntities(text).collapsingSpaces }
    let bytes: [UInt8] = Array(text.utf8)
    let markup: Set<Int> = markupStarts(in: bytes)
    let escaped: [UInt8] = bytes.indices.flatMap { index in
      bytes[index] == UInt8(ascii: "<") && !markup.contains(index) ? Array("&lt;".utf8) : [bytes[index]]
    }
    return self.text(String(decoding: escaped, as: UTF8.self)).collapsingSpaces
  }

  static func isMarkup(_ text: String) -> Bool { !markupStarts(in: Array(text.utf8)).isEmpty }

  /// Where the tags start that are paired, or that plainly stand alone.
  private static func markupStarts(in bytes: [UInt8]) -> Set<Int> {
    var starts: Set<Int> = []
    var open: [[UInt8]: [Int]] = [:]
    for index in bytes.indices where bytes[index] == UInt8(ascii: "<") {
      if bytes.has("<br/>", at: index) || bytes.has("<br />", at: index) || bytes.has("<img ", at: index) {
        starts.insert(index)
      } else if bytes.has("</", at: index) {
        let name: [UInt8] = bytes.tagName(at: index + 2).map(\.asciiLowercased)
        if let opening = open[name]?.popLast() { starts.formUnion([opening, index]) }
      } else if startsTag(bytes, at: index) {
        open[bytes.tagName(at: index + 1).map(\.asciiLowercased), default: []].append(index)
      }
    }
    return starts
  }

  private static func startsTag(_ bytes: [UInt8], at index: Int) -> Bool {
    index + 1 < bytes.count && (bytes[index + 1].isASCIILetter || "/!?".utf8.contains(bytes[index + 1]))
  }

  private static func skipTag(in bytes: [UInt8], at start: Int, writer: inout ProseWriter) -> Int? {
    if bytes.has("<!--", at: start) { return bytes.index(past: "-->", from: start + 4) }
    guard let end = bytes.endOfTag(from: start) else { return nil }
    let isClosing: Bool = bytes[start + 1] == UInt8(ascii: "/")
    let name: String = String(decoding: bytes.tagName(at: start + (isClosing ? 2 : 1)), as: UTF8.self)
      .lowercased()
    switch name {
    case "script" where !isClosing: return bytes.index(past: "</script>", from: end) ?? bytes.count
    case "style" where !isClosing: return bytes.index(past: "</style>", from: end) ?? bytes.count
    case "td", "th": writer.write(0x20)
    default: if blocks.contains(name) { writer.breakLine() }
    }
    return end
  }
}

/// Writes text with white space as a browser shows it: collapsed, and absent at the ends.
private struct ProseWriter {
  private(set) var bytes: [UInt8] = []
  private var separator: UInt8?

  init(capacity: Int) {
    bytes.reserveCapacity(capacity)
  }

  mutating func write(_ byte: UInt8) {
    guard !byte.isASCIISpace else {
      separator = separator ?? 0x20
      return
    }
    if let separator, !bytes.isEmpty { bytes.append(separator) }
    separator = nil
    bytes.append(byte)
  }

  mutating func breakLine() {
    separator = 0x0A
  }
}
