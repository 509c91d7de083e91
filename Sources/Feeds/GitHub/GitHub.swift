import Model
import Runtime
import Settings
import Text

/// GitHub's REST API, with or without a token.
struct GitHub: Equatable {
  static let service: Service = Service("github", .address("https://api.github.com"), "GitHub's API.")
  static let tokenKey: Key = Key("token", "A token, which needs no scopes and raises GitHub's limits.")
  static let site: String = "github.com"
  static let offer: String =
    "a repository's releases, tags, commits, issues, pull requests, discussions or advisories, a user's activity, a search for issues or pull requests, or the advisories of an ecosystem"
  static let pageSize: Int = 50
  static let pageLimit: Int = 5

  let token: Template?

  var quota: Quota { quota("github", "GitHub", Quota.Limit(token == nil ? 60 : 5_000, per: .hours(1))) }

  var searchQuota: Quota {
    quota("github_search", "GitHub search", Quota.Limit(token == nil ? 10 : 30, per: .minutes(1)))
  }

  static func traits(every interval: Duration, requestsPerPoll: Int = 1) -> SourceTraits {
    var traits: SourceTraits = .paged(every: interval)
    traits.requestsPerPoll = requestsPerPoll
    traits.interest = .sought
    traits.ownSite = site
    return traits
  }

  func templates(in services: Services) -> [Template] { [services[Self.service], token].compactMap { $0 } }

  @EventLoop
  func request(_ path: String, query: [(name: String, value: String)], in context: PollContext)
    throws(FeedError) -> HTTPRequest
  {
    var request: HTTPRequest = try context.request(
      Self.service, path, query: query + [("per_page", String(Self.pageSize))])
    request.headers["Accept"] = "application/vnd.github+json"
    try request.authorize(bearer: token.map(context.expand))
    return request
  }

  /// A reply of success, and the request for the page after it.
  @EventLoop
  func send(_ request: HTTPRequest, within quota: Quota, in context: PollContext) async throws(FeedError)
    -> (reply: HTTPResponse, next: HTTPRequest?)
  {
    let reply: HTTPResponse = try await context.send(request, within: quota)
    guard reply.isSuccess else { throw refusal(reply, of: quota, in: context) }
    let link: Substring? = reply.headers["link"]?.split(separator: "<").first { $0.contains("rel=\"next\"") }
    // Only its query is taken, so that the token goes nowhere else.
    guard let query = link.flatMap({ Link(String($0.prefix { $0 != ">" })) })?.query else {
      return (reply, nil)
    }
    var next: HTTPRequest = request
    next.url = request.url.prefix { $0 != "?" } + "?" + query
    return (reply, next)
  }

  @EventLoop
  private func refusal(_ reply: HTTPResponse, of quota: Quota, in context: PollContext) -> FeedError {
    let body: JSONObject? = try? reply.json().object
    let message: String =
      body?["errors"]?.array?[0]?.object?.string("message") ?? body?.string("message") ?? ""
    let words: String = context.secrets.redact(message, of: templates(in: context.services)).oneLine
      .shortened(toBytes: 200)
    let isLimit =
      reply.isLastAllowed || reply.retryAfter != nil || message.lowercased().contains("rate limit")
    switch reply.status {
    case 429,
      403 where isLimit:
      let reset: Duration? = reply.isLastAllowed ? reply.resetWait(at: context.now) : nil
      var error = FeedError(
        "GitHub's rate limit is reached; \(quota.advice)", kind: .refused,
        retryAfter: reply.retryAfter ?? reset ?? .minutes(1))
      // A limit with no reset is on the client as a whole.
      error.callsForBackoff = reset == nil
      return error
    case 401:
      return FeedError(
        "GitHub refused the token, which may have expired; put a new one in `token`", kind: .refused,
        alert: "GitHub refused the token")
    case 422:
      return FeedError("GitHub cannot take the request (\(words)); check the feed's keys", kind: .refused)
    default: return FeedError(refusal: reply)
    }
  }

  private func quota(_ name: String, _ title: String, _ limit: Quota.Limit) -> Quota {
    token == nil
      ? Quota(name: name, title: title, limit: limit, advice: "poll less often, or give the feeds a `token`")
      : Quota(name: name + "_token", title: title, limit: limit, advice: "poll less often")
  }
}
