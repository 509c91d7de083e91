import Runtime

/// Why a message was not delivered, which decides when it is tried again.
public struct DeliveryError: Error, Equatable, CustomStringConvertible {
  public enum Kind: Equatable, Sendable {
    /// The desktop is not there.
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
  /// Whether every message would be refused, and asking again would do harm.
  public let isForAll: Bool
  /// Whether the output's `watch` will tell when this is over, so that it need seldom be tried.
  public private(set) var isWatched: Bool = false

  public init(_ description: String, kind: Kind, retryAfter: Duration? = nil, isForAll: Bool = false) {
    self.description = description
    self.kind = kind
    self.retryAfter = retryAfter
    self.isForAll = isForAll
  }

  public static func watchedAbsence(_ description: String) -> DeliveryError {
    var error = DeliveryError(description, kind: .absent)
    error.isWatched = true
    return error
  }

  /// Sorts a server's answer into what is worth another try and what is not.
  init(answer response: HTTPResponse, explained refusal: Refusal) {
    let answer = "the server answered \(response.statusText)"
    switch response.status {
    case 408, 425, 429, 500...:
      self.init(answer, kind: .unavailable, retryAfter: refusal.wait ?? response.retryAfter)
    case 413: self.init("\(answer); raise the size that the server accepts", kind: .tooLarge)
    default:
      let suspect: String = [401, 403].contains(response.status) ? "token or headers" : "url"
      self.init(
        "\(answer); \(refusal.advice ?? "check the output's \(suspect)")", kind: .refused,
        isForAll: refusal.isForAll)
    }
  }

  /// A success that is not in the service's own words, as a portal or a wrong address gives.
  static func strangeReply(check suspect: String) -> DeliveryError {
    DeliveryError(
      "the server's answer is not the service's; check the network, and \(suspect)", kind: .unavailable)
  }
}
