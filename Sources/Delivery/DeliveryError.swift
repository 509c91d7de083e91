import Runtime

/// Why a message was not delivered, which decides when it is tried again.
public struct DeliveryError: Error, Equatable, CustomStringConvertible {
  public enum Kind: Equatable, Sendable {
    /// The desktop is not there, and costs nothing to ask again soon.
    case absent
    /// No connection came about.
    case unreachable
    /// The output is out of order for now, whatever it is sent.
    case unavailable
    /// This message failed, though the next might not.
    case failed
    /// The message is larger than the output takes.
    case tooLarge
    /// Trying again would change nothing.
    case refused
  }

  public let description: String
  public let kind: Kind
  public let retryAfter: Duration?

  public init(_ description: String, kind: Kind, retryAfter: Duration? = nil) {
    self.description = description
    self.kind = kind
    self.retryAfter = retryAfter
  }

  /// Sorts a server's answer into what is worth another try and what is not.
  init(answer response: HTTPResponse, advice: String?) {
    let answer = "the server answered \(response.statusText)"
    switch response.status {
    case 408, 425, 429, 500...: self.init(answer, kind: .unavailable, retryAfter: response.retryAfter)
    case 413: self.init("\(answer); raise the size that the server accepts", kind: .tooLarge)
    case 401, 403: self.init("\(answer); \(advice ?? "check the output's token or headers")", kind: .refused)
    default: self.init("\(answer); \(advice ?? "check the output's url")", kind: .refused)
    }
  }
}
