import Model
import Runtime

/// POSTs each message as JSON.
@EventLoop
public final class WebhookOutput: Output {
  private let endpoint: Endpoint
  private let secrets: Secrets
  private let http: any HTTPClient

  public init(endpoint: Endpoint, secrets: Secrets, http: any HTTPClient) {
    self.endpoint = endpoint
    self.secrets = secrets
    self.http = http
  }

  public func deliver(_ message: Message) async throws(DeliveryError) {
    let request: HTTPRequest
    do {
      request = try HTTPRequest(endpoint, secrets: secrets)
    } catch {
      throw DeliveryError(setup: error)
    }
    try await http.post(message, with: request)
  }
}
