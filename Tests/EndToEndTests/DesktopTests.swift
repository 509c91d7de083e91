import Foundation
import Harness
import StandIn
import Testing

final class DesktopTests {
  private let sandbox: Sandbox
  private let desktop: DesktopSession

  init() throws {
    sandbox = try Sandbox()
    desktop = try DesktopSession(in: sandbox)
    let browser = try sandbox.script("browser", #"echo "$1 $XDG_ACTIVATION_TOKEN" >>~/opened"#)
    try sandbox.configure(
      "keywords = 'news'\n" + onlyNew
        + "[desktop]\nbrowser = '\(browser)'\nper_hour = 0\n[feeds.blog]\nurl = 'BASE/blog'")
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
  }

  private func announce(_ id: Int) throws {
    sandbox.internet.post(Item(id, "News \(id)"))
    try sandbox.run("poll", "new")
  }

  private func expectOpened(_ lines: String) throws {
    try eventually("\(lines) opens, not \(sandbox.read("opened"))") { sandbox.read("opened") == lines }
  }

  private func expectEmptyQueue() throws {
    try eventually("the queue empties") { try sandbox.run("status").output.contains("queue is empty") }
  }

  /// A daemon whose first-start popup dunst has shown.
  private func startWithDunst() throws -> Child {
    try desktop.startDunst()
    let daemon = try sandbox.startDaemon()
    try eventually("the welcome shows") { try desktop.dunstctl("count", "displayed") == "1" }
    return daemon
  }

  @Test func dunstMayComeLate() throws {
    let daemon = try sandbox.startDaemon()
    #expect(try sandbox.run("poll").status == 0, "the first-start popup's wait is no failure")
    try announce(1)
    try desktop.startDunst()
    try eventually("both show") { try desktop.dunstctl("count", "displayed") == "2" }
    #expect(try desktop.dunstSummaries() == ["newsbell is running", "News 1"])
    #expect(try daemon.stop().status == 0)
  }

  @Test func dunstMayDieAndComeBack() throws {
    let daemon = try startWithDunst()
    try desktop.server?.stop(with: SIGKILL)
    try announce(2)
    try desktop.startDunst()
    try eventually("it shows") { try desktop.dunstctl("count", "displayed") == "1" }
    try desktop.dunstctl("action", "0")
    try expectOpened("https://example.org/2 \n")
    #expect(try desktop.dunstSummaries() == ["News 2"] && daemon.isRunning)
  }

  @Test func dunstMayHang() throws {
    let daemon = try startWithDunst()
    desktop.server?.send(SIGSTOP)
    try announce(3)
    #expect(try sandbox.run("status").output.contains("does not answer"))
    desktop.server?.send(SIGCONT)
    try expectEmptyQueue()
    #expect(try desktop.dunstSummaries().dropFirst() == ["News 3"] && daemon.isRunning)
  }

  @Test func aPausedDunstHoldsStories() throws {
    let daemon = try startWithDunst()
    try desktop.dunstctl("set-paused", "true")
    try announce(4)
    #expect(try sandbox.run("status").output.contains("do not disturb"))
    try desktop.dunstctl("set-paused", "false")
    try expectEmptyQueue()
    #expect(try desktop.dunstSummaries().dropFirst() == ["News 4"] && daemon.isRunning)
  }

  @Test func theBusMayGoAndComeBack() throws {
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    try announce(1)
    try desktop.bus?.stop()
    try announce(2)
    try desktop.startBus()
    try desktop.startMock()
    try eventually("it shows: \(daemon.errors)") { desktop.summaries == ["News 2"] }
  }

  @Test func anIDThatANewServerReusesOpensTheRightLink() throws {
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    try announce(2)
    try desktop.startMock()
    try announce(3)
    try desktop.click("default", on: "News 3")
    try expectOpened("https://example.org/3 token-1\n")
    #expect(daemon.isRunning)
  }

  @Test(arguments: [("default", "read"), ("comments", "read"), ("save", "saved")])
  func aClickMarksTheStory(action: String, mark: String) throws {
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    try announce(1)
    try desktop.click(action, on: "News 1")
    try eventually("it is \(mark): \(daemon.errors)") {
      try sandbox.run("inbox", "--all", "--json").objects.first?[mark] as? Bool == true
    }
    #expect(try sandbox.run("bar").lines == [mark == "read" ? "0" : "1"])
  }

  @Test func aNoticesClickShowsItsCause() throws {
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    try sandbox.write("keywrods = []", to: sandbox.configPath)
    try eventually("the notice shows: \(daemon.errors)") { !desktop.summaries.isEmpty }
    try desktop.click("default", on: "newsbell: the config has an error")
    try eventually("the page opens: \(daemon.errors)") { !sandbox.read("opened").isEmpty }
    let page = try PageClient(link: String(sandbox.read("opened").prefix { $0 != " " }), in: sandbox)
    #expect(page.landing.contains("keywrods"))
  }

  @Test func aFeedOnASiteOffersNoMuteForItAndIsNotSilencedByOne() throws {
    try sandbox.configure(noLists + "[feeds.tool]\nurl = 'http://blog.example/blog'")
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    defer { withExtendedLifetime(daemon) {} }
    try sandbox.run("mute", "site:blog.example")
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["v1.2.0", "Old"])
    try sandbox.run("poll")
    #expect(desktop.popups.last?["actions"] as? [String] == ["default", "save", "dislike"])
    #expect((desktop.popups.last?["body"] as? String)?.contains("From tool") == true)
  }

