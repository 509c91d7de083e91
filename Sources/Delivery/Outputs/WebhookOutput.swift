import Model
import Runtime
import Settings

/// POSTs each message as JSON.
struct WebhookOutput: Sender {
  static let kind: OutputKind = OutputKind(
    name: "webhook",
    section: Section(title: "a webhook output", keys: [Key("url", "Where to POST; required."), .headers]),
    summary: "POSTs each message as JSON.",
    example: """
      [outputs.hook]
      type = "webhook"
      url = "https://example.org/hook"
      """,
    audience: .program, read: { $0.endpoint().map(WebhookOutput.init) })

  let endpoint: Endpoint

  var templates: [Template] { endpoint.templates }

  @EventLoop
  func send(_ message: Message, in context: OutputContext) async throws(DeliveryError) {
    var request: HTTPRequest = try context.request(to: endpoint)
    request.headers["Idempotency-Key"] = "\"\(message.id)\""
    try await context.send(message.content, with: request)
  }
}
