import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// Posts to a Discord channel through a webhook, whose address is its secret.
struct DiscordOutput: OpenableDestination {
  static let kind: OutputKind = OutputKind(
    name: "discord",
    section: Section(title: "a discord output", keys: [Key("url", "The webhook's address; required.")]),
    summary: "Posts to a Discord channel.",
    example: """
      [outputs.guild]
      type = "discord"
      url = "${DISCORD_WEBHOOK}"
      """,
    audience: .remote,
    read: { table in
      table.require("url", example: "\"${DISCORD_WEBHOOK}\"")
      return table.address("url").map(DiscordOutput.init)
    })

  let url: Template

  var templates: [Template] { [url] }

  @EventLoop
  func open(in context: OutputContext) -> any Output { PacedWebhook(url: url, context: context) }
}

/// Keeps to the pace that Discord's replies ask for.
@EventLoop
private final class PacedWebhook: Output {
  /// A longer wait is the queue's to keep.
  private static let longestPause: Duration = .seconds(10)

  private let url: Template
  private let context: OutputContext
  private var pause: (start: Date, length: Duration)?

  init(url: Template, context: OutputContext) {
    self.url = url
    self.context = context
  }

  func deliver(_ message: Message) async throws(DeliveryError) {
    let clock: any WallClock = context.machine.clock
    if let (start, length) = pause.take(), case let wait = min(length, start + length - clock.now),
      wait > .zero
    {
      guard wait <= Self.longestPause else {
        throw DeliveryError("Discord's rate limit is reached", kind: .unavailable, retryAfter: wait)
      }
      await clock.sleep(for: wait)
    }
    // Without `wait`, a message that was not saved is answered as a success.
    let request = HTTPRequest(url: try context.expand(url)).adding("wait", "true")
    let reply: HTTPResponse = try await context.send(
      DiscordPost(message, at: clock.now), with: request, explaining: Self.explain)
    guard reply.headers["x-ratelimit-remaining"] == "0" else { return }
    pause = reply.headers["x-ratelimit-reset-after"].flatMap { Duration(seconds: $0) }.map { (clock.now, $0) }
  }

  private static func explain(_ reply: HTTPResponse) -> Refusal {
    guard reply.status == 404 || reply.status == 401 else {
      return Refusal(
        advice: "check that `url` is a webhook's; in a forum channel it needs ?thread_id=",
        wait: reply.object?.string("retry_after").flatMap { Duration(seconds: $0) })
    }
    // Discord restricts a sender that keeps asking for a webhook that is gone.
    return Refusal(advice: "the webhook was removed, so make a new one and put it in `url`", isForAll: true)
  }
}
