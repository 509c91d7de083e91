import Model
import Text

@EventLoop
public protocol HTTPClient: AnyObject, Sendable {
  /// Follows redirects, and returns a reply of any status. Cancelling the task ends the request.
  func send(_ request: HTTPRequest) async throws(HTTPError) -> HTTPResponse
  /// Has later requests connect anew, since sleep or another network leaves connections dead without a word.
  func dropConnections()
}

public struct HTTPRequest: Sendable {
  /// Which addresses a request may connect to.
  public enum Reach: Equatable, Sendable {
    case anywhere
    /// For addresses that a feed's content names: the public internet, and the feed's own host.
    case publicInternet(orHost: String?)
  }

  public enum Method: String, Sendable {
    case get = "GET"
    case post = "POST"
    case put = "PUT"
  }

  public var method: Method = .get
  public var url: String
  public var headers: [String: String]
  /// Headers that are dropped when a redirect leads to another server.
  public var credentials: [String: String] = [:]
  public var body: [UInt8]?
  /// For the whole exchange, redirects included.
  public var timeLimit: Duration = .seconds(30)
  /// In bytes, after decompression.
  public var sizeLimit: Int = 16 << 20
  public var reach: Reach = .anywhere
  /// False for a body that is for this one server alone.
  public var followsRedirects: Bool = true
  public var usesProxy: Bool = true
  /// Whether its address is one of `[services]`, which only the config's owner can set.
  public var isToService: Bool = false
  /// Takes a successful reply's body as it arrives, free of the time and size limits.
  public var stream: (@EventLoop ([UInt8]) -> Void)?

  /// Asked just before each server is sent anything, with its host and port. It may object by throwing.
  public var admit: @EventLoop (_ authority: String) throws(HTTPError) -> Void = { _ in }

  public init(url: String, headers: [String: String] = [:]) {
    self.url = url
    self.headers = headers
  }

  /// A request to a configured endpoint, whose headers may all be secret.
  public init(_ endpoint: Endpoint, secrets: Secrets) throws(Failure) {
    self.init(url: try secrets.expand(endpoint.url))
    for (name, value) in endpoint.headers { credentials[name] = try secrets.expand(value) }
  }
}

public struct HTTPResponse: Sendable {
  public let status: Int
  /// Names are in lower case.
  public let headers: [String: String]
  public let body: [UInt8]
  /// Where the reply came from, after redirects.
  public let url: String
  public let retryAfter: Duration?
  /// Where permanent redirects led from the address that was asked for.
  public var movedTo: String?

  public init(
    status: Int, headers: [String: String] = [:], body: [UInt8] = [], url: String, retryAfter: Duration? = nil
  ) {
    self.status = status
    self.headers = headers
    self.body = body
    self.url = url
    self.retryAfter = retryAfter
  }

  public var isSuccess: Bool { (200..<300).contains(status) }

  /// Whether it is a web page, as a portal gives in place of whatever is asked for.
  public var isPage: Bool {
    let opening = String(decoding: body.prefix(200), as: UTF8.self).trimmed
    return headers["content-type"]?.contains("html") == true || opening.starts(withAnyCase: "<!doctype html")
      || opening.starts(withAnyCase: "<html")
  }

  /// "HTTP 404 (not found)".
  public var statusText: String {
    let meanings: [Int: String] = [
      400: "bad request", 401: "credentials refused", 403: "forbidden", 404: "not found", 410: "gone",
      413: "too large", 429: "too many requests", 500: "server error", 502: "bad gateway", 503: "unavailable",
      511: "the network wants a login",
    ]
    return "HTTP \(status)" + (meanings[status].map { " (\($0))" } ?? "")
  }

  /// The value of a `name=value` directive in a header, such as Content-Type's charset.
  public func directive(_ name: String, in header: String) -> String? {
    headers[header]?.split { $0 == ";" || $0 == "," }.compactMap { $0.cut(at: "=") }
      .first { $0.before.trimmed.lowercased() == name }?.after.filter { $0 != "\"" }.trimmed
  }
}

/// A request that got no whole reply. It never names the address, which may be secret.
public struct HTTPError: Error, Equatable, CustomStringConvertible {
  public enum Kind: Equatable, Sendable {
    /// No connection came about, as when the machine is offline.
    case unreachable
    /// The request went out, and nothing came back in time.
    case silent
    /// It was not sent, because the server wants this long a rest.
    case backingOff(Duration)
    case failed
  }

  public let description: String
  public let kind: Kind

  public init(_ description: String, kind: Kind = .failed) {
    self.description = description
    self.kind = kind
  }
}
