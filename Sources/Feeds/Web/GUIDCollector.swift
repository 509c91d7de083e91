import Text

/// Reads only the guid of each of a feed's entries.
final class GUIDCollector: XMLHandler {
  /// No guid is longer, in practice.
  private static let longestText: Int = 300

  private var guids: [String?] = []
  private var depth: Int = 0
  private var entryDepth: Int?
  private(set) var wantsText: Bool = false

  var isFull: Bool { guids.count > Listing.entryLimit }

  /// For mended XML whose root element is at `root`.
  static func guids(in bytes: [UInt8], root: Int) throws(XMLReader.ReadError) -> [String?] {
    let collector = GUIDCollector()
    try XMLReader().read(withoutLongTexts(bytes, from: root)[...], into: collector)
    return collector.guids
  }

  /// Most of a parser's time goes to the escaped HTML of the entries' bodies. A stretch from `>` to `<` with neither
  /// between holds no markup, and ends no CDATA section or comment.
  private static func withoutLongTexts(_ bytes: [UInt8], from start: Int) -> [UInt8] {
    var kept: [UInt8] = []
    kept.reserveCapacity(bytes.count)
    var copied: Int = start
    var tag: Int = start
    while let next = bytes.index(of: UInt8(ascii: "<"), from: tag + 1) {
      defer { tag = next }
      guard next - tag > longestText, let close = bytes.index(of: UInt8(ascii: ">"), from: tag, before: next),
        next - close > longestText, bytes.index(of: UInt8(ascii: ">"), from: close + 1, before: next) == nil
      else { continue }
      kept += bytes[copied...close]
      copied = next
    }
    kept += bytes[copied...]
    return kept
  }

  func start(_ element: XMLElement) {
    depth += 1
    if let entryDepth {
      wantsText = depth == entryDepth + 1 && (element.name == "guid" || element.name == "id")
    } else if element.name == "item" || element.name == "entry" {
      entryDepth = depth
      guids.append(element["about"]?.trimmed.nonEmpty)
    }
  }

  func text(_ bytes: [UInt8]) {
    if let guid = String(decoding: bytes, as: UTF8.self).trimmed.nonEmpty { guids[guids.count - 1] = guid }
  }

  func end() {
    if depth == entryDepth { entryDepth = nil }
    depth -= 1
    wantsText = false
  }
}
