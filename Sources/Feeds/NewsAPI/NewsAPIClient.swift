import FoundationEssentials
import Model
import Runtime
import Text

/// What all NewsAPI feeds and commands share, across restarts.
@EventLoop
public protocol NewsAPILedger: AnyObject, Sendable {
  /// Counts a request, unless the last 24 hours hold `limit` already: then returns when one comes free.
  func spend(at now: Date, limit: Int) throws(Failure) -> Date?
  /// Takes back a request that never reached the service.
  func refund(at time: Date) throws(Failure)
  /// Why the service refused the key, if it has since the config last changed.
  func keyRefusal() throws(Failure) -> String?
  func recordKeyRefusal(_ reason: String) throws(Failure)
}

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

  private static let keyAlert: String = "NewsAPI refused the key"
  private static let quotaAlert: String = "The NewsAPI quota is used up"

  private let context: PollContext

  public init(context: PollContext) {
    self.context = context
  }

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
    var request: HTTPRequest = try context.request(context.services.newsAPI, path, query: query)
    let key: String = try context.expand(context.services.newsAPIKey)
    request.credentials["X-Api-Key"] = key
    if let reason = try ledger({ ledger throws(Failure) in try ledger.keyRefusal() }) {
      throw FeedError(reason, kind: .misconfigured, alert: Self.keyAlert)
    }
    let limit: Int = context.services.newsAPIRequestsPerDay
    if let free = try ledger({ ledger throws(Failure) in try ledger.spend(at: context.now, limit: limit) }) {
      throw FeedError(
        "the NewsAPI quota of \(limit.counting("request")) a day is used up; poll less often, or raise newsapi_requests_per_day",
        retryAfter: free - context.now, alert: Self.quotaAlert)
    }

    let response: HTTPResponse
    do {
      response = try await context.send(request)
    } catch {
      if error.kind == .unreachable {
        try ledger { ledger throws(Failure) in try ledger.refund(at: context.now) }
      }
      throw error
    }
    let reply: Result<JSONNode, FeedError> = Result { () throws(FeedError) in try response.json() }
    if case .success(let node) = reply, let object = node.object, object.string("status") == "error" {
      let error: FeedError = explain(object, in: response, key: key)
      if error.alert == Self.keyAlert {
        try ledger { ledger throws(Failure) in try ledger.recordKeyRefusal(error.description) }
      }
      throw error
    }
    guard response.isSuccess else { throw FeedError(refusal: response) }
    return try reply.get()
  }

  private func explain(_ error: JSONObject, in response: HTTPResponse, key: String) -> FeedError {
    let code: String = error.string("code") ?? ""
    switch code {
    case "apiKeyMissing", "apiKeyInvalid", "apiKeyDisabled":
      let state = code.dropFirst("apiKey".count).lowercased()
      return FeedError(
        "NewsAPI says that the API key is \(state); set NEWSAPI_KEY to a key from newsapi.org/account",
        kind: .misconfigured, alert: Self.keyAlert)
    case "rateLimited", "apiKeyExhausted":
      return FeedError(
        "NewsAPI says that the key's quota is used up (too many requests); poll less often",
        retryAfter: response.retryAfter ?? .hours(1), alert: Self.quotaAlert)
    default:
      let message: String = (error.string("message") ?? response.statusText).replacing(key, with: "***")
      let isOurFault = code.hasPrefix("parameter") || code.hasPrefix("source")
      return FeedError(
        "NewsAPI refused the request: \(message.oneLine.shortened(toBytes: 300))",
        retryAfter: response.retryAfter ?? (isOurFault ? .hours(6) : nil))
    }
  }

  private func ledger<Value>(_ use: (any NewsAPILedger) throws(Failure) -> Value) throws(FeedError) -> Value {
    do {
      return try use(context.ledger)
    } catch {
      throw FeedError(error.description)
    }
  }
}
