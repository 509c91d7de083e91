import Foundation
import Harness
import StandIn
import Testing

/// `phone`, `pair`, and the page as a proxy reaches it.
struct PhoneTests {
  private let web = "[web]\nurl = 'https://news.example'\n"

  /// A request as the user's proxy passes it on.
  private func proxied(_ address: String, to page: PageClient, _ options: String...) throws -> Answer {
    try Answer(
      page.origin + address.replacing("https://news.example", with: ""),
      ["-H", "Host: news.example", "-H", "Origin: https://news.example"] + options)
  }

  /// Returns the device's cookie.
  private func pair(with page: PageClient, in sandbox: Sandbox) throws -> String {
    let link = try sandbox.run("pair", "phone").lines.first ?? ""
    return String(try proxied(link, to: page).header("Set-Cookie")?.prefix { $0 != ";" } ?? "")
  }

  @Test func phoneWritesAnAwayOutputWithASecretTopicAndTestsIt() throws {
    let sandbox = try Sandbox()
    sandbox.internet.update { $0.receipt = Reply("{}") }
    let outcome = try sandbox.run("phone", "--server", sandbox.base)
    let topic = try #require(sandbox.posts(to: "/").first?["topic"] as? String)
    #expect(topic.contains(/^newsbell-[0-9a-f]{32}$/))
    #expect(outcome.output.contains("\(sandbox.base)/\(topic)\n"))
    #expect(outcome.output.contains("█"))
    #expect(contents(of: sandbox.configPath).hasSuffix("url = \"${PHONE_TOPIC}\"\naway = true\n"))
    #expect(try sandbox.shell("stat -c %a ~/.config/newsbell/env").lines == ["600"])
  }

  @Test func phoneAgainKeepsTheTopicAndTheOtherSecrets() throws {
    let sandbox = try Sandbox()
    sandbox.internet.update { $0.receipt = Reply("{}") }
    try sandbox.write("OTHER=1", to: ".config/newsbell/env")
    for _ in 1...2 { try sandbox.run("phone", "--server", sandbox.base) }
    #expect(Set(sandbox.posts(to: "/").map { $0["topic"] as? String }).count == 1)
    #expect(sandbox.read(".config/newsbell/env").contains(/^OTHER=1\nPHONE_TOPIC=.*\n$/))
  }

  @Test func pairNeedsAnAddress() throws {
    #expect(try Sandbox().run("pair", "phone").errors.contains("`url` under [web]"))
  }

  @Test func pairWarnsThatNoUnitHoldsThePort() throws {
    #expect(try Sandbox(config: web).run("pair", "phone").errors.contains("no socket unit holds"))
  }

  @Test func aDeviceIsListedUntilItIsRevoked() throws {
    let sandbox = try Sandbox(config: web)
    let page = try PageClient(in: sandbox)
    let cookie = try pair(with: page, in: sandbox)
    #expect(try sandbox.run("pair", "--json").objects.map { $0["name"] as? String } == ["phone"])
    #expect(try proxied("/", to: page, "-b", cookie).status == 200)
    try sandbox.run("pair", "--revoke", "phone")
    #expect(try proxied("/", to: page, "-b", cookie).status == 403)
  }

  @Test func noTokenIsInTheStateFile() throws {
    let sandbox = try Sandbox(config: web)
    let page = try PageClient(in: sandbox)
    let tokens = [
      try pair(with: page, in: sandbox), page.cookie, try sandbox.run("pair", "other").lines.first ?? "",
    ]
    let state = try sandbox.shell("cat \(sandbox.statePath) \(sandbox.statePath)-wal").output
    #expect(tokens.filter { state.contains($0.suffix(32)) } == [])
  }

  @Test func aDeviceCannotHaveAPrivateAddressFetched() throws {
    let sandbox = try Sandbox(config: web)
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Post"])
    let page = try PageClient(in: sandbox)
    let answer = try proxied(
      "/feeds", to: page, "-b", pair(with: page, in: sandbox), "-d", "do=add-feed&url=\(sandbox.base)/blog")
    #expect(answer.body.contains("private or loopback"))
    #expect(sandbox.internet.requests(to: "/blog").isEmpty)
  }

  @Test func aFeedThatADeviceAddedCannotLeadToAPrivateAddressLater() throws {
    let sandbox = try Sandbox(config: noLists + web)
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Post"])
    let page = try PageClient(in: sandbox)
    let answer = try proxied(
      "/feeds", to: page, "-b", pair(with: page, in: sandbox), "-d",
      "do=add-feed&url=http://blog.example/blog")
    #expect(answer.status == 303)
    sandbox.internet["/blog"] = .redirect(to: sandbox.base + "/private")
    #expect(try sandbox.run("run", "--once", "--json").errors.contains("private or loopback"))
    #expect(sandbox.internet.requests(to: "/private").isEmpty)
  }

  @Test func aPushsButtonSavesItsStory() throws {
    let sandbox = try Sandbox(
      config: onlyNew + noDesktop + web + "[outputs.push]\ntype = 'ntfy'\nurl = 'BASE/topic'\n")
    sandbox.internet.update { $0.receipt = Reply("{}") }
    try sandbox.run("run", "--once")
    sandbox.internet.post(Item(1, "News"))
    try sandbox.run("run", "--once")
    let push = try #require(sandbox.posts(to: "/").last)
    let save = try #require((push["actions"] as? [[String: Any]])?.first { $0["label"] as? String == "Save" })
    #expect(push["click"] as? String == "https://example.org/1")
    #expect(
      try proxied(save["url"] as? String ?? "", to: PageClient(in: sandbox), "-X", "POST").status == 200)
    #expect(try sandbox.run("inbox", "--saved", "--json").titles == ["News"])
  }

  @Test func aBookmarkOutlastsThePage() throws {
    let sandbox = try Sandbox.withInbox("News 1")
    let first = try sandbox.startPage()
    let visitor = try PageClient(link: first.firstLine, in: sandbox)
    try first.stop()
    let second = try sandbox.startPage()
    #expect(try visitor.get("/").body.contains("News 1"))
    try second.stop()
  }

  @Test func aPageThatSystemdStartsServesABookmarkAndPrintsNoKey() throws {
    let sandbox = try Sandbox.withInbox("News 1")
    let first = try sandbox.startPage()
    let visitor = try PageClient(link: first.firstLine, in: sandbox)
    try first.stop()
    let variables = sandbox.environment.keys.flatMap { ["-E", $0] }
    let unit = try Child(
      ["systemd-socket-activate", "-l", String(visitor.origin.dropFirst(7))] + variables + [
        sandbox.binary, "web", "--no-open",
      ],
      environment: sandbox.environment)
    try eventually("the bookmark works: \(unit.errors)") { try visitor.get("/").body.contains("News 1") }
    #expect(!(unit.output + unit.errors).contains("key="))
  }

  @Test func hundredsOfSilentConnectionsLockNobodyOut() throws {
    let sandbox = try Sandbox()
    let page = try PageClient(in: sandbox)
    let port = page.origin.split(separator: ":").last ?? ""
    let outcome = try sandbox.shell(
      """
      for _ in {1..900}; do exec {fd}<>/dev/tcp/127.0.0.1/\(port); done
      curl -s -o /dev/null -w '%{http_code}' --noproxy '*' -m 8 -b '\(page.cookie)' \(page.origin)/changes
      """)
    #expect(outcome.output == "200")
  }
}
