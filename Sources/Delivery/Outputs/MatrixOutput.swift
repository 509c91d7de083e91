import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// Sends to a Matrix room, unencrypted.
struct MatrixOutput: Sender {
  private struct Event: Encodable {
    private enum CodingKeys: String, CodingKey {
      case msgtype, body, format
      case html = "formatted_body"
      case mentions = "m.mentions"
    }

    let msgtype: String
    let body: String
    let format: String = "org.matrix.custom.html"
    let html: String
    /// Even when empty, it stops clients from looking for names and @room in the text.
    let mentions: [String: Bool] = [:]
  }

  static let kind: OutputKind = OutputKind(
    name: "matrix",
    section: Section(
      title: "a matrix output",
      keys: [
        Key("url", "The homeserver's address; required."),
        Key("room", "The room's id, which starts with !; required."),
        Key("token", "The access token of an account that has joined the room; required."),
      ]),
    summary: "Sends to a Matrix room, unencrypted.",
    example: """
      [outputs.room]
      type = "matrix"
      url = "https://matrix.example"
      room = "!abc:matrix.example"
      token = "${MATRIX_TOKEN}"
      """,
    audience: .remote, read: MatrixOutput.init)

  /// An event holds 64 KiB: the text twice, each of which JSON may double.
  private static let sizeLimit: Int = 15_000
  private static let mends: [String: String] = [
    "M_UNKNOWN_TOKEN":
      "the token is wrong or its session has ended, as one copied from a client soon does, so log in again with POST /_matrix/client/v3/login and put its access_token in `token`",
    "M_FORBIDDEN": "the account has not joined the room or may not post there, so invite it and accept",
  ]

  private let server: Template
  private let room: Template
  private let token: Template

  private init?(_ table: Table) {
    table.require("url", example: "\"https://matrix.example\"")
    table.require("room", example: "\"!abc:matrix.example\"")
    table.require("token", example: "\"${MATRIX_TOKEN}\"")
    guard
      case (let server?, let room?, let token?) = (
        table.address("url"), table.secret("room"), table.secret("token")
      )
    else { return nil }
    if !room.text.hasPrefix("!"), room.names.isEmpty {
      table.report(
        "`room` must be the room's id, which starts with !; find it in the room's advanced settings",
        at: "room")
    }
    self.server = server
    self.room = room
    self.token = token
  }

  var templates: [Template] { [room, server, token] }

  @EventLoop
  func send(_ message: Message, in context: OutputContext) async throws(DeliveryError) {
    func text(in dialect: Dialect) -> String {
      dialect.lines(of: message, at: context.machine.clock.now).lines(
        before: message.unlisted.count, within: Self.sizeLimit)
    }
    // Clients keep quiet about a bot's notices unless they are told otherwise.
    let event = Event(
      msgtype: message.urgency >= .high ? "m.text" : "m.notice", body: text(in: .plain),
      html: text(in: .html()).replacing("\n", with: "<br>"))
    // The server drops a second message with the same transaction id.
    var request = try HTTPRequest(
      under: context.expand(server),
      "_matrix/client/v3/rooms/\(context.expand(room).percentEncoded)/send/m.room.message/\(message.id)")
    try request.authorize(bearer: context.expand(token))
    let reply: HTTPResponse = try await context.send(event, by: .put, with: request) { reply in
      Refusal(
        advice: reply.object?.string("errcode").flatMap { Self.mends[$0] }
          ?? "check the output's url and room",
        wait: reply.retryAfter
          ?? reply.object?.string("retry_after_ms").flatMap { Duration(seconds: $0, scale: 0.001) })
    }
    guard reply.object?.has("event_id") == true else {
      throw .strangeReply(check: "that `url` is the homeserver's")
    }
  }
}
