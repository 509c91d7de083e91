import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// NewsAPI.org, within the daily budget and with its errors in plain words.
@EventLoop
public struct NewsAPIClient {
  public struct Publisher: Encodable, Sendable {
    public let id: String
    public let name: String
    public let description: String?
    public let url: String?
    public let category: String?
    public let language: String?
    public let country: String?
  }

  public nonisolated static let categories: [String] = [
    "business", "entertainment", "general", "health", "science", "sports", "technology",
  ]
  nonisolated static let api: Service = Service("newsapi", .address("https://newsapi.org/v2"), "NewsAPI.")
  nonisolated static let key: Service = Service("newsapi_key", .secret("${NEWSAPI_KEY}"), "The key to it.")
  nonisolated static let budget: Service = Service(
    "newsapi_requests_per_day", .count(100), "The quota that all its feeds share.")

  private let context: PollContext

  public init(context: PollContext) {
    self.context = context
  }

  nonisolated static func quota(in services: Services) -> Quota {
    // The free plan's 100 a day are really 50 in any 12 hours. A larger quota is some other plan's.
    let perDay: Int = services.count(budget)
    return Quota(
      name: "newsapi", title: "NewsAPI", limit: Quota.Limit(perDay, per: .days(1)),
      burst: (51...100).contains(perDay) ? Quota.Limit(50, per: .hours(12)) : nil,
      advice: "poll less often, or raise newsapi_requests_per_day")
  }

  private var quota: Quota { Self.quota(in: context.services) }

  public func publishers(_ filters: [(name: String, value: String)]) async throws(FeedError) -> [Publisher] {
    let reply: JSONNode = try await get("top-headlines/sources", query: filters)
    guard let sources = reply.object?["sources"]?.array ?? reply.array else {
      throw FeedError(unreadable: "it has no list of sources")
    }
    return sources.objects(limit: Listing.entryLimit).compactMap { source in
      func text(_ key: String) -> String? { source.string(key)?.oneLine.nonEmpty }
      guard let id = text("id") else { return nil }
      return Publisher(
        id: id, name: text("name") ?? id, description: text("description"), url: text("url"),
        category: text("category"), language: text("language"), country: text("country"))
    }
  }

  func get(_ path: String, query: [(name: String, value: String)]) async throws(FeedError) -> JSONNode {
    var request: HTTPRequest = try context.request(Self.api, path, query: query)
    let key: String = try context.expand(context.services[Self.key])
    request.credentials["X-Api-Key"] = key
    let response: HTTPResponse = try await context.send(request, within: quota)
    let reply: Result<JSONNode, FeedError> = Result { () throws(FeedError) in try response.json() }
    if case .success(let node) = reply, let object = node.object, object.string("status") == "error" {
      throw try explain(object, in: response, key: key)
    }
    guard response.isSuccess else { throw FeedError(refusal: response) }
    return try reply.get()
  }

  private func explain(_ error: JSONObject, in response: HTTPResponse, key: String) throws(FeedError)
    -> FeedError
  {
    let code: String = error.string("code") ?? ""
    switch code {
    case "apiKeyMissing", "apiKeyInvalid", "apiKeyDisabled":
      let state = code.dropFirst("apiKey".count).lowercased()
      return try context.keyRefused(
        "NewsAPI says that the API key is \(state); set NEWSAPI_KEY to a key from newsapi.org/account",
        for: quota)
    case "rateLimited", "apiKeyExhausted":
      return FeedError(
        "NewsAPI says that the key's quota is used up (too many requests); poll less often", kind: .refused,
        retryAfter: response.retryAfter ?? .hours(1), alert: quota.usedUpAlert)
    default:
      let message: String = (error.string("message") ?? response.statusText).replacing(key, with: "***")
      let isOurFault = code.hasPrefix("parameter") || code.hasPrefix("source")
      return FeedError(
        "NewsAPI refused the request: \(message.oneLine.shortened(toBytes: 300))",
        kind: response.status < 500 ? .refused : .failed,
        retryAfter: response.retryAfter ?? (isOurFault ? .hours(6) : nil))
    }
  }
}
