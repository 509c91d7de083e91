import Text

/// Reads each entry of a broken feed as a document of its own, so that one's markup cannot swallow the next.
struct FeedSalvager {
  /// Each entry takes a parser of its own, which reads the root's tag again.
  static let entryLimit: Int = 5_000
  private static let longestRoot: Int = 4_096
  /// The elements into which publishers paste HTML as it is.
  private static let prose: [TagName] = ["title", "description", "summary", "content", "content:encoded"]

  let outline: XMLOutline
  let root: XMLOutline.Root

  private var bytes: [UInt8] { outline.bytes }

  func entries(base: String?) throws(XMLReader.ReadError) -> [WebFeed.Entry] {
    guard root.tag.count <= Self.longestRoot else { return [] }
    let reader = XMLReader()
    var entries: [WebFeed.Entry] = []
    for span in outline.spans(of: root.localName == "feed" ? "entry" : "item").prefix(Self.entryLimit) {
      let builder = FeedBuilder(base: base)
      try reader.read(
        bytes[root.tag] + flatteningProse(in: span) + "</\(root.name)>".utf8, into: builder, recovering: true)
      builder.finishEntry()
      entries += builder.feed.entries.prefix(1)
    }
    return entries
  }

  /// Writes each tag inside prose as an empty element. Lines still break there, and a `<br>` or `<p>` that is
  /// never closed no longer takes in the link and guid that follow.
  private func flatteningProse(in span: Range<Int>) -> [UInt8] {
    var result: [UInt8] = []
    var copied: Int = span.lowerBound
    var next: Int = span.lowerBound
    var inside: TagName?
    while let start = outline.nextTag(from: next), start < span.upperBound,
      let end = bytes.tag(at: start, before: span.upperBound).end
    {
      next = end
      let head = TagHead(in: bytes, at: start)
      if inside == nil {
        if !head.isClosing, !bytes.has("/>", at: end - 2), Self.prose.contains(head.name) {
          inside = head.name
        }
      } else if head.isClosing, head.name == inside {
        inside = nil
      } else if head.name != .script, head.name != .style {
        result += bytes[copied..<start]
        if bytes[head.spelling.lowerBound].isASCIILetter {
          result += "<".utf8 + bytes[head.spelling] + "/>".utf8
        }
        copied = end
      }
    }
    // Prose that is never closed would have taken the rest of the entry with it.
    return inside == nil ? result + bytes[copied..<span.upperBound] : Array(bytes[span])
  }
}
