import Foundation
import Harness
import StandIn
import Testing

/// Moves, logins, cookies and foreign addresses, through the real libcurl.
struct BrowserLikeTests {
  private let feed = RSSFeed.reply(titles: ["Old"])

  @Test(arguments: [true, false])
  func aLoginFollowsARedirectOnlyOnItsOwnServer(isSameServer: Bool) throws {
    let (sandbox, other) = (try Sandbox(), try LoopbackServer(host: 2))
    defer { other.stop() }
    let target = isSameServer ? sandbox.server : other
    sandbox.internet["/a"] = .redirect(to: target.base + "/b")
    target.internet["/b"] = feed
    try sandbox.run("list", sandbox.base.replacing("//", with: "//me:pw@") + "/a")
    #expect(
      target.internet.requests(to: "/b").map { $0.headers["authorization"] } == [
        isSameServer ? "Basic bWU6cHc=" : nil
      ])
  }

  @Test func aCookieLastsThroughOneChainAndNoLonger() throws {
    let sandbox = try Sandbox(config: noLists + "[feeds.a]\nurl = 'BASE/a'")
    sandbox.internet["/a"] = Reply(status: 302, headers: ["Location": "/b", "Set-Cookie": "seen=1"])
    sandbox.internet["/b"] = feed
    let daemon = try sandbox.startDaemon("--json")
    try sandbox.run("poll")
    #expect(
      sandbox.internet.requests(to: "/").map { $0.headers["cookie"] } == [nil, "seen=1", nil, "seen=1"]
        && daemon.isRunning)
  }

  @Test func anAddressInAnotherScriptIsSentInASCII() throws {
    let sandbox = try Sandbox()
    try sandbox.run("list", "http://bücher.test/café?q=café&x=%41")
    let request = try #require(sandbox.internet.requests(to: "/").first)
    #expect(
      request.headers["host"] == "xn--bcher-kva.test" && request.path == "/caf%C3%A9"
        && request.query == ["q": "café", "x": "A"])
  }

  @Test(arguments: [
    ("/all.rss", true), ("http://feeds.example/all.rss", true), ("http://10.0.0.1/all.rss", false),
  ])
  func addWorksBehindAPrivateProxyForPublicFeedsAlone(href: String, isAdded: Bool) throws {
    let sandbox = try Sandbox()
    sandbox.internet["/"] = Reply("<html><link rel=alternate type=application/rss+xml href='\(href)'>")
    sandbox.internet["/all.rss"] = feed
    #expect(try (sandbox.run("add", "http://blog.example/").status == 0) == isAdded)
  }

  @Test func aMoveIsRememberedWhenTheOldAddressDies() throws {
    let sandbox = try Sandbox(config: noLists + "[feeds.a]\nurl = 'BASE/old?k=${KEY}'")
    sandbox.environment["KEY"] = "s3cret"
    sandbox.internet["/old"] = Reply(status: 301, headers: ["Location": "/new?k=s3cret"])
    sandbox.internet["/new"] = feed
    try sandbox.run("run", "--once")
    sandbox.internet["/old"] = nil
    sandbox.internet["/new"] = RSSFeed.reply(titles: ["New", "Old"])
    #expect(
      try sandbox.run("run", "--once", "--json").titles == ["New"] && sandbox.run("list", "a").status == 0)
    #expect(try sandbox.run("status").output.contains("moved to \(sandbox.base)/new?k=${KEY}"))
    #expect(try !sandbox.shell("cat \(sandbox.statePath)*").output.contains("s3cret"))
  }

  @Test func aTemporaryRedirectIsNoMove() throws {
    let sandbox = try Sandbox(config: noLists + "[feeds.a]\nurl = 'BASE/old'")
    sandbox.internet["/old"] = .redirect(to: "/new")
    sandbox.internet["/new"] = feed
    try sandbox.run("run", "--once")
    #expect(try !sandbox.run("status").output.contains("moved"))
  }

  @Test func addTakesASectionsOwnFeedAndNamesTheOthers() throws {
    let sandbox = try Sandbox()
    let paths = ["/feed", "/comments/feed", "/tag/zig/feed"]
    sandbox.internet["/tag/zig/"] = Reply(
      "<html>" + paths.map { "<link rel=alternate type=application/rss+xml href=\($0)>" }.joined())
    for path in paths { sandbox.internet[path] = feed }
    let outcome = try sandbox.run("add", sandbox.base + "/tag/zig/")
    #expect(
      outcome.output.contains("/tag/zig/feed")
        && outcome.errors.contains("\(sandbox.base)/feed and \(sandbox.base)/comments/feed"))
  }
}
