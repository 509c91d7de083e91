import Text

/// Reads RSS 0.9x, 1.0 and 2.0, and Atom 0.3 and 1.0.
enum XMLFeedParser {
  static func parse(_ bytes: [UInt8], base: String?) throws(Failure) -> WebFeed {
    let outline: XMLOutline = XMLOutline(bytes: try XMLMender.mend(bytes))
    guard let root = outline.root, ["rss", "rdf", "feed", "channel"].contains(root.localName) else {
      let isPage: Bool = outline.root?.localName == "html"
      throw Failure(
        isPage
          ? "it is a web page, not a feed; `newsbell add URL` finds a page's feed"
          : "it is not an RSS, Atom or JSON feed")
    }
    let builder: FeedBuilder = FeedBuilder(base: base)
    do {
      try XML.read(outline.bytes[root.tag.lowerBound...], into: builder)
      return builder.feed
    } catch .malformed(let flaw) {
      guard outline.isClosed(root) else {
        throw Failure("it is cut short: its <\(root.localName)> is never closed")
      }
      return try salvage(outline, root: root, flaw: flaw, base: base)
    } catch {
      throw Failure(error.description)
    }
  }

  /// Reads each entry as a document of its own, so that one's broken markup cannot swallow the next.
  private static func salvage(
    _ outline: XMLOutline, root: XMLOutline.Root, flaw: String, base: String?
  ) throws(Failure) -> WebFeed {
    var feed: WebFeed = WebFeed()
    let spans: [Range<Int>] = outline.spans(of: root.localName == "feed" ? "entry" : "item")
    // The root's tag is read again with every entry.
    guard root.tag.count <= 4_096 else { throw Failure("its XML is broken (\(flaw))") }
    for span in spans {
      let builder: FeedBuilder = FeedBuilder(base: base)
      do {
        try XML.read(
          outline.bytes[root.tag] + outline.bytes[span] + "</\(root.name)>".utf8, into: builder,
          recovering: true)
      } catch {
        throw Failure(error.description)
      }
      builder.finishEntry()
      feed.entries += builder.feed.entries.prefix(1)
    }
    guard !feed.entries.isEmpty else { throw Failure("its XML is broken (\(flaw))") }
    feed.warnings = ["its XML is broken (\(flaw)), so its entries were read one by one"]
    return feed
  }
}
