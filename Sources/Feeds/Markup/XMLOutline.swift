import Text

/// The coarse shape of an XML document, which can be found even where a parser gives up.
struct XMLOutline {
  struct Root {
    let name: String
    /// Its start tag.
    let tag: Range<Int>

    var localName: String { (name.cut(at: ":")?.after ?? name).lowercased() }
  }

  /// How far into a document its root may start.
  private static let prologLimit: Int = 65_536
  private static let rootNames: Set<String> = ["rss", "rdf", "feed", "opml", "html"]

  let bytes: [UInt8]

  /// The first element. Some servers print a warning or two before a feed, so a known root is preferred.
  var root: Root? {
    var first: Root?
    var index = 0
    while let start = nextTag(from: index), start < Self.prologLimit || first == nil,
      let end = bytes.tag(at: start).end
    {
      index = end
      guard bytes[start + 1].isASCIILetter else { continue }
      let candidate = Root(
        name: String(decoding: bytes[TagHead(in: bytes, at: start).spelling], as: UTF8.self), tag: start..<end
      )
      if Self.rootNames.contains(candidate.localName) { return candidate }
      first = first ?? candidate
    }
    return first
  }

  var looksLikePage: Bool { ["html", "head", "body", "link", "meta", "title"].contains(root?.localName) }

  func isClosed(_ root: Root) -> Bool {
    let name = TagName(stringLiteral: root.name)
    var index: Int = root.tag.upperBound
    while let start = nextTag(from: index) {
      let head = TagHead(in: bytes, at: start)
      if head.isClosing, head.name == name {
        return bytes.tag(at: start).end != nil
      }
      index = start + 1
    }
    return false
  }

  /// Each element called `name`, up to its end tag or else the next one's start.
  func spans(of name: TagName) -> [Range<Int>] {
    var spans: [Range<Int>] = []
    var open: Int?
    var index = 0
    while let start = nextTag(from: index) {
      index = start + 1
      let head = TagHead(in: bytes, at: start)
      guard head.name == name else { continue }
      if let open {
        spans.append(open..<(head.isClosing ? min(bytes.count, head.spelling.endIndex + 1) : start))
      }
      open = head.isClosing ? nil : start
    }
    return spans + (open.map { [$0..<bytes.count] } ?? [])
  }

  /// The next `<` that is outside CDATA sections and comments, and not the last byte.
  func nextTag(from start: Int) -> Int? {
    var index: Int = start
    while let found = bytes.index(of: UInt8(ascii: "<"), from: index), found + 1 < bytes.count {
      let isCDATA = bytes.has("<![cdata[", at: found)
      guard isCDATA || bytes.has("<!--", at: found) else { return found }
      index = bytes.index(past: isCDATA ? "]]>" : "-->", from: found) ?? bytes.count
    }
    return nil
  }
}
