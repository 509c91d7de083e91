import Model
import Runtime
import Settings
import Text

/// Posts to a channel through an incoming webhook, whose address is its secret.
struct SlackOutput: Sender {
  private struct Post: Encodable {
    let text: String
    /// A title's asterisks and underscores are not formatting.
    let mrkdwn: Bool = false
  }

  static let kind: OutputKind = OutputKind(
    name: "slack",
    section: Section(
      title: "a slack output", keys: [Key("url", "The incoming webhook's address; required.")]),
    summary: "Posts to a Slack channel, at most once a second.",
    example: """
      [outputs.team]
      type = "slack"
      url = "${SLACK_WEBHOOK}"
      """,
    audience: .remote, read: SlackOutput.init)

  /// In UTF-16 units, as Slack counts.
  private static let sizeLimit: Int = 3_900
  private static let dialect: Dialect = Dialect(
    text: { $0.markupEscaped },
    link: { label, url in "<\(url.replacing("|", with: "%7C").markupEscaped)|\(label.markupEscaped)>" })

  private static let mends: [String: String] = [
    "no_service": "the webhook was removed, so make a new one in Slack and put it in `url`",
    "invalid_token": "the webhook's address is wrong or revoked, so copy it from Slack again",
    "channel_not_found": "its channel is gone, so make a webhook for another",
    "channel_is_archived": "its channel is archived, so unarchive it or make a webhook for another",
    "action_prohibited": "an admin has restricted posting there, so ask them or choose another channel",
    "invalid_payload": "Slack could not read the message; check that `url` is an incoming webhook",
  ]

  private let url: Template

  private init?(_ table: Table) {
    table.require("url", example: "\"${SLACK_WEBHOOK}\"")
    guard let url = table.address("url") else { return nil }
    self.url = url
  }

  var templates: [Template] { [url] }
  var spacing: Duration { .seconds(1) }

  @EventLoop
  func send(_ message: Message, in context: OutputContext) async throws(DeliveryError) {
    let post = Post(
      text: Self.dialect.lines(of: message, at: context.machine.clock.now).lines(
        before: message.unlisted.count, within: Self.sizeLimit, by: \.utf16.count))
    // A reply is never quoted, since it could echo the address.
    try await context.send(post, with: HTTPRequest(url: context.expand(url))) {
      Refusal(
        advice: Self.mends[String(decoding: $0.body.prefix(64), as: UTF8.self).trimmed]
          ?? "check the output's url")
    }
  }
}
