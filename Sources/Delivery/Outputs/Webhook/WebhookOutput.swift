import Model
import Runtime
import Settings
import Text

/// POSTs each message as JSON.
struct WebhookOutput: Sender {
  static let kind: OutputKind = OutputKind(
    name: "webhook",
    section: Section(
      title: "a webhook output",
      keys: [
        Key("url", "Where to POST; required."), .headers,
        Key(
          "body",
          "A table to send in place of the message. Its strings take a story's JSON fields as {title}, and {details}."
        ),
      ]),
    summary: "POSTs each message as JSON.",
    example: """
      [outputs.hook]
      type = "webhook"
      url = "https://example.org/hook"
      """,
    audience: .program,
    read: { table in
      let body: BodyTemplate? = table.table("body", section: nil).map {
        BodyTemplate($0.node, problems: table.problems)
      }
      return table.endpoint().map { WebhookOutput(endpoint: $0, body: body) }
    })

  let endpoint: Endpoint
  let body: BodyTemplate?

  var templates: [Template] { endpoint.templates + (body?.templates ?? []) }

  @EventLoop
  func send(_ message: Message, in context: OutputContext) async throws(DeliveryError) {
    var request: HTTPRequest = try context.request(to: endpoint)
    request.headers["Idempotency-Key"] = "\"\(message.id)\""
    let json: any Encodable = try context.withSecrets { secrets throws(Failure) -> any Encodable in
      guard let body else { return message }
      return try body.filled(from: message, secrets: secrets, at: context.machine.clock.now)
    }
    try await context.send(json, with: request, takesSeeOther: true) { _ in
      Refusal(advice: body == nil ? nil : "check the output's url, and what the service wants in `body`")
    }
  }
}
