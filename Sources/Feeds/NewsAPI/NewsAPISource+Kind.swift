import Model
import Settings
import Text

extension NewsAPISource {
  static let kind: SourceKind = SourceKind(
    name: "newsapi",
    section: Section(
      title: "a newsapi feed",
      keys: [
        Key("country", "A two-letter code, for top headlines."),
        Key("category", "For top headlines: \(NewsAPIClient.categories.listed("or"))."),
        Key("sources", "Ids from `newsbell sources`. It cannot go with country or category."),
        Key("query", "Words to search for."),
        Key("language", "A two-letter code."),
        Key("domains", "Sites to search. It cannot go with country or category."),
      ]),
    summary: "Headlines or search results from NewsAPI.org, every hour.",
    example: """
      # NewsAPI needs a line NEWSAPI_KEY=… in a file called env beside this one.
      [feeds.tech]
      source = "newsapi"
      category = "technology"
      """,
    read: NewsAPISource.init, services: [NewsAPIClient.api, NewsAPIClient.key, NewsAPIClient.budget],
    quota: NewsAPIClient.quota, story: { StoryID($0, withPrefix: "newsapi") })

  private init(_ table: Table) {
    country = table.code("country", example: "us")
    language = table.code("language", example: "en")
    category = table.choice("category", among: NewsAPIClient.categories)
    sources = table.commaSeparated("sources")
    domains = table.commaSeparated("domains")
    query = table.string("query")
    for key in ["sources", "domains"] where table.has(key) && (table.has("country") || table.has("category"))
    {
      table.report(
        "NewsAPI cannot combine `\(key)` with `country` or `category`; make them two feeds", at: key)
    }
    if sources.count > 20 {
      table.report("NewsAPI takes at most 20 sources in a request; split them over two feeds", at: "sources")
    }
    if query?.count ?? 0 > 500 {
      table.report("NewsAPI takes at most 500 characters in `query`; shorten it", at: "query")
    }
  }
}

extension Table {
  fileprivate func commaSeparated(_ key: String) -> [String] {
    strings(key)?.flatMap { $0.split(separator: ",") }.map { $0.trimmed.lowercased() } ?? []
  }

  fileprivate func code(_ key: String, example: String) -> String? {
    parsed(key) { text throws(Failure) in
      guard text.trimmed.utf8.count == 2, text.trimmed.utf8.allSatisfy(\.isASCIILetter) else {
        throw Failure("`\(key)` must be a two-letter code such as \"\(example)\"")
      }
      return text.trimmed.lowercased()
    }
  }
}
