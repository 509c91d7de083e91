import Model
import Runtime
import Settings
import Text

/// Publishes to an ntfy topic as JSON, so that no title ever travels in a header.
struct NtfyOutput: Sender {
  static let kind: OutputKind = OutputKind(
    name: "ntfy",
    section: Section(
      title: "an ntfy output",
      keys: [
        Key("url", "The topic's address; required."),
        Key("token", "An access token, if the topic needs one."),
      ]),
    summary: "Pushes to a phone through ntfy.",
    example: """
      [outputs.phone]
      type = "ntfy"
      url = "https://ntfy.sh/my-topic"
      """,
    audience: .remote, read: NtfyOutput.init, hasOneReader: true, hasButtons: true)

  private let topic: Template
  private let token: Template?

  private init?(_ table: Table) {
    table.require("url", example: "\"https://ntfy.sh/my-topic\"")
    token = table.secret("token")
    guard let topic = table.address("url") else { return nil }
    if topic.names.isEmpty, NtfyTopic(url: topic.text) == nil {
      table.report(NtfyTopic.requirement, at: "url")
    }
    self.topic = topic
  }

  var templates: [Template] { [topic, token].compactMap { $0 } }

  @EventLoop
  func send(_ message: Message, in context: OutputContext) async throws(DeliveryError) {
    guard let target = NtfyTopic(url: try context.expand(topic)) else {
      throw DeliveryError(NtfyTopic.requirement, kind: .unavailable)
    }
    var request = HTTPRequest(url: target.server)
    try request.authorize(bearer: token.map(context.expand))
    let reply: HTTPResponse = try await context.send(
      NtfyPublication(message, topic: target.name, at: context.machine.clock.now), with: request)
    // A login proxy before a server of one's own answers with a page.
    guard reply.object != nil || reply.body.isEmpty else {
      throw .strangeReply(check: "that `url` needs no login but `token`")
    }
  }
}
