/// Where a feed's stories come from.
public enum SourceSettings: Equatable, Sendable {
  case hackerNews(HackerNewsList)
  case search(SearchSettings)
  case replies(user: String)
  case thread(ThreadSettings)
  case newsAPI(NewsAPISettings)
  case web(Endpoint)
  case json(Endpoint, JSONMapping)

  /// The value of the `source` key.
  public var name: String {
    switch self {
    case .hackerNews: "hn"
    case .search: "hn-search"
    case .replies: "hn-replies"
    case .thread: "hn-thread"
    case .newsAPI: "newsapi"
    case .web: "web"
    case .json: "json"
    }
  }

  public var isNewsAPI: Bool {
    if case .newsAPI = self { true } else { false }
  }

  /// Nil for a source that asks one of the services.
  public var endpoint: Endpoint? {
    switch self {
    case .web(let endpoint), .json(let endpoint, _): endpoint
    default: nil
    }
  }

  public var defaultInterval: Duration {
    switch self {
    case .hackerNews(.new): .minutes(1)
    case .search, .json: .minutes(5)
    case .replies: .minutes(10)
    case .hackerNews(.ask), .hackerNews(.show), .thread: .minutes(15)
    case .web: .minutes(30)
    case .hackerNews(.top), .hackerNews(.jobs), .newsAPI: .hours(1)
    case .hackerNews(.best): .hours(6)
    }
  }

  /// The service's base address, or the feed's own.
  public func address(in services: Services) -> Template {
    switch self {
    case .hackerNews, .replies, .thread: services.hackerNews
    case .search: services.hackerNewsSearch
    case .newsAPI: services.newsAPI
    case .web(let endpoint), .json(let endpoint, _): endpoint.url
    }
  }

  /// Everything that a request to this source expands.
  public func templates(in services: Services) -> [Template] {
    endpoint?.templates ?? [address(in: services)] + (isNewsAPI ? [services.newsAPIKey] : [])
  }

  /// What decides which stories are listed. State files hold its hash, so the recipe can never change.
  var scope: [String] {
    let details: [String] =
      switch self {
      case .hackerNews(let list): [list.rawValue]
      case .search(let search): [search.range.rawValue] + search.phrases.sorted()
      case .replies(let user): [user]
      case .thread(.item(let number)): [String(number)]
      case .thread(.newest(let user, let title)): [user, title]
      case .newsAPI(let settings): settings.parameters.map { "\($0.name)=\($0.value)" }
      case .web(let endpoint): [endpoint.url.text]
      case .json(let endpoint, let mapping):
        [endpoint.url.text, mapping.items ?? "", mapping.fields[.id] ?? ""]
      }
    return [name] + details
  }
}

public enum HackerNewsList: String, CaseIterable, Sendable {
  case new, top, best, ask, show, jobs

  public var isOnByDefault: Bool { self == .new || self == .top || self == .best }
}

public struct SearchSettings: Equatable, Sendable {
  public enum Range: String, CaseIterable, Sendable {
    case stories, comments, both
  }

  public let phrases: [String]
  public let range: Range

  public init(phrases: [String], range: Range) {
    self.phrases = phrases
    self.range = range
  }
}

public enum ThreadSettings: Equatable, Sendable {
  case item(Int)
  /// The user's newest post with this in its title.
  case newest(user: String, title: String)
}

public struct NewsAPISettings: Equatable, Sendable {
  public static let categories: [String] = [
    "business", "entertainment", "general", "health", "science", "sports", "technology",
  ]

  public var country: String?
  public var category: String?
  public var sources: [String] = []
  public var domains: [String] = []
  public var query: String?
  public var language: String?

  public init() {}

  /// Whether to ask for top headlines rather than search everything.
  public var wantsHeadlines: Bool { country != nil || category != nil || !hasSearchFilter }

  public var parameters: [(name: String, value: String)] {
    let hasNoFilter = category == nil && !hasSearchFilter
    let all: KeyValuePairs<String, String?> = [
      "country": country ?? (hasNoFilter ? "us" : nil), "category": category,
      "sources": sources.joined(separator: ",").nonEmpty, "domains": domains.joined(separator: ",").nonEmpty,
      "q": query, "language": language,
    ]
    return all.compactMap { name, value in value.map { (name, $0) } }
  }

  private var hasSearchFilter: Bool { query != nil || !sources.isEmpty || !domains.isEmpty }
}

/// An address and the headers to send to it.
public struct Endpoint: Equatable, Sendable {
  public let url: Template
  public let headers: [String: Template]

  public init(url: Template, headers: [String: Template] = [:]) {
    self.url = url
    self.headers = headers
  }

  public var templates: [Template] { [url] + headers.sorted { $0.key < $1.key }.map(\.value) }
}

/// The dotted paths that turn a JSON reply into stories.
public struct JSONMapping: Equatable, Sendable {
  public enum Field: String, CaseIterable, Sendable {
    case id, title, url, text, by, time, score, image
  }

  /// Nil when the reply itself is the array.
  public let items: String?
  public let fields: [Field: String]

  public init(items: String?, fields: [Field: String]) {
    self.items = items
    self.fields = fields
  }
}
