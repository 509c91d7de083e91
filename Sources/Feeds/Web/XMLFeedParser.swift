import Text

/// Reads RSS 0.9x, 1.0 and 2.0, and Atom 0.3 and 1.0.
enum XMLFeedParser {
  /// Each salvaged entry takes a parser of its own, which reads the root's tag again.
  private static let salvageLimit: (entries: Int, rootBytes: Int) = (5_000, 4_096)

  static func parse(_ bytes: [UInt8], base: String?, wanted: Int) throws(Failure) -> WebFeed {
    let outline: XMLOutline = XMLOutline(bytes: try XMLMender.mend(bytes))
    guard let root = outline.root, ["rss", "rdf", "feed", "channel"].contains(root.localName) else {
      let isPage: Bool = outline.root?.localName == "html"
      throw Failure(
        isPage
          ? "it is a web page, not a feed; `newsbell add URL` finds a page's feed"
          : "it is not an RSS, Atom or JSON feed")
    }
    do {
      let builder: FeedBuilder = FeedBuilder(base: base, wanted: wanted)
      try XMLReader().read(outline.bytes[root.tag.lowerBound...], into: builder)
      return builder.feed
    } catch {
      guard case .malformed = error else { throw Failure(error.description) }
      guard outline.isClosed(root) else {
        throw Failure("it is cut short: its <\(root.localName)> is never closed")
      }
      var feed: WebFeed = try salvage(outline, root: root, base: base)
      guard !feed.entries.isEmpty else { throw Failure(error.description) }
      feed.warnings = ["\(error), so its entries were read one by one"]
      return feed
    }
  }

  /// Reads each entry as a document of its own, so that one's broken markup cannot swallow the next.
  private static func salvage(_ outline: XMLOutline, root: XMLOutline.Root, base: String?) throws(Failure)
    -> WebFeed
  {
    var feed: WebFeed = WebFeed()
    let spans: [Range<Int>] = outline.spans(of: root.localName == "feed" ? "entry" : "item")
    guard spans.count <= salvageLimit.entries, root.tag.count <= salvageLimit.rootBytes else { return feed }
    let reader: XMLReader = XMLReader()
    for span in spans {
      let builder: FeedBuilder = FeedBuilder(base: base)
      do {
        try reader.read(
          outline.bytes[root.tag] + outline.bytes[span] + "</\(root.name)>".utf8, into: builder,
          recovering: true)
      } catch {
        throw Failure(error.description)
      }
      builder.finishEntry()
      feed.entries += builder.feed.entries.prefix(1)
    }
    return feed
  }
}
