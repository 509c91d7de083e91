import Foundation
import Harness
import StandIn
import Testing

/// What becomes of a popup after it is shown, on servers with each quirk.
final class PopupLifeTests {
  private let sandbox: Sandbox
  private let desktop: DesktopSession
  private var daemon: Child?

  init() throws {
    sandbox = try Sandbox()
    desktop = try DesktopSession(in: sandbox)
    let browser = try sandbox.script("browser", #"echo "$1" >>~/opened"#)
    _ = try sandbox.script("bin/gsettings", "echo true")
    sandbox.environment["PATH"] = sandbox.folder + "/bin:" + (sandbox.environment["PATH"] ?? "")
    try sandbox.configure(
      "keywords = 'news'\n" + onlyNew
        + "[desktop]\nbrowser = '\(browser)'\nper_hour = 0\n[[rule]]\nwhen = 'urgent'\nurgency = 'critical'")
  }

  private func start(on server: String, announcing titles: String...) throws {
    try desktop.startMock("--name=" + server)
    try restart()
    for (index, title) in titles.enumerated() {
      sandbox.internet.post(Item(index + 1, title))
      try sandbox.run("poll")
    }
  }

  private func restart() throws {
    try daemon?.stop(with: SIGKILL)
    daemon = try sandbox.startDaemon()
  }

  private func expectOpened(_ ids: Int...) throws {
    try eventually("\(ids) open, not \(sandbox.read("opened")): \(daemon?.errors ?? "")") {
      sandbox.read("opened") == ids.map { "https://example.org/\($0)\n" }.joined()
    }
  }

  private func hints(of summary: String) -> [String: Any] {
    desktop.popups.last { $0["summary"] as? String == summary }?["hints"] as? [String: Any] ?? [:]
  }

  @Test func aClickOpensAfterARestart() throws {
    try start(on: "mock", announcing: "News 1")
    try restart()
    try eventually("it is heard") {
      try desktop.click("default", on: "News 1")
      return sandbox.read("opened").hasPrefix("https://example.org/1\n")
    }
    #expect(desktop.summaries == ["News 1"])
  }

  @Test(arguments: [false, true])
  func anIDOfAnEarlierServerOrLoginOpensNothing(isNewLogin: Bool) throws {
    try start(on: "mock", announcing: "News 1", "News 2", "News 3")
    let stale = try desktop.id(of: "News 3")
    try daemon?.stop()
    if isNewLogin {
      try desktop.bus?.stop()
      try desktop.startBus()
    }
    try desktop.startMock()
    try restart()
    sandbox.internet.post(Item(4, "News 4"))
    try sandbox.run("poll")
    try desktop.click("default", onNumber: stale)
    try desktop.click("default", on: "News 4")
    try expectOpened(4)
  }

  @Test(arguments: [("mako", false, [1, 2]), ("mock", true, [1, 2]), ("mock", false, [2])])
  func aClosedPopupCountsWhereItCanComeBack(server: String, expires: Bool, opened: [Int]) throws {
    try start(on: server, announcing: "News 1", "News 2")
    try desktop.close("News 1", expiring: expires)
    for id in 1...2 {
      try desktop.click("default", on: "News \(id)")
      if opened.contains(id) { try eventually("it opens") { sandbox.read("opened").hasSuffix("/\(id)\n") } }
    }
    #expect(sandbox.read("opened").split(separator: "\n").count == opened.count)
  }

  @Test func plasmasPopupsStayUntilTheyAreClicked() throws {
    try start(on: "Plasma", announcing: "News 1")
    #expect(hints(of: "News 1")["resident"] as? Bool == true)
    try desktop.click("save", on: "News 1")
    try eventually("it is closed") { !desktop.showing.contains("News 1") }
  }

  @Test func aRestartReplacesWhatIsUnreadOnGnomeWithoutABanner() throws {
    try start(on: "gnome-shell", announcing: "News 1", "News 2")
    try sandbox.run("read", "1")
    try restart()
    try eventually("it is replaced") { desktop.summaries.count == 3 }
    #expect(desktop.showing == ["News 2"])
    #expect(hints(of: "News 2")["urgency"] as? Int == 0 && hints(of: "News 2")["suppress-sound"] != nil)
    try desktop.click("default", on: "News 2")
    try expectOpened(2)
  }

  @Test func aRestartReplacesACriticalPopupEvenIfItsStoryIsRead() throws {
    try start(on: "gnome-shell", announcing: "Urgent 1")
    try sandbox.run("read", "1")
    try restart()
    try eventually("it is replaced") { desktop.summaries == ["Urgent 1", "Urgent 1"] }
    #expect(desktop.showing == ["Urgent 1"])
  }

  @Test func aRestartReplacesTheNoticeOfATroubleThatLasts() throws {
    try sandbox.configure(
      "keywords = 'news'\n" + onlyNew + "[outputs.hook]\ntype = 'webhook'\nurl = 'BASE/hook'")
    sandbox.internet.update { $0.receipt = Reply(status: 401) }
    try start(on: "gnome-shell", announcing: "News 1")
    try eventually("it tells") { desktop.summaries.contains { $0.contains("hook") } }
    try restart()
    try eventually("it is replaced") { desktop.summaries.count { $0.contains("hook") } == 2 }
    #expect(desktop.showing.count { $0.contains("hook") } == 1)
  }

  @Test func aClickOpensTheLinkThatThePopupShowedThoughAnUpdateChangedIt() throws {
    try sandbox.write(
      contents(of: sandbox.configPath) + "\n[feeds.blog]\nurl = '\(sandbox.base)/blog'\nupdates = true",
      to: sandbox.configPath)
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
    try start(on: "mock")
    var numbers: [Int] = []
    for version in 1...2 {
      let text = "<description>Text \(version)</description>"
      sandbox.internet["/blog"] = RSSFeed.reply([
        RSSFeed.Entry("News", guid: "g", link: "https://example.org/\(version)", extra: text),
        RSSFeed.Entry("Old"),
      ])
      try sandbox.run("poll")
      numbers.append(try #require(desktop.popups.last?["id"] as? Int))
    }
    try desktop.click("default", onNumber: numbers[0])
    try expectOpened(1)
    try desktop.click("default", onNumber: numbers[1])
    try expectOpened(1, 2)
  }

  @Test func aClickOpensThoughTheServerRestartedWhileThePictureCame() throws {
    try sandbox.write(
      contents(of: sandbox.configPath) + "\n[feeds.blog]\nurl = '\(sandbox.base)/blog'",
      to: sandbox.configPath)
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
    try start(on: "mock")
    sandbox.internet["/a.gif"] = Reply(manner: .neverAnswers)
    sandbox.internet["/blog"] = RSSFeed.reply([
      RSSFeed.Entry(
        "News", link: "https://example.org/1", extra: "<enclosure type='image/gif' url='/a.gif'/>"),
      RSSFeed.Entry("Old"),
    ])
    let poll = try sandbox.start(["poll"])
    try eventually("the picture is asked for") { !sandbox.internet.requests(to: "/a.gif").isEmpty }
    try desktop.startMock()
    try poll.wait()
    try eventually("it shows") { desktop.summaries == ["News"] }
    try desktop.click("default", on: "News")
    try expectOpened(1)
  }

  @Test func aRestartReplacesOnlyWhatDunstStillShows() throws {
    try desktop.startDunst()
    try restart()
    try eventually("it says that it runs") { try desktop.dunstctl("count", "displayed") == "1" }
    try desktop.dunstctl("close")
    for id in 1...2 {
      sandbox.internet.post(Item(id, "News \(id)"))
      try sandbox.run("poll")
    }
    try daemon?.stop()
    try desktop.dunstctl("close")
    try restart()
    var counts: [String] = []
    try eventually("it is replaced: \(counts)", within: 15) {
      counts = try ["displayed", "history"].map { try desktop.dunstctl("count", $0) }
      return counts == ["1", "3"]
    }
    try desktop.dunstctl("action", "0")
    try eventually("it opens") { !sandbox.read("opened").isEmpty }
  }

  @Test func onGnomeEachCriticalStoryPassesForAProgramOfItsOwn() throws {
    try start(on: "gnome-shell", announcing: "Urgent 1", "Urgent 2", "News 3")
    #expect(
      Set(desktop.popups.suffix(3).compactMap { ($0["app"] as? String).map { Array($0.utf8) } }).count == 3)
    #expect(hints(of: "Urgent 1")["desktop-entry"] == nil && hints(of: "News 3")["desktop-entry"] != nil)
  }

  @Test func whatGnomePushesOutGathersInOnePopup() throws {
    try start(on: "gnome-shell", announcing: "News 1", "News 2", "News 3")
    try sandbox.run("read", "2")
    for id in 1...3 { try desktop.close("News \(id)", expiring: true) }
    try eventually("they gather: \(desktop.showing)") {
      desktop.showing.dropFirst() == ["Earlier: News 3, and 1 more"]
    }
    try desktop.click("default", on: "Earlier: News 3, and 1 more")
    try eventually("the page opens") { sandbox.read("opened").hasSuffix("\n") }
    let page = try PageClient(link: String(sandbox.read("opened").dropLast()), in: sandbox)
    #expect((1...3).map { page.landing.contains("News \($0)") } == [true, false, true])
  }

  @Test(arguments: [
    ("--links", "<a href=\"https://example.org/1\">example.org</a> · "),
    ("--name=gnome-shell", "https://example.org/1 — "), ("--name=mako", "newsbell open hn:1\n"),
  ])
  func aOneOffRunOffersAWayToTheStoryAndNoButton(server: String, way: String) throws {
    try desktop.startMock(server)
    try sandbox.run("run", "--once")
    sandbox.internet.post(Item(1, "News 1"))
    try sandbox.run("run", "--once")
    let popup = try #require(desktop.popups.last)
    #expect((popup["body"] as? String)?.hasPrefix(way) == true && popup["actions"] as? [String] == [])
  }
}
