import Foundation
import Harness
import StandIn
import Testing

struct Chat: Sendable, CustomStringConvertible {
  let description: String
  let keys: String
  let success: String

  static let telegram = Chat(
    description: "telegram", keys: "token = '1:${SECRET}'\nchat = 12", success: #"{"ok":true}"#)
  static let discord = Chat(description: "discord", keys: "url = 'BASE/chat/${SECRET}'", success: "{}")
  static let matrix = Chat(
    description: "matrix", keys: "url = 'BASE/'\nroom = '!a:b'\ntoken = '${SECRET}'",
    success: #"{"event_id":"e"}"#)
  static let ntfy = Chat(description: "ntfy", keys: "url = 'BASE/topic'", success: #"{"id":"a"}"#)
  static let webhook = hook("{ key = '${SECRET}' }")
  static let all = [telegram, discord, matrix]

  static func hook(_ body: String) -> Chat {
    Chat(description: "webhook", keys: "url = 'BASE/chat'\nbody = " + body, success: "")
  }
}

/// One output, and a stand-in that takes what it sends.
private struct Room {
  let sandbox: Sandbox

  init(_ chat: Chat, more: String = "") throws {
    sandbox = try Sandbox(
      config: "keywords = 'news'\n" + onlyNew + noDesktop
        + "[outputs.out]\ntype = '\(chat)'\n\(chat.keys)\n\(more)")
    sandbox.environment["SECRET"] = "s3cret"
    answer(Reply(chat.success))
    try sandbox.run("run", "--once")
  }

  var requests: [Request] { sandbox.internet.requests(to: "/").filter { $0.method != "GET" } }
  var last: [String: Any] { requests.last.flatMap { jsonLines(in: $0.text).first } ?? [:] }
  var embed: [String: String] { (last["embeds"] as? [[String: String]])?.first ?? [:] }

  func answer(_ reply: Reply) { sandbox.internet.update { $0.receipt = reply } }

  @discardableResult
  func announce(_ items: [Item] = [Item(1, "News", time: 0)]) throws -> Child.Outcome {
    for item in items { sandbox.internet.post(item) }
    return try sandbox.run("run", "--once", "--verbose")
  }
}

struct ChatTests {
  private let hostile = Item(
    1, "News </a> @room *a* ](x) {url} ${SECRET}", url: "https://a.example/?a=\"&b=)", time: 0)
  private let details = "a.example · 1 point · 0 comments · by ada\nMatched keywords: news"
  private let comments = "https://news.ycombinator.com/item?id=1"
  private var html: String {
    #"<b><a href="https://a.example/?a=&quot;&amp;b=)">News &lt;/a&gt; @room *a* ](x) {url} ${SECRET}</a></b>"#
      + "\n\(details)\n<a href=\"\(comments)\">Comments</a>"
  }

  @Test func telegramGetsAStoryAsEscapedHTML() throws {
    let room = try Room(.telegram)
    try room.announce([hostile])
    #expect(room.requests.map(\.path) == ["/telegram/bot1:s3cret/sendMessage"])
    #expect(["chat_id", "parse_mode", "text"].map { room.last[$0] as? String } == ["12", "HTML", html])
  }

  @Test func telegramPostsInAGroupsTopic() throws {
    let room = try Room(.telegram, more: "thread = 7")
    try room.announce()
    #expect(room.last["message_thread_id"] as? Int == 7)
  }

  @Test func telegramSeesNoMentionOutsideALink() throws {
    let room = try Room(.telegram)
    var item = Item(1, "News")
    item.by = "@all"
    try room.announce([item])
    #expect((room.last["text"] as? String)?.contains("by @\u{2060}all") == true)
  }

  @Test func matrixGetsAStoryAsTextAndHTMLThatMentionsNobody() throws {
    let room = try Room(.matrix)
    try room.announce([hostile])
    let request = try #require(room.requests.first)
    #expect(request.method == "PUT" && request.headers["authorization"] == "Bearer s3cret")
    #expect(request.path.hasPrefix("/_matrix/client/v3/rooms/%21a%3Ab/send/m.room.message/"))
    #expect(room.last["formatted_body"] as? String == html.replacing("\n", with: "<br>"))
    #expect(
      (room.last["body"] as? String)?.hasPrefix(hostile.title ?? "") == true
        && room.last["m.mentions"] as? [String: Bool] == [:])
  }

  @Test func discordGetsAStoryAsAnEmbedThatMentionsNobody() throws {
    let room = try Room(.discord)
    try room.announce([hostile])
    #expect(room.embed["title"] == #"News \</a\> @room \*a\* \](x) {url} ${SECRET}"#)
    #expect(
      room.embed["description"] == "\(details)\n[Comments](\(comments))"
        && room.embed["url"] == "https://a.example/?a=%22&b=)")
    #expect(
      room.last["allowed_mentions"] as? [String: [String]] == ["parse": []]
        && room.requests[0].query["wait"] == "true")
  }

