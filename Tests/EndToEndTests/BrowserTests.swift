import Foundation
import Harness
import StandIn
import Testing

/// The page in headless Chromium.
@Suite(.serialized)
final class BrowserTests {
  private let sandbox: Sandbox
  private let server: Child
  private let browser: Chromium
  private let origin: String

  init() throws {
    sandbox = try Sandbox.withInbox(hostileTitle, "News of Rust", "News 3", "Other matters")
    server = try sandbox.startPage()
    origin = String(server.firstLine.prefix { $0 != "?" }.dropLast())
    browser = try Chromium(in: sandbox)
  }

  private var config: String { contents(of: sandbox.configPath) }

  private func visit(_ path: String = "/") throws {
    try browser.go(to: server.firstLine)
    if path != "/" { try browser.go(to: origin + path) }
  }

  @Test func everyViewFitsAPhoneAndRunsWithoutComplaint() throws {
    try visit()
    try browser.becomePhone()
    for path in [
      "/", "/?in=feed:new", "/now", "/saved", "/rules?q=news", "/interest?words=news", "/feeds",
      "/why?id=hn:1",
    ] {
      try browser.go(to: origin + path)
      #expect(try browser.value("document.documentElement.scrollWidth <= 380") == "true", "\(path)")
      #expect(
        try browser.texts("main h1").count == 1 && browser.texts("main b, main script") == [], "\(path)")
      let unnamed =
        "[...document.querySelectorAll('input:not([type=hidden]), select')].filter(e => !e.labels.length && !e.ariaLabel)"
      #expect(try browser.value(unnamed + ".length") == "0", "\(path)")
    }
    #expect(try browser.complaints() == [])
  }

  @Test func keysMoveMarkSaveAndExplain() throws {
    try visit()
    #expect(try browser.texts("article h3") == sandbox.unread())
    try browser.press("jjjk")
    #expect(try browser.texts(":focus") == ["News of Rust"])
    try browser.press("e")
    try browser.waitUntil("#unread", has: ["2"])
    #expect(try browser.texts(":focus") == sandbox.unread().suffix(1))
    try browser.press("ku")
    try browser.waitUntil("#unread", has: ["3"])
    try browser.press("s")
    try browser.waitUntil("[data-saved] h3", has: ["News of Rust"])
    try browser.press("w")
    try browser.waitUntil(".account", says: "the title has \"news\"")
    try browser.press("?")
    #expect(try browser.texts("dialog[open] kbd").joined() == "jkocteusldmwEAzbnf/?")
    try browser.go(to: origin + "/saved")
    #expect(try browser.texts("article h3") == ["News of Rust"])
  }

  @Test func keysLikeDislikeAndTakeThatBack() throws {
    try visit()
    for (key, shown, liked) in [("l", ["Liked"], true), ("d", ["Disliked"], false), ("d", [], nil)] {
      try browser.press(key)
      try browser.waitUntil("[data-liked] .liked, [data-disliked] .disliked", has: shown)
      #expect(try sandbox.run("inbox", "--json").objects.first?["liked"] as? Bool == liked)
    }
  }

  @Test(arguments: [("o", "https://example.org/3"), ("c", "https://news.ycombinator.com/item?id=3")])
  func keysOpenAStoryAndReadIt(key: String, link: String) throws {
    try visit()
    try browser.press("j" + key)
    try eventually("it opens") { try browser.tabs().contains(link) }
    try eventually("it is read") { try !sandbox.unread().contains("News 3") }
  }

  @Test func keysUndoOneMarkAfterAnother() throws {
    try visit()
    try browser.press("ee")
    try browser.waitUntil("#unread", has: ["1"])
    try browser.press("zz")
    try browser.waitUntil("#unread", has: ["3"])
    #expect(try browser.texts("[data-read]") == [])
  }

  @Test func aKeyMarksAllReadAndAnotherUndoesThat() throws {
    try visit()
    try browser.press("A")
    try browser.waitUntil(".banner", says: "Marked 3 stories as read.")
    try browser.press("z")
    try browser.waitUntil("#unread", has: ["3"])
  }

  @Test func undoOutlastsTheView() throws {
    try visit()
    try browser.press("e")
    try browser.waitUntil("#unread", has: ["2"])
    try browser.press("A")
    try browser.waitUntil(".banner", says: "Marked 2 stories as read.")
    try browser.go(to: origin + "/saved")
    for unread in ["2", "3"] {
      try browser.press("z")
      try browser.waitUntil("#unread", has: [unread])
    }
  }

  @Test func newestIsOneKeyAway() throws {
    try visit()
    try browser.press("n")
    try browser.waitUntil(".switch [aria-current]", has: ["Newest"])
  }

  @Test func aRowsPointsAreThePresentOnes() throws {
    sandbox.internet.post(Item(3, "News 3", score: 1_079))
    try visit()
    try browser.waitUntil("[data-id='hn:3'] .points", has: ["1,079 points"])
  }

  @Test func aStorysTextOpensInPlaceAndStaysText() throws {
    var story = Item(5, "News with text")
    story.text = "First &lt;script&gt;x&lt;/script&gt;<p>Second"
    sandbox.internet.post(story)
    try sandbox.run("run", "--once", "--json")
    try visit()
    try browser.press("t")
    try browser.waitUntil("li [data-panel=text] p", has: ["First <script>x</script>", "Second"])
  }

  @Test func aFingerSavesMutesAndUndoes() throws {
    try browser.becomePhone()
    try visit()
    try browser.tap("[data-id='hn:3'] [name=save]")
    try browser.waitUntil("[data-saved] h3", has: ["News 3"])
    try browser.tap("[data-id='hn:2'] [data-opens=mute]")
    try browser.waitUntil(".mutes [value=rust]", has: ["rust"])
    try browser.tap(".mutes [value=rust]")
    try browser.waitUntil("[data-read] h3", has: ["News of Rust"])
    try browser.tap("#toast button")
    try browser.waitUntil("[data-read] h3", has: [])
    #expect(!config.contains("rust"))
  }

  @Test func aFingerNarrowsTheInboxAndClearsThat() throws {
    try browser.becomePhone()
    try visit()
    try browser.tap(".filters [href*=keyword]")
    try browser.waitUntil("h1", has: ["news"])
    try browser.tap("#read-all button")
    try browser.waitUntil(".banner", says: "Marked 3 stories as read.")
  }

  @Test func aSlashSearchesByQuery() throws {
    try visit()
    try browser.press("/rust OR zig\n")
    try browser.waitUntil("article h3", has: ["News of Rust"])
  }

  @Test func aNewStoryAppearsWithoutAReload() throws {
    try visit()
    try browser.value("window.isSamePage = true")
    sandbox.internet.post(Item(5, "News just in"))
    try sandbox.run("run", "--once", "--json")
    try browser.waitUntil("li:first-child h3", has: ["News just in"])
    #expect(try browser.value("window.isSamePage") == "true" && browser.texts("article").count == 4)
  }

  @Test func aRuleIsPreviewedAddedAndRemoved() throws {
    let before = config
    try visit("/rules")
    try browser.press("/matters OR zig")
    try browser.waitUntil("#preview", says: "1 of 4 stories match")
    try browser.press("\n")
    try browser.waitUntil(".rows .name", has: ["news", "matters OR zig"])
    #expect(try config.hasPrefix(before) && browser.texts(".figures").first == "3 a day, 0% opened")
    try browser.click("[value=remove-rule]")
    try browser.waitUntil(".rows .name", has: ["news"])
    #expect(config == before)
  }

  @Test func aTickedTopicShowsItsSamplesAndIsFollowed() throws {
    sandbox.internet.post(Item(9, "A flaw in Postgres", score: 80))
    try visit("/rules")
    try browser.click("[name=topic][value=databases]")
    try browser.waitUntil("label:has(:checked) + .about .sample", has: ["A flaw in Postgres"])
    try browser.click("[value=set-topics]")
    try browser.waitUntil(".rows .name", has: ["news", "databases"])
  }

  @Test func aGroupThatGrowsMovesUpWithoutAReload() throws {
    sandbox.internet.post(Item(5, "News: Acme buys Widgetco"), Item(6, "News 6"))
    try sandbox.run("run", "--once")
    try visit()
    sandbox.internet.post(Item(7, "News: Acme to buy Widgetco"))
    try sandbox.run("run", "--once")
    try browser.waitUntil("li:first-child .follower", has: ["News: Acme to buy Widgetco"])
    #expect(try browser.texts("article h3") == sandbox.unread())
  }

  @Test func aFeedIsAddedShowsItsFailureAndIsRemoved() throws {
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Post"])
    try visit("/feeds")
    try browser.click("#url")
    try browser.press(sandbox.base + "/blog\n")
    try browser.waitUntil(".banner", says: "Added a-blog")
    sandbox.internet["/blog"] = Reply(status: 403)
    try sandbox.run("run", "--once", "--json")
    try browser.go(to: origin + "/feeds")
    try browser.waitUntil(".remark", says: "HTTP 403")
    try browser.click("[value=remove-feed]")
    try browser.waitUntil(".banner", says: "Removed a-blog")
    #expect(!config.contains("blog"))
  }

  @Test func aFirstVisitLeadsToKeywordsABudgetAndABriefing() throws {
    unlink(sandbox.configPath)
    try visit()
    try browser.click("#keywords")
    try browser.press("swift, open source\n")
    try browser.waitUntil(".banner", says: "You are set up")
    for setting in [#"keywords = ["swift", "open source"]"#, "per_day = 12", #"at = ["08:00"]"#] {
      #expect(config.contains(setting))
    }
  }

  @Test func aDigestsClickShowsThatDigest() throws {
    try server.stop()
    let desktop = try DesktopSession(in: sandbox)
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    for id in 11...14 { sandbox.internet.post(Item(id, "News \(id)", score: id)) }
    try sandbox.run("poll")
    try desktop.click("default", on: "News 14, and 3 more")
    try eventually("the page opens: \(daemon.errors)") { sandbox.read("opened").hasSuffix("\n") }
    try browser.go(to: String(sandbox.read("opened").dropLast()))
    #expect(try browser.texts("article h3") == ["News 14", "News 13", "News 12", "News 11"])
  }

  @Test func nothingIsShownWithNoCookieAUsedLinkOrAForeignHost() throws {
    #expect(try Answer(server.firstLine).status == 303)
    let foreign = try sandbox.run("web", "--no-open").output.dropLast().replacing(
      "127.0.0.1", with: "rebound.localhost")
    for (address, cause) in [
      (origin, "only by its own link"), (server.firstLine, "has been used"),
      (String(foreign), "answers only as"),
    ] {
      try browser.go(to: address)
      #expect(try browser.texts("body").first?.contains(cause) == true && browser.texts("article") == [])
    }
  }

  @Test func aForeignOriginChangesNothing() throws {
    let before = config
    try visit()
    // Another port of the same host is the same site, so the browser does send the cookie.
    sandbox.internet["/trap"] = Reply(
      "<form method=post action='\(origin)/rules'><input name=q value=spam><button name=do value=add-rule>Go</button></form>",
      headers: ["Content-Type": "text/html"])
    try browser.go(to: sandbox.base + "/trap")
    try browser.click("button")
    try browser.waitUntil("body", says: "Only the page itself")
    #expect(config == before)
  }
}
