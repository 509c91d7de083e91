import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// All that a source may use during one poll.
@EventLoop
public struct PollContext {
  public let now: Date
  /// `now`, or the last time that was believed if the clock has jumped. Forget nothing by any other.
  public var trustedNow: Date
  /// Whether the user asked for this poll.
  public var isForced: Bool = false
  /// The interval, where that is the source's default and so open to a publisher's wishes.
  public var defaultInterval: Duration?
  /// Where the feed had moved to as of its last good poll.
  public var move: Move?
  /// What the source left at its last good poll; nil at a baseline.
  public var memo: String?
  /// Whether a memo would be kept, as it is not for a single look.
  public var keepsMemo: Bool = false
  /// What the feed listed at its last good poll.
  public var previous: [StoryID: Fingerprint?].Keys = [:].keys
  /// Whether the entries are needed even if they have not changed.
  public var wantsEntries: Bool = false
  /// How many entries will be looked at; nil for all.
  public var limit: Int?
  /// Whether only the `[services]` may be at a private address.
  public var isPublicOnly: Bool = false

  let http: any HTTPClient
  let services: Services
  let secrets: Secrets
  let fetched: RoundCache
  let quotas: any QuotaBook

  /// Copies of one context share their fetched items, so make one for each round of polls.
  public init(
    http: any HTTPClient, services: Services, secrets: Secrets, quotas: any QuotaBook, now: Date
  ) {
    self.http = http
    self.services = services
    self.secrets = secrets
    self.quotas = quotas
    self.now = now
    trustedNow = now
    fetched = RoundCache()
  }

  public func expand(_ template: Template) throws(FeedError) -> String {
    try withSecrets { secrets throws(Failure) in try secrets.expand(template) }
  }

  func request(to endpoint: Endpoint) throws(FeedError) -> HTTPRequest {
    try withSecrets { secrets throws(Failure) in try HTTPRequest(endpoint, secrets: secrets) }
  }

  /// A request for `path` under a service's base address.
  func request(_ service: Service, _ path: String, query: [(name: String, value: String)] = [])
    throws(FeedError) -> HTTPRequest
  {
    var request: HTTPRequest = try request(under: services[service], path, query: query)
    request.isToService = true
    return request
  }

  func request(under base: Template, _ path: String, query: [(name: String, value: String)]) throws(FeedError)
    -> HTTPRequest
  {
    query.reduce(HTTPRequest(under: try expand(base), path)) { $0.adding($1.name, $1.value) }
  }

  /// A reply of any status.
  func send(_ request: HTTPRequest) async throws(FeedError) -> HTTPResponse {
    var request = request
    if isPublicOnly, !request.isToService { request.reach = .publicInternet(orHost: nil) }
    do {
      return try await http.send(request)
    } catch {
      throw FeedError(error)
    }
  }

  /// A successful reply's JSON.
  func json(_ request: HTTPRequest) async throws(FeedError) -> JSONNode {
    let response: HTTPResponse = try await send(request)
    guard response.isSuccess else { throw FeedError(refusal: response) }
    return try response.json()
  }

  /// The source's memo. One that another release wrote differently counts as none.
  func recall<Memo: Decodable>(_ type: Memo.Type) -> Memo? {
    memo.flatMap { try? JSON.decode(type, from: Array($0.utf8)) }
  }

  func withSecrets<Value>(_ use: (Secrets) throws(Failure) -> Value) throws(FeedError) -> Value {
    do {
      return try use(secrets)
    } catch {
      throw FeedError(error.description, kind: .misconfigured)
    }
  }
}

extension HTTPResponse {
  func json() throws(FeedError) -> JSONNode {
    do {
      return try JSON.node(from: body)
    } catch {
      throw FeedError(unreadable: error, in: self)
    }
  }
}
