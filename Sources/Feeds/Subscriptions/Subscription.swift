import Model
import Text

/// A feed, as another reader lists it.
public struct Subscription: Encodable, Equatable, Sendable {
  public let title: String?
  public let url: String
  /// The folders around it, and its categories.
  public let tags: [String]

  /// How FreshRSS scrapes it, such as "HTML+XPath", where it is no feed.
  var scraping: String?
  /// The XPath of its items.
  var items: String?

  public init(title: String?, url: String, tags: [String]) {
    self.title = title
    self.url = url
    self.tags = tags
  }

  /// Whether it is a query, a program or a file, which only the other reader can follow.
  public var isLocal: Bool { ["query:", "exec:", "filter:", "file:"].contains(where: url.hasPrefix) }

  /// The feed that follows it. Throws if newsbell has none that can.
  public func draft(at address: Template) throws(Failure) -> FeedDraft {
    guard let scraping else {
      return FeedDraft(
        title: title, keys: ["url": address.text], source: WebFeedSource(Endpoint(url: address)))
    }
    guard scraping.lowercased() == "html+xpath" else {
      throw Failure(
        "it is scraped as \(scraping.shortened(toBytes: 40)); write a page or json feed for it by hand")
    }
    // FreshRSS starts a relative path at the document.
    let xpath: String? = try items.map { typed throws(Failure) in
      try PageSource.xpath(typed.contains("/") ? typed : "/" + typed)
    }
    return PageSource.draft(at: address, title: title, items: xpath)
  }

  /// Reads OPML or Newsboat's `urls` file, which are told apart by their content.
  public static func list(in bytes: [UInt8]) throws(Failure) -> [Subscription] {
    let text: [UInt8] = Charset.normalized(xml: bytes)
    let isOPML =
      text.first { !$0.isASCIISpace } == UInt8(ascii: "<") || text.index(past: "<opml", from: 0) != nil
    return try isOPML ? OPML.parse(text) : NewsboatURLs.parse(String(decoding: text, as: UTF8.self))
  }
}
