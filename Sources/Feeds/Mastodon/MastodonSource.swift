import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// The posts with a hashtag, as one Mastodon server sees them.
struct MastodonSource: Source {
  static let kind: SourceKind = SourceKind(
    name: "mastodon",
    section: Section(
      title: "a mastodon feed",
      keys: [
        Key("server", "The server's address; required."), Key("hashtag", "The hashtag; required."),
        Key("token", "A token with the scope read:statuses, for a server that shows visitors no hashtags."),
      ]),
    summary: "The posts with a hashtag on Mastodon, every 10 minutes.",
    example: """
      [feeds.toots]
      source = "mastodon"
      server = "https://mastodon.social"
      hashtag = "swiftlang"
      """,
    read: { MastodonSource($0) }, story: { StoryID($0, withPrefix: "mastodon") },
    feed: { page, _ in draft(for: page) }
  )

  private static let pageSize: Int = 40
  private static let pageLimit: Int = 10
  private static let tokenAdvice: String =
    "make a token with the scope read:statuses under Preferences, Development, and put it in `token`"

  let server: Template
  let hashtag: String
  let token: Template?

  var traits: SourceTraits { .paged(every: .minutes(10)) }
  var scope: [String] { [server.text, hashtag] }
  var endpoint: Endpoint? { Endpoint(url: server) }

  func templates(in services: Services) -> [Template] { [server, token].compactMap { $0 } }
  func quota(in services: Services) -> Quota? { quota }

  private var quota: Quota {
    let host: String = Link(server.text)?.authority ?? server.description
    return Quota(
      name: "mastodon:" + host, title: host, limit: Quota.Limit(300, per: .minutes(5)),
      advice: "poll less often")
  }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    var first: HTTPRequest = try context.request(
      under: server, "api/v1/timelines/tag/" + hashtag.percentEncoded,
      query: [("limit", String(Self.pageSize))])
    try first.authorize(bearer: token.map(context.expand))
    var listing: Listing = try await Pager(context: context, pageLimit: Self.pageLimit).listing(of: [first]) {
      request async throws(FeedError) in
      let reply: HTTPResponse = try await context.send(request, within: quota)
      guard reply.isSuccess else { throw refusal(reply, at: context.now) }
      let statuses: [JSONObject] = try reply.objects(in: reply.json())
      return Pager.Page(
        stories: statuses.compactMap(Self.post).map(\.story),
        next: statuses.last?.string("id").map { first.adding("max_id", $0) })
    }
    // A server that hides its hashtags may list nothing, and what it shows later is not all news.
    if listing.entries?.isEmpty == true, context.previous.isEmpty {
      listing.entries = nil
      if token == nil {
        listing.warnings = ["#\(hashtag) lists nothing; if it has posts, \(Self.tokenAdvice)"]
      }
    }
    return listing
  }

  private func refusal(_ reply: HTTPResponse, at now: Date) -> FeedError {
    switch reply.status {
    case 401, 403, 422:
      let cause: String = token == nil ? "shows hashtags only to its members" : "refused the token"
      return FeedError("the server \(cause); \(Self.tokenAdvice)", kind: .refused)
    case 404:
      return FeedError("the server knows no #\(hashtag); check `server` and `hashtag`", kind: .refused)
    default: return FeedError(refusal: reply, at: now)
    }
  }

  static func post(from listed: JSONObject) -> Post? {
    let status: JSONObject = listed["reblog"]?.object ?? listed
    guard let uri = status.string("uri")?.nonEmpty else { return nil }
    let toot = Toot(status.string("content") ?? "")
    let quoted: String? = status["quote"]?.object?["quoted_status"]?.object?.string("url")
    let card: JSONObject? = status["card"]?.object.flatMap { $0.string("url") == quoted ? nil : $0 }
    let tags: [JSONObject] = status["tags"]?.array?.objects(limit: Story.nameLimit) ?? []
    return Post(
      id: StoryID(prefix: "mastodon", key: Fingerprint(uri).description),
      address: status.string("url") ?? uri,
      text: HTML.text(toot.html), author: status["account"]?.object?.string("acct"),
      tags: tags.compactMap { $0.string("name") },
      time: status.string("created_at").flatMap(Date.init(published:)),
      likes: status.integer("favourites_count"), replies: status.integer("replies_count"),
      article: (card?.string("url") ?? toot.firstArticle).map { ($0, card?.string("title")) },
      warning: status.string("spoiler_text")?.trimmed.nonEmpty)
  }

  /// Blogs have such pages too.
  private static func draft(for page: Link) -> FeedDraft? {
    guard page.steps.count == 2, page.steps[0] == "tags", let hashtag = hashtag(from: page.steps[1]) else {
      return nil
    }
    var draft = FeedDraft(
      title: hashtag, keys: ["server": page.origin, "hashtag": hashtag],
      source: MastodonSource(server: Template(page.origin), hashtag: hashtag, token: nil))
    draft.isGuess = true
    return draft
  }

  private static func hashtag(from typed: String) -> String? {
    let name: String? = String(typed.trimmed.trimmingPrefix("#")).lowercased().nonEmpty
    return name?.contains { $0.isWhitespace || ".,/#".contains($0) } == true ? nil : name
  }
}

extension MastodonSource {
  private init?(_ table: Table) {
    table.require("server", example: "\"https://mastodon.social\"")
    table.require("hashtag", example: "\"swiftlang\"")
    let hashtag: String? = table.parsed("hashtag") { text throws(Failure) in
      guard let name = Self.hashtag(from: text) else {
        throw Failure("`hashtag` must be one word; give each hashtag a feed of its own")
      }
      return name
    }
    let token: Template? = table.secret("token")
    guard let server = table.address("server"), let hashtag else { return nil }
    self.init(server: server, hashtag: hashtag, token: token)
  }
}
