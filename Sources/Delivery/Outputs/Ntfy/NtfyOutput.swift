import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// Publishes to an ntfy topic as JSON, so that no title ever travels in a header.
struct NtfyOutput: Sender {
  private struct Publication: Encodable {
    struct Action: Encodable {
      let action: String = "view"
      let label: String
      let url: String
    }

    let topic: String
    let title: String
    let message: String
    let priority: Int
    let click: String?
    let actions: [Action]?
  }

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
    audience: .remote, read: NtfyOutput.init)

  /// ntfy turns a longer message into an attachment.
  private static let sizeLimit: Int = 4_096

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
    if let token { request.credentials["Authorization"] = "Bearer " + (try context.expand(token)) }
    try await context.send(
      publication(of: message, topic: target.name, at: context.machine.clock.now), with: request)
  }

  private func publication(of message: Message, topic: String, at now: Date) -> Publication {
    let best: Story? = message.announcements.first?.story
    let priority: Int =
      switch message.urgency {
      case .low: 2
      case .normal: 3
      case .critical: 5
      }
    guard case .digest(let announcements) = message.content else {
      let comments: String? = best?.discussion == best?.url ? nil : best?.discussion
      return Publication(
        topic: topic, title: message.title.shortened(toBytes: 1_000),
        message: message.body(titles: 0, at: now).nonEmpty ?? message.title, priority: priority,
        click: best?.url,
        actions: comments.map { [Publication.Action(label: "Comments", url: $0)] })
    }
    return Publication(
      topic: topic, title: message.title, message: Self.list(announcements.map(\.story)), priority: priority,
      click: best?.url, actions: nil)
  }

  /// A phone has no digest page, so the message has the links too if they all fit, and else as many titles as do.
  private static func list(_ stories: [Story]) -> String {
    let titles: [String] = stories.map { "• " + $0.digestLine.shortened(toBytes: 120) }
    let linked: String = zip(titles, stories).map { [$0, $1.url].compactMap { $0 }.joined(separator: "\n") }
      .joined(separator: "\n")
    return linked.utf8.count <= sizeLimit ? linked : titles.lines(within: sizeLimit)
  }
}
