import FoundationEssentials
import Model
import Runtime
import Text

/// Headlines or search results from NewsAPI.org.
@EventLoop
final class NewsAPISource: Source {
  private let settings: NewsAPISettings
  private let context: PollContext

  init(settings: NewsAPISettings, context: PollContext) {
    self.settings = settings
    self.context = context
  }

  /// It never asks for "since the last poll": the free plan's articles come a day late.
  func list() async throws(FeedError) -> Listing {
    let reply: JSONNode = try await NewsAPIClient(context: context).get(
      settings.wantsHeadlines ? "top-headlines" : "everything",
      query: settings.parameters + [("pageSize", "100")]
        + (settings.wantsHeadlines ? [] : [("sortBy", "publishedAt")]))
    guard let articles = reply.object?["articles"]?.array?.objects(limit: Listing.entryLimit) else {
      throw FeedError(unreadable: "it has no list of articles")
    }
    return Listing(entries: articles.compactMap(Self.story).map(Listing.Entry.story))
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
