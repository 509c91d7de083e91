import Foundation

/// An RSS 2.0 document, for tests in which the format is not the point.
public struct RSSFeed: Sendable {
  public struct Entry: Sendable {
    let xml: String

    public init(
      _ title: String, guid: String? = nil, link: String? = nil, time: Int? = nil, extra: String = ""
    ) {
      let date = time.map {
        "<pubDate>\(Date(timeIntervalSince1970: Double($0)).formatted(.iso8601))</pubDate>"
      }
      let slug = title.lowercased().filter { $0.isLetter || $0.isNumber }
      xml =
        "<item><title>\(title)</title><link>\(link ?? "https://blog.example/\(slug)")</link>"
        + (guid.map { "<guid isPermaLink=\"false\">\($0)</guid>" } ?? "") + "\(date ?? "")\(extra)</item>"
    }
  }

  public static func reply(_ entries: [Entry], headers: [String: String] = [:]) -> Reply {
    Reply(
      "<?xml version=\"1.0\"?><rss version=\"2.0\"><channel><title>A Blog</title>\(entries.map(\.xml).joined())</channel></rss>",
      headers: headers)
  }

  public static func reply(titles: [String]) -> Reply { reply(titles.map { Entry($0, guid: $0) }) }
}
