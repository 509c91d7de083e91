import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// Headlines or search results from NewsAPI.org.
struct NewsAPISource: Source {
  let country: String?
  let category: String?
  let sources: [String]
  let domains: [String]
  let query: String?
  let language: String?

  var traits: SourceTraits { SourceTraits(interval: .hours(1), ids: .fromLink) }
  var scope: [String] { parameters.map { "\($0.name)=\($0.value)" } }

  func templates(in services: Services) -> [Template] {
    [services[NewsAPIClient.api], services[NewsAPIClient.key]]
  }
  func setup(in services: Services) -> [String] { [String(services.count(NewsAPIClient.budget))] }

  /// It never asks for "since the last poll": the free plan's articles come a day late.
  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let reply: JSONNode = try await NewsAPIClient(context: context).get(
      wantsHeadlines ? "top-headlines" : "everything",
      query: parameters + [("pageSize", "100")]
        + (wantsHeadlines ? [] : [("sortBy", "publishedAt")]))
    guard let articles = reply.object?["articles"]?.array?.objects(limit: Listing.entryLimit) else {
      throw FeedError(unreadable: "it has no list of articles")
    }
    return Listing(entries: articles.compactMap(Self.story).map(Listing.Entry.story))
  }

  /// Whether to ask for top headlines rather than search everything.
  private var wantsHeadlines: Bool { country != nil || category != nil || !hasSearchFilter }
  private var hasSearchFilter: Bool { query != nil || !sources.isEmpty || !domains.isEmpty }

  private var parameters: [(name: String, value: String)] {
    let hasNoFilter = category == nil && language == nil && !hasSearchFilter
    let all: KeyValuePairs<String, String?> = [
      "country": country ?? (hasNoFilter ? "us" : nil), "category": category,
      "sources": sources.joined(separator: ",").nonEmpty, "domains": domains.joined(separator: ",").nonEmpty,
      "q": query, "language": language,
    ]
    return all.compactMap { name, value in value.map { (name, $0) } }
  }

  private static func story(from article: JSONObject) -> Story? {
    let title: String? = article.string("title")
    guard let url = article.string("url"), let link = Link(url), title != "[Removed]",
      link.site != "removed.com"
    else { return nil }
    let publisher: String? = article["source"]?.object?.string("name")
    return Story(
      id: .article(at: link), kind: .article, title: title.map(HTML.title), url: url,
      author: article.string("author")?.trimmed.nonEmpty ?? publisher,
      time: article.string("publishedAt").flatMap(Date.init(published:)),
      text: (article.string("description")?.nonEmpty ?? article.string("content")).map(HTML.text),
      image: article.string("urlToImage").flatMap { Link.resolve($0, against: url) })
  }
}

extension StoryID {
  /// A NewsAPI article, which has no id but its link.
  public static func article(at link: Link) -> StoryID {
    StoryID(rawValue: "newsapi:\(Fingerprint(link.identity))")
  }
}
