import Model
import Text

/// Gets the text out of a fragment of HTML.
public enum HTML {
  private static let blocks: [TagName] = [
    "p", "br", "div", "li", "ul", "ol", "dt", "dd", "tr", "table", "pre", "blockquote", "hr", "h1", "h2",
    "h3", "h4", "h5", "h6", "section", "article", "header", "footer", "figure", "figcaption",
  ]
  /// How much is read of a text that may or may not be HTML.
  private static let longestDoubtful: Int = 256 << 10

  /// Without tags, scripts and styles, with entities decoded, and with a line for each paragraph.
  /// It stops a little past what a story can hold.
  public static func text(_ html: String) -> String {
    text(of: Array(html.utf8)) { _ in true }
  }

  /// Decodes well-formed entities and leaves all else, `<` included, as it is.
  public static func decodingEntities(_ text: String) -> String {
    guard text.contains(byte: UInt8(ascii: "&")) else { return text }
    let bytes = Array(text.utf8)
    var result: [UInt8] = []
    var index = 0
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
  public static func title(_ whole: String) -> String {
    let title: String = whole.shortened(toBytes: longestDoubtful)
    guard title.contains(byte: UInt8(ascii: "<")) else { return decodingEntities(title).collapsingSpaces }
    let bytes = Array(title.utf8)
    let isMarkup: [Bool] = markupStarts(in: bytes)
    return text(of: bytes) { isMarkup[$0] }.collapsingSpaces
  }

  static func isMarkup(_ text: String) -> Bool {
    markupStarts(in: Array(text.utf8.prefix(longestDoubtful))).contains(true)
  }

  private static func text(of bytes: [UInt8], isMarkup: (Int) -> Bool) -> String {
    var writer = ProseWriter(capacity: min(bytes.count, Story.textLimit))
    var index = 0
    // Once one tag never ends, none after it does; looking again each time would be quadratic.
    var tagsCanEnd = true
    while index < bytes.count, writer.bytes.count <= Story.textLimit + 4 {
      if bytes[index] == UInt8(ascii: "<"), tagsCanEnd, startsTag(bytes, at: index), isMarkup(index) {
        if let (head, end) = markup(in: bytes, at: index) {
          if head.name == .cell || head.name == .headingCell { writer.write(0x20) }
          if blocks.contains(head.name) { writer.breakLine() }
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

  /// For each byte, whether a tag starts there that is paired, or that plainly stands alone.
  private static func markupStarts(in bytes: [UInt8]) -> [Bool] {
    var starts: [Bool] = Array(repeating: false, count: bytes.count)
    var open: [(name: TagName, start: Int)] = []
    for index in bytes.indices where bytes[index] == UInt8(ascii: "<") && startsTag(bytes, at: index) {
      let head = TagHead(in: bytes, at: index)
      if bytes.has("<br/>", at: index) || bytes.has("<br />", at: index) || bytes.has("<img ", at: index) {
        starts[index] = true
      } else if head.isClosing {
        // Only the latest few are searched, or this would be quadratic.
        guard let place = open.suffix(64).lastIndex(where: { $0.name == head.name }) else { continue }
        starts[open.remove(at: place).start] = true
        starts[index] = true
      } else {
        open.append((head.name, index))
      }
    }
    return starts
  }

  static func startsTag(_ bytes: [UInt8], at index: Int) -> Bool {
    guard index + 1 < bytes.count else { return false }
    return switch bytes[index + 1] {
    case UInt8(ascii: "/"), UInt8(ascii: "!"), UInt8(ascii: "?"): true
    case let next: next.isASCIILetter
    }
  }

  /// The tag at `start` and where it ends, which for a comment, script or style is past all that it holds.
  static func markup(in bytes: [UInt8], at start: Int) -> (head: TagHead, end: Int)? {
    let head = TagHead(in: bytes, at: start)
    if bytes.has("<!--", at: start) { return bytes.index(past: "-->", from: start + 4).map { (head, $0) } }
    guard let end = bytes.tag(at: start).end else { return nil }
    return switch head.name {
    case .script where !head.isClosing: (head, bytes.index(past: "</script>", from: end) ?? bytes.count)
    case .style where !head.isClosing: (head, bytes.index(past: "</style>", from: end) ?? bytes.count)
    default: (head, end)
    }
  }
}
