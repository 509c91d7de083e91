/// An RSS 2.0 document, for tests in which the format is not the point.
public struct RSSFeed: Sendable {
  public struct Entry: Sendable {
    let xml: String

    public init(_ title: String, guid: String? = nil, link: String? = nil, extra: String = "") {
      let slug = title.lowercased().filter { $0.isLetter || $0.isNumber }
      xml =
        "<item><title>\(title)</title><link>\(link ?? "https://blog.example/\(slug)")</link>"
        + (guid.map { "<guid isPermaLink=\"false\">\($0)</guid>" } ?? "") + "\(extra)</item>"
    }
  }

  public static func reply(_ entries: [Entry], headers: [String: String] = [:]) -> Reply {
    Reply(
      "<?xml version=\"1.0\"?><rss version=\"2.0\"><channel><title>A Blog</title>\(entries.map(\.xml).joined())</channel></rss>",
      headers: headers)
  }

  public static func reply(titles: [String]) -> Reply { reply(titles.map { Entry($0, guid: $0) }) }
}