  @Test(arguments: [
    ("News of io_uring [pdf]", "News of io_uring [pdf]"), ("News ](x) *a* \\", "News ］(x) ∗a∗ ⧵"),
    ("News of __init__ at https://a", "News of ˍˍinitˍˍ at https:∕∕a"),
  ])
  func aLinksLabelOnDiscordHasNoEscapes(title: String, label: String) throws {
    let room = try Room(.discord)
    try room.announce([Item(1, title)] + (2...9).map { Item($0, "News \($0)") })
    #expect(room.embed["description"]?.contains("• [\(label)](https://") == true)
  }

  @Test func discordsLimitsCountCharacters() throws {
    let (room, title) = (try Room(.discord), "News" + String(repeating: " новость", count: 30))
    try room.announce([Item(1, title)])
    #expect(room.embed["title"] == title)
  }

  @Test(arguments: Chat.all)
  func aLongDigestFitsTheServicesLimit(chat: Chat) throws {
    let room = try Room(chat)
    try room.announce(
      (1...150).map { Item($0, "News \($0) " + String(repeating: "\"*&", count: 50), score: $0) })
    let text = try #require(room.embed["description"] ?? (room.last["text"] ?? room.last["body"]) as? String)
    #expect(room.requests.count == 1 && text.contains("News 150") && text.hasSuffix(" more"))
    #expect(chat.description == "matrix" ? room.requests[0].body.count < 64_000 : text.count <= 4_096)
  }

