import Model
import Runtime
import Settings
import Text

/// Posts to a chat as a Telegram bot, whose token is part of the address.
struct TelegramOutput: Sender {
  private struct Post: Encodable {
    private enum CodingKeys: String, CodingKey {
      case text
      case chat = "chat_id"
      case thread = "message_thread_id"
      case mode = "parse_mode"
      case isSilent = "disable_notification"
      case preview = "link_preview_options"
    }

    let chat: String
    let thread: Int?
    let text: String
    let mode: String = "HTML"
    let isSilent: Bool
    let preview: [String: Bool]
  }

  static let kind: OutputKind = OutputKind(
    name: "telegram",
    section: Section(
      title: "a telegram output",
      keys: [
        Key("token", "The bot's token, from @BotFather; required."),
        Key("chat", "The chat's id, or a channel's @name; required."),
        Key("thread", "The number of a group's topic."),
      ]),
    summary: "Posts to a Telegram chat as a bot.",
    example: """
      [outputs.tg]
      type = "telegram"
      token = "${TELEGRAM_TOKEN}"
      chat = "12345"
      """,
    audience: .remote, read: TelegramOutput.init, services: [service])

  private static let service: Service = Service(
    "telegram", .address("https://api.telegram.org"), "Telegram's Bot API.")
  /// Telegram counts only the characters that it shows, so counting the markup too is on the safe side.
  private static let sizeLimit: Int = 4_096
  /// Outside a link, Telegram takes @name for a mention. A word joiner does not show, and stops that.
  private static let dialect: Dialect = .html { $0.markupEscaped.replacing("@", with: "@\u{2060}") }

  private let chat: Template
  private let thread: Int?
  private let token: Template

  private init?(_ table: Table) {
    table.require("token", example: "\"${TELEGRAM_TOKEN}\"")
    table.require("chat", example: "\"12345\"")
    thread = table.integer("thread", atLeast: 1)
    guard case (let chat?, let token?) = (table.secret("chat"), table.secret("token")) else { return nil }
    self.chat = chat
    self.token = token
  }

  var templates: [Template] { [chat, token] + (thread.map { [Template(String($0))] } ?? []) }
  /// A group or channel takes 20 messages a minute. Only a person's id is all digits.
  var spacing: Duration { chat.text.utf8.allSatisfy(\.isASCIIDigit) ? .seconds(1) : .seconds(3) }

  @EventLoop
  func send(_ message: Message, in context: OutputContext) async throws(DeliveryError) {
    let post = Post(
      chat: try context.expand(chat), thread: thread,
      text: Self.dialect.lines(of: message, at: context.machine.clock.now).lines(
        before: message.unlisted.count, within: Self.sizeLimit, by: \.utf16.count),
      isSilent: message.urgency == .low, preview: ["is_disabled": message.announcements.count != 1])
    let bot: String = try context.expand(token).percentEncoded.replacing("%3A", with: ":")
    let request = HTTPRequest(
      under: try context.expand(context.services[Self.service]), "bot\(bot)/sendMessage")
    let reply: HTTPResponse = try await context.send(post, with: request, explaining: Self.explain)
    guard reply.object?.isTrue("ok") == true else { throw .strangeReply(check: "`telegram` in [services]") }
  }

  /// A reply is never quoted, since it could echo the token.
  private static func explain(_ reply: HTTPResponse) -> Refusal {
    let parameters: JSONObject? = reply.object?["parameters"]?.object
    if let id = parameters?.integer("migrate_to_chat_id") {
      return Refusal(advice: "the group has a new id, so set chat = \"\(id)\"")
    }
    let advice: String =
      switch reply.status {
      case 401, 404: "the token is wrong or revoked, so copy it from @BotFather again"
      case 403: "the bot is blocked or is not in the chat, so start it or add it there"
      default: "check `chat` and any `thread`, and send the bot a message first"
      }
    return Refusal(advice: advice, wait: parameters?.string("retry_after").flatMap { Duration(seconds: $0) })
  }
}
