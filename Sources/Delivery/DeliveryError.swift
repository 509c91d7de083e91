import Model
import Surroundings
import Text

/// Why a parcel was not delivered, which decides when it is tried again.
public struct DeliveryError: Error, Equatable, CustomStringConvertible {
  public enum Kind: Equatable, Sendable {
    /// The desktop is not there, and costs nothing to ask again soon.
    case absent
    /// No connection came about.
    case unreachable
    /// The output is out of order for now, whatever it is sent.
    case unavailable
    /// This parcel failed, though the next might not.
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

extension HTTPClient {
  /// POSTs JSON, and sorts what goes wrong into what is worth another try and what is not.
  func post(_ json: some Encodable, with request: HTTPRequest) async throws(DeliveryError) {
    var request: HTTPRequest = request
    request.headers["Content-Type"] = "application/json"
    request.body = Array(JSON.encode(json).utf8)
    let response: HTTPResponse
    do {
      response = try await send(request)
    } catch {
      throw DeliveryError(error.description, kind: error.isUnreachable ? .unreachable : .unavailable)
    }
    let answer: String = "the server answered \(response.statusText)"
    switch response.status {
    case 200..<300, 303: return
    case 408, 425, 429, 500...:
      throw DeliveryError(answer, kind: .unavailable, retryAfter: response.retryAfter)
    case 401, 403: throw DeliveryError("\(answer); check the output's token or headers", kind: .refused)
    default: throw DeliveryError("\(answer); check the output's url", kind: .refused)
    }
  }
}
