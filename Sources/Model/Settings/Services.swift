/// The `[services]` table.
public struct Services: Equatable, Sendable {
  public var hackerNews: Template = Template("https://hacker-news.firebaseio.com/v0")
  public var hackerNewsSearch: Template = Template("https://hn.algolia.com/api/v1")
  public var newsAPI: Template = Template("https://newsapi.org/v2")
  public var newsAPIKey: Template = Template("${NEWSAPI_KEY}")
  public var newsAPIRequestsPerDay: Int = 100

  public init() {}
}
