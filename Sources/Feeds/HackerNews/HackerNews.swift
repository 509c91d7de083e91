import Model
import Settings

/// What the sources on Hacker News share: its services, ids and pages.
enum HackerNews {
  static let site: String = "news.ycombinator.com"
  static let offer: String =
    "an item's comments or the replies to a user. Its lists are built in: new, top and best are on, and a table such as [feeds.show] turns on ask, show or jobs"
  static let api: Service = Service(
    "hn", .address("https://hacker-news.firebaseio.com/v0"), "The Hacker News API.")
  static let search: Service = Service(
    "hn_search", .address("https://hn.algolia.com/api/v1"), "Its search service.")

  static func discussion(ofItem number: Int) -> String { "https://\(site)/item?id=\(number)" }

  /// Reads "8863", "hn:8863" or the address of the item's page.
  static func story(meantBy typed: String) -> StoryID? {
    if let number = Int(typed.lowercased().trimmingPrefix("hn:")) { return .hackerNews(number) }
    guard let link = Link(typed: typed), link.site == site, link.path == "/item" else { return nil }
    return link.query?.split(separator: "&").first { $0.hasPrefix("id=") }.flatMap { Int($0.dropFirst(3)) }
      .map(StoryID.hackerNews)
  }
}

extension StoryID {
  public static func hackerNews(_ number: Int) -> StoryID { StoryID(rawValue: "hn:" + String(number)) }

  public var hackerNewsNumber: Int? { rawValue.hasPrefix("hn:") ? Int(rawValue.dropFirst(3)) : nil }
}
