import Text

/// Reads RSS 0.9x, 1.0 and 2.0, and Atom 0.3 and 1.0.
enum XMLFeedParser {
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
      return try read(outline, from: root, base: base, wanted: wanted)
    } catch .over(let limit) {
      throw Failure("\(limit); ask its publisher for a smaller or simpler feed")
    } catch {
      throw Failure(
        outline.isClosed(root)
          ? error.description : "it is cut short: its <\(root.localName)> is never closed")
    }
  }

  private static func read(_ outline: XMLOutline, from root: XMLOutline.Root, base: String?, wanted: Int)
    throws(XMLReader.ReadError) -> WebFeed
  {
    do {
      let builder: FeedBuilder = FeedBuilder(base: base, wanted: wanted)
      try XMLReader().read(outline.bytes[root.tag.lowerBound...], into: builder)
      return builder.feed
    } catch {
      guard case .malformed = error, outline.isClosed(root) else { throw error }
      var feed: WebFeed = WebFeed()
      feed.entries = try FeedSalvager(outline: outline, root: root).entries(base: base)
      guard !feed.entries.isEmpty else { throw error }
      let which: String =
        feed.entries.count < FeedSalvager.entryLimit ? "" : "first \(FeedSalvager.entryLimit.grouped) "
      feed.warnings = ["\(error), so its \(which)entries were read one by one"]
      return feed
    }
  }
}
