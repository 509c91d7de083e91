import Text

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

  /// A secret that is not set.
  init(setup failure: Failure) {
    self.init(failure.description, kind: .unavailable)
  }
}
