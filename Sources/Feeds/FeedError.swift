import Runtime

/// Why a poll failed, which decides when the next one comes.
public struct FeedError: Error, Equatable, CustomStringConvertible {
  public enum Kind: Equatable, Sendable {
    /// No connection came about; the machine may be offline.
    case unreachable
    case failed
    /// Only a change to the config or its secrets can mend it.
    case misconfigured
  }

  public let description: String
  public let kind: Kind
  /// How long the server, or our own quota, says to wait.
  public var retryAfter: Duration?
  /// The title of a popup, for a fault that the user should hear of at once.
  public var alert: String?

  public init(_ description: String, kind: Kind = .failed, retryAfter: Duration? = nil, alert: String? = nil)
  {
    self.description = description
    self.kind = kind
    self.retryAfter = retryAfter
    self.alert = alert
  }

  init(refusal response: HTTPResponse) {
    let advice: String =
      switch response.status {
      case 401, 403: "; check the feed's credentials"
      case 404, 410: "; check the feed's address"
      default: ""
      }
    self.init("the server answered \(response.statusText)\(advice)", retryAfter: response.retryAfter)
  }

  init(unreadable cause: some CustomStringConvertible) {
    self.init("the reply cannot be read: \(cause)")
  }
}
