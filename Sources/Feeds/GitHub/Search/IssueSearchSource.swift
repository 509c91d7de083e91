import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// The issues and pull requests that a search of GitHub finds.
struct IssueSearchSource: Source {
  static let kind: SourceKind = SourceKind(
    name: "github-search",
    section: Section(
      title: "a github-search feed",
      keys: [Key("query", "A search, in GitHub's own syntax; required."), GitHub.tokenKey]),
    summary: "New issues and pull requests that a GitHub search finds, every 15 minutes.",
    example: """
      [feeds.issues]
      source = "github-search"
      query = "newsbell -repo:me/newsbell"
      """,
    read: { table in
      table.require("query", example: "\"repo:owner/name\"")
      let api = GitHub(token: table.secret("token"))
      return table.string("query").map { IssueSearchSource(query: $0, api: api) }
    }, services: [GitHub.service], story: { StoryID($0, withPrefix: "github") },
    feed: { page, _ in draft(for: page) },
    offer: { $0.site == GitHub.site ? GitHub.offer : nil },
    mentions: { draft(title: "\($0) github", query: $0.asExactSearch) })

  private static let operators: Set<String> = ["AND", "OR", "NOT"]

  let query: String
  let api: GitHub

  var traits: SourceTraits {
    var traits: SourceTraits = GitHub.traits(every: .minutes(15), requestsPerPoll: searches.count)
    traits.sought =
      phrases + words.filter { !$0.contains(":") && !$0.hasPrefix("-") && !Self.operators.contains($0) }
    return traits
  }

  var scope: [String] { [query] }

  func templates(in services: Services) -> [Template] { api.templates(in: services) }
  func quota(in services: Services) -> Quota? { api.searchQuota }

  /// The query cut at its quotes, so that every other piece is a quoted one.
  private var pieces: [Substring] { query.split(separator: "\"", omittingEmptySubsequences: false) }

  /// Those in quotes, but for a qualifier's or an excluded one.
  private var phrases: [String] {
    zip(pieces, pieces.dropFirst()).enumerated().compactMap { index, pair in
      index.isMultiple(of: 2) && pair.0.last.map(":-".contains) != true ? String(pair.1) : nil
    }
  }

  /// What stands between spaces, outside quotes.
  private var tokens: [Substring] {
    pieces.enumerated().filter { $0.offset.isMultiple(of: 2) }.flatMap { $0.element.split(separator: " ") }
  }

  private var words: [String] { tokens.flatMap { $0.split(whereSeparator: "()".contains) }.map(String.init) }

  /// Only the advanced mode knows operators and groups. It is not for every query, as it joins two `repo:` by AND.
  private var isAdvanced: Bool {
    words.contains { $0 == "OR" || $0 == "AND" } || tokens.contains { $0.hasPrefix("(") }
  }

  /// GitHub may refuse a search that does not say which of the two it is for.
  private var searches: [String] {
    let words: [String] = self.words.map { $0.lowercased() }
    let types: [String] = ["is:issue", "is:pull-request"]
    if types.contains(where: words.contains) { return [query] }
    // AND binds more tightly than OR.
    let whole: String = isAdvanced ? "(\(query))" : query
    if words.contains("is:pr") || words.contains("type:pr") { return [whole + " is:pull-request"] }
    return types.prefix(words.contains("type:issue") ? 1 : 2).map { "\(whole) \($0)" }
  }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let lists: [HTTPRequest] = try searches.map { search throws(FeedError) in
      let request: HTTPRequest = try api.request(
        "search/issues", query: [("q", search), ("sort", "created"), ("order", "desc")], in: context)
      return isAdvanced ? request.adding("advanced_search", "true") : request
    }
    return try await Pager(context: context, pageLimit: GitHub.pageLimit).listing(of: lists) {
      request async throws(FeedError) in
      let (reply, next) = try await api.send(request, within: api.searchQuota, in: context)
      return Pager.Page(
        stories: try reply.objects(in: reply.json().object?["items"]).compactMap(Self.story), next: next)
    }
  }

  /// Its `score` is relevance, so reactions stand for points.
  static func story(from issue: JSONObject) -> Story? {
    guard let key = issue.string("id"), let title = issue.string("title") else { return nil }
    let labels: [JSONObject] = issue["labels"]?.array?.objects(limit: Story.nameLimit) ?? []
    return Story(
      id: StoryID(prefix: "github", key: key), kind: .article, title: title,
      discussion: issue.string("html_url"),
      author: issue["user"]?.object?.string("login"), tags: labels.compactMap { $0.string("name") },
      time: issue.string("created_at").flatMap(Date.init(published:)),
      score: issue["reactions"]?.object?.integer("total_count"), comments: issue.integer("comments"),
      text: issue.string("body").map(Markdown.text))
  }

  private static func draft(for page: Link) -> FeedDraft? {
    guard page.site == GitHub.site else { return nil }
    let (steps, typed): ([String], String?) = (page.steps, page["q"]?.trimmed.nonEmpty)
    // With no type, GitHub searches for repositories or code.
    if steps == ["search"], let typed,
      let type = ["issues": "is:issue", "pullrequests": "is:pull-request"][page["type"]?.lowercased() ?? ""]
    {
      return draft(title: "\(typed) github", query: "\(typed) \(type)")
    }
    guard steps.count == 3, let type = ["issues": "is:issue", "pulls": "is:pull-request"][steps[2]] else {
      return nil
    }
    return draft(title: "\(steps[1]) \(steps[2])", query: "repo:\(steps[0])/\(steps[1]) \(typed ?? type)")
  }

  private static func draft(title: String, query: String) -> FeedDraft {
    FeedDraft(
      title: title, keys: ["query": query], source: IssueSearchSource(query: query, api: GitHub(token: nil)))
  }
}
