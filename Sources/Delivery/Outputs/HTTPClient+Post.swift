import Runtime
import Text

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
    let answer = "the server answered \(response.statusText)"
    switch response.status {
    case 200..<300, 303: return
    case 408, 425, 429, 500...:
      throw DeliveryError(answer, kind: .unavailable, retryAfter: response.retryAfter)
    case 401, 403: throw DeliveryError("\(answer); check the output's token or headers", kind: .refused)
    default: throw DeliveryError("\(answer); check the output's url", kind: .refused)
    }
  }
}