  @Test func hackerNewsItselfIsNeverOfferedForMuting() throws {
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    sandbox.internet.post(Item(1, "News", url: "https://news.ycombinator.com/newsguidelines.html"))
    try sandbox.run("poll")
    #expect(
      desktop.popups.last?["actions"] as? [String] == ["default", "comments", "save", "dislike"]
        && daemon.isRunning)
  }

  @Test(arguments: [
    ("--plain", "a<b>&c", []), ("--plasma", "a&lt;b&gt;&amp;c", ["default", "comments", "mute", "save"]),
  ])
  func textStaysTextOnEveryServer(server: String, author: String, actions: [String]) throws {
    try desktop.startMock(server)
    let daemon = try sandbox.startDaemon()
    var item = Item(1, "News Q&A: <b> vs <strong>")
    item.by = "a<b>&c"
    sandbox.internet.post(item)
    #expect(try [sandbox.run("poll").status, sandbox.run("poll").status] == [0, 0] && daemon.isRunning)
    #expect(desktop.summaries == [item.title])
    let popup = try #require(desktop.popups.last)
    #expect(
      popup["body"] as? String
        == "example.org · 1 point · 0 comments · by \(author) · just now\nMatched keywords: news")
    #expect(popup["actions"] as? [String] == actions)
    let hints = try #require(popup["hints"] as? [String: Any])
    #expect(hints["desktop-entry"] as? String == "newsbell" && hints["sound-name"] != nil)
  }

  @Test func aSoundCommandPlaysInPlaceOfTheHint() throws {
    try sandbox.configure(onlyNew + "[desktop]\nsound_command = ['touch', '\(sandbox.folder)/played']")
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    try announce(1)
    try eventually("it plays: \(daemon.errors)") {
      FileManager.default.fileExists(atPath: sandbox.folder + "/played")
    }
    #expect((desktop.popups.last?["hints"] as? [String: Any])?["suppress-sound"] != nil)
  }

  @Test func muteTakesEffectAtOnceAndOffersUndo() throws {
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    try announce(1)
    try desktop.click("mute", on: "News 1")
    try eventually("it offers undo") { desktop.summaries.count == 2 }
    try announce(2)
    try desktop.click("undo", on: "Muted example.org")
    try eventually("it is undone") { daemon.errors.contains("unmuted") }
    try announce(3)
    #expect(desktop.summaries == ["News 1", "Muted example.org", "News 3"])
  }

  @Test(arguments: ["Inhibited", "Active", "LockedHint", "show-banners"])
  func aHoldEndsInOneDigestWithAPage(hold: String) throws {
    _ = try sandbox.script("bin/gsettings", "test -e ~/dnd && echo false || echo true")
    sandbox.environment["PATH"] = sandbox.folder + "/bin:" + (sandbox.environment["PATH"] ?? "")
    try desktop.startMock(hold == "show-banners" ? "--name=gnome-shell" : "")
    let daemon = try sandbox.startDaemon()
    try sandbox.write("", to: "dnd")
    try desktop.set(hold, true)
    for id in 1...4 { try announce(id) }
    #expect(desktop.summaries.isEmpty)
    try sandbox.shell("rm ~/dnd")
    try desktop.set(hold, false)
    try eventually("they are released: \(daemon.errors)") { desktop.summaries == ["News 1, and 3 more"] }
    try desktop.click("default", on: "News 1, and 3 more")
    try eventually("the page opens") { sandbox.read("opened").hasPrefix("http://127.0.0.1:") }
    let page = try PageClient(link: String(sandbox.read("opened").prefix { $0 != " " }), in: sandbox)
    #expect(page.landing.ranges(of: "<article>").count == 4)
  }

  @Test func aServerThatHangsInMidPopupStopsNothingAndRepeatsNothing() throws {
    try desktop.startMock("--stall", "--instant-click")
    let daemon = try sandbox.startDaemon()
    try eventually("the welcome shows") { desktop.popups.count == 1 }
    sandbox.internet.post(Item(1, "News 1"))
    let poll = try sandbox.start(["poll", "new"])
    try eventually("the server stalls") {
      contents(of: "/proc/\(desktop.server?.pid ?? 0)/status").contains("stopped")
    }
    #expect(try sandbox.run("resume").errors.isEmpty)
    desktop.server?.send(SIGCONT)
    #expect(try poll.wait().status == 0 && desktop.summaries == ["News 1"] && daemon.isRunning)
    try eventually("it opens") { sandbox.read("opened").contains("https://example.org/1 token-2\n") }
  }

  @Test func aServerThatStallsAtLibnotifysFirstCallLosesNoPopup() throws {
    try sandbox.run("run", "--once")
    sandbox.internet.post(Item(1, "News 1"))
    try sandbox.run("run", "--once")
    try desktop.startMock("--stall-greeting")
    let daemon = try sandbox.startDaemon()
    try eventually("both show: \(daemon.errors)") { desktop.popups.count == 2 }
  }

  @Test func picturesComeFromTheFeedsHostButNoOtherPrivateOne() throws {
    let other = try LoopbackServer(host: 2)
    defer { other.stop() }
    try desktop.startMock()
    try sandbox.run("run", "--once")
    sandbox.internet["/a.gif"] = Reply("GIF89a")
    sandbox.internet["/b.gif"] = .redirect(to: other.base + "/b.gif")
    sandbox.internet["/c.gif"] = Reply("<html>")
    sandbox.internet["/blog"] = RSSFeed.reply(
      ["c", "b", "a"].map { RSSFeed.Entry($0, extra: "<enclosure type='image/gif' url='/\($0).gif'/>") })
    try sandbox.run("run", "--once")
    #expect(
      desktop.popups.map { ($0["hints"] as? [String: Any])?["image-path"] != nil } == [true, false, false])
    #expect(other.connectionCount == 0)
  }

  @Test func doctorNamesEachCauseAndItsMend() throws {
    _ = try sandbox.script("bin/systemctl", #"test "$2" = show-environment"#)
    sandbox.environment["PATH"] = sandbox.folder + "/bin:" + (sandbox.environment["PATH"] ?? "")
    sandbox.internet["/blog"] = nil
    try sandbox.run("pause")
    let ill = try sandbox.run("doctor")
    #expect(ill.status == 1)
    for cause in [
      "no notification server", "HTTP 404", "newsbell resume", "import-environment", "enable --now",
    ] { #expect(ill.output.contains(cause)) }
  }

  @Test func doctorSendsATestPopupAndKnowsDunstsClick() throws {
    try desktop.startDunst()
    #expect(try sandbox.run("doctor").output.contains("middle click"))
    #expect(try desktop.dunstSummaries() == ["newsbell test popup"])
  }
}
