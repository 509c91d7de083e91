import Runtime

/// Why a poll failed, which decides when the next one comes.
public struct FeedError: Error, Equatable, CustomStringConvertible {
  public enum Kind: Equatable, Sendable {
    /// No connection came about.
    case unreachable
    /// Nothing came back, or a web page did, as from a captive portal.
    case intercepted
    /// The server would rather not be asked.
    case refused
    /// The server says that the feed has ended.
    case gone
    /// Its host is being backed off from, so nothing was sent.
    case backingOff
    /// Our own count of requests is used up.
    case overQuota
    /// Only a change to the config or its secrets can mend it.
    case misconfigured
    case failed
  }

  public private(set) var description: String
  public let kind: Kind
  /// How long the server, or our own quota, says to wait.
  public var retryAfter: Duration?
  /// The title of a popup, for a fault that the user should hear of at once.
  public var alert: String?
  /// Whether `retryAfter` is for the whole host, in words that only this source understands.
  public var callsForBackoff: Bool = false

  public init(_ description: String, kind: Kind = .failed, retryAfter: Duration? = nil, alert: String? = nil)
  {
    self.description = description
    self.kind = kind
    self.retryAfter = retryAfter
    self.alert = alert
  }

  init(_ error: HTTPError) {
    switch error.kind {
    case .unreachable: self.init(error.description, kind: .unreachable)
    case .silent: self.init(error.description, kind: .intercepted)
    case .backingOff(let wait): self.init(error.description, kind: .backingOff, retryAfter: wait)
    case .failed: self.init(error.description)
    }
  }

  init(refusal response: HTTPResponse) {
    let (kind, advice): (Kind, String) =
      switch response.status {
      case 401, 403: (.refused, "; check the feed's credentials")
      case 404: (.refused, "; check the feed's address")
      case 410: (.gone, "; check the feed's address")
      case 400...499 where response.status != 408: (.refused, "")
      case 511: (.intercepted, "")
      default: (response.retryAfter == nil ? .failed : .refused, "")
      }
    self.init(
      "the server answered \(response.statusText)\(advice)", kind: kind, retryAfter: response.retryAfter)
  }

  init(unreadable cause: some CustomStringConvertible, in response: HTTPResponse? = nil) {
    self.init("the reply cannot be read: \(cause)", kind: response?.isPage == true ? .intercepted : .failed)
  }

  public func reworded(_ description: String) -> FeedError {
    var error: FeedError = self
    error.description = description
    return error
  }

  /// Whether the fault may be the network's rather than the feed's.
  public var blamesNetwork: Bool { kind == .unreachable || kind == .intercepted }
  /// Whether the feed's own server was heard from.
  public var isFromServer: Bool { kind == .refused || kind == .gone || kind == .failed }
}