  @Test(arguments: [
    (Chat.telegram, #"{"ok":false,"parameters":{"retry_after":3600}}"#),
    (.discord, #"{"retry_after":3599.5}"#),
    (.matrix, #"{"errcode":"M_LIMIT_EXCEEDED","retry_after_ms":3600000}"#),
  ])
  func aWaitInTheBodyIsObeyed(chat: Chat, body: String) throws {
    let room = try Room(chat)
    room.answer(Reply(body, status: 429))
    for _ in 1...2 { try room.announce() }
    #expect(try room.requests.count == 1 && room.sandbox.run("status").output.contains("1 story waiting"))
  }

  @Test func discordIsNotAskedAgainOnceNothingRemains() throws {
    let room = try Room(.discord)
    room.answer(Reply("{}", headers: ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "3600.5"]))
    try room.announce([Item(1, "News"), Item(2, "More news")])
    #expect(room.requests.count == 1)
  }

  @Test func discordIsAskedOnceForAWebhookThatIsGone() throws {
    let room = try Room(.discord)
    room.answer(Reply("{}", status: 404))
    try room.announce((1...3).map { Item($0, "News \($0)") })
    #expect(try room.requests.count == 1 && room.sandbox.run("status").output.contains("3 stories parked"))
  }

  @Test(arguments: [
    (
      Chat.telegram, 400, #"{"parameters":{"migrate_to_chat_id":-1001234567890}}"#,
      #"set chat = "-1001234567890""#
    ),
    (.telegram, 403, "{}", "blocked"), (.matrix, 403, #"{"errcode":"M_FORBIDDEN"}"#, "has not joined"),
    (.matrix, 401, #"{"errcode":"M_UNKNOWN_TOKEN"}"#, "/_matrix/client/v3/login"),
  ])
  func aFinalRefusalParksTheStoryAndNamesItsMend(chat: Chat, status: Int, body: String, mend: String) throws {
    let room = try Room(chat)
    room.answer(Reply(body, status: status))
    #expect(
      try room.announce().errors.contains(mend)
        && room.sandbox.run("status").output.contains("1 story parked"))
  }

  @Test(arguments: [Reply("<html>Log in"), Reply(status: 303, headers: ["Location": "/login"])])
  func aLoginProxysAnswerIsNoDelivery(reply: Reply) throws {
    let room = try Room(.ntfy)
    room.answer(reply)
    try room.announce()
    #expect(try room.sandbox.run("why", "1").output.contains("It reached") == false)
    #expect(room.requests.count == 1)
  }

  @Test func aWebhookMayAnswerWithSeeOther() throws {
    let room = try Room(.webhook)
    room.answer(Reply(status: 303, headers: ["Location": "/thanks"]))
    try room.announce()
    #expect(try room.sandbox.run("why", "1").output.contains("It reached out"))
  }

  @Test func matrixIsRetriedWithTheSameIDAfterAPortalsSuccess() throws {
    let room = try Room(.matrix)
    room.answer(Reply("<html>Log in"))
    try room.announce()
    room.answer(Reply(Chat.matrix.success))
    try room.announce()
    #expect(room.requests.count == 2 && Set(room.requests.map(\.path)).count == 1)
  }

  @Test(arguments: Chat.all + [.webhook])
  func aSecretIsNeverShownOrStored(chat: Chat) throws {
    let room = try Room(chat)
    room.answer(Reply(#"{"description":"s3cret","error":"s3cret","message":"s3cret"}"#, status: 400))
    let said =
      try room.announce().errors
      + room.sandbox.shell(
        "for c in status check export doctor 'why 1' 'send out'; do $newsbell $c; done 2>&1; cat \(room.sandbox.statePath)*"
      ).output
    #expect(said.contains("400") && !said.contains("s3cret"))
  }

  @Test(arguments: [(200, Int32(0), "took the test message"), (401, 1, "@BotFather")])
  func sendReportsTheAnswer(status: Int, code: Int32, words: String) throws {
    let room = try Room(.telegram)
    room.answer(Reply(Chat.telegram.success, status: status))
    let sent = try room.sandbox.run("send", "out")
    #expect(sent.status == code && (sent.output + sent.errors).contains(words) && room.requests.count == 1)
  }

  @Test func aBodyIsFilledInOnceAndKeepsItsTypes() throws {
    let room = try Room(
      .hook(
        #"{ a = "{title}|{image}|{score}|{rules}|{ x }", b = [1, 0.5, true], c = { "d::e" = "${SECRET}" } }"#)
    )
    try room.announce([hostile])
    #expect(
      room.requests.map(\.text) == [
        #"{"a":"News </a> @room *a* ](x) {url} ${SECRET}||1|keywords|{ x }","b":[1,0.5,true],"c":{"d::e":"s3cret"}}"#
      ])
  }

  @Test func aDigestFillsABodyWithItsHeadingAndLines() throws {
    let room = try Room(.hook(#"{ a = "{title}\n{details}{url}" }"#), more: "burst = 1")
    try room.announce([Item(1, "News", score: 2), Item(2, "More news")])
    #expect(
      room.last["a"] as? String
        == "News, and 1 more\n• News https://example.org/1 (news)\n• More news https://example.org/2 (news)")
  }

  @Test func anUnknownFieldInABodyIsAConfigError() throws {
    let checked = try Sandbox(config: hook + "body = { a = ['{titel}'] }").run("check")
    #expect(
      checked.status == 78
        && checked.errors.contains(":4:15: a story has no field {titel}; did you mean `title`?"))
  }
}
