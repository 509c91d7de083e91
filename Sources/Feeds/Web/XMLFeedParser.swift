import Text

/// Reads RSS 0.9x, 1.0 and 2.0, and Atom 0.3 and 1.0.
enum XMLFeedParser {
  static func parse(_ bytes: [UInt8], base: String?, wanted: Int) throws(Failure) -> WebFeed {
    let outline = XMLOutline(bytes: try XMLMender.mend(bytes))
    guard let root = outline.root, ["rss", "rdf", "feed", "channel"].contains(root.localName) else {
      let isPage = outline.root?.localName == "html"
      throw Failure(
        isPage
          ? "it is a web page, not a feed; `newsbell add URL` finds a page's feed"
          : "it is not an RSS, Atom or JSON feed")
    }
    let builder = FeedBuilder(base: base, wanted: wanted)
    do {
      try XMLReader().read(outline.bytes[root.tag.lowerBound...], into: builder)
      var feed: WebFeed = builder.feed
      if builder.isFull, wanted < Listing.entryLimit {
        let all: [String?] = try GUIDCollector.guids(in: outline.bytes, root: root.tag.lowerBound)
        feed.laterGUIDs = Array(all.dropFirst(feed.entries.count))
      }
      return feed
    } catch {
      guard case .malformed = error else { throw refusal(for: error) }
      // Only a whole reading tells the line of the flaw.
      if builder.isFull, wanted < Listing.entryLimit { return try parse(bytes, base: base, wanted: .max) }
      guard outline.isClosed(root) else {
        throw Failure("it is cut short: its <\(root.localName)> is never closed")
      }
      return try salvage(FeedSalvager(outline: outline, root: root), after: error, base: base)
    }
  }

  private static func salvage(_ salvager: FeedSalvager, after flaw: XMLReader.ReadError, base: String?)
    throws(Failure) -> WebFeed
  {
    var feed = WebFeed()
    do {
      feed.entries = try salvager.entries(base: base)
    } catch {
      throw refusal(for: error)
    }
    guard !feed.entries.isEmpty else { throw refusal(for: flaw) }
    let which: String =
      feed.entries.count < FeedSalvager.entryLimit ? "" : "first \(FeedSalvager.entryLimit.grouped) "
    feed.warnings = ["\(flaw), so its \(which)entries were read one by one"]
    return feed
  }

  private static func refusal(for error: XMLReader.ReadError) -> Failure {
    switch error {
    case .malformed: Failure(error.description)
    case .over: Failure("\(error); ask its publisher for a smaller or simpler feed")
    }
  }
}
