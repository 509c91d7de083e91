import Foundation
import Harness
import StandIn
import Testing

/// The ways of today's desktops, on a mock. `make test-desktops` tries the real ones.
final class NewestDesktopTests {
  private let sandbox: Sandbox
  private var desktop: DesktopSession
  private var daemon: Child?

  init() throws {
    sandbox = try Sandbox()
    desktop = try DesktopSession(in: sandbox)
    // A setting is false while there is a file with its schema's last word and its key.
    _ = try sandbox.script(
      "bin/gsettings", #"word=${2%%:*}; test -e ~/"${word##*.} $3" && echo false || echo true"#)
    _ = try sandbox.script("bin/xdg-open", #"echo "$1" >>~/opened"#)
    sandbox.environment["PATH"] = sandbox.folder + "/bin:" + (sandbox.environment["PATH"] ?? "")
    try configure()
  }

  private func configure(_ desktop: String = "") throws {
    try sandbox.configure(
      "keywords = 'news'\n" + onlyNew + "[[rule]]\nwhen = 'urgent'\nurgency = 'critical'\n[desktop]\n"
        + desktop)
  }

  private func start(on name: String, version: String = "1", _ option: String = "") throws {
    try desktop.startMock("--name=" + name, "--version=" + version, "--links", option)
    daemon = try sandbox.startDaemon()
    try eventually("the welcome shows") { desktop.popups.count == 1 }
  }

  private func announce(_ item: Item) throws {
    sandbox.internet.post(item)
    try sandbox.run("poll")
  }

  private var lastHints: [String: Any] { desktop.popups.last?["hints"] as? [String: Any] ?? [:] }

  @Test(arguments: [
    ("gnome-shell", "application enable", false), ("gnome-shell", "application enable", true),
    ("cinnamon", "notifications display-notifications", false),
    ("cinnamon", "notifications display-notifications", true),
  ])
  func evenACriticalStoryWaitsWhileItWouldBeThrownAway(name: String, setting: String, isPaused: Bool) throws {
    try start(on: name, version: "51")
    try sandbox.write("", to: setting)
    if isPaused { try sandbox.run("pause") }
    try announce(Item(1, "Urgent 1"))
    #expect(desktop.summaries == [])
    #expect(try sandbox.run("status").output.contains("1 story waiting"))
    try sandbox.shell("rm ~/'\(setting)'")
    try eventually("it comes: \(daemon?.errors ?? "")") { desktop.summaries == ["Urgent 1"] }
  }

  @Test(arguments: [
    ("gnome-shell", "application enable", "application/newsbell/ enable true"),
    ("gnome-shell", "application show-banners", "application/newsbell/ show-banners true"),
    ("cinnamon", "notifications display-notifications", "display-notifications true"),
  ])
  func doctorNamesTheSwitchThatIsOff(name: String, setting: String, mend: String) throws {
    try desktop.startMock("--name=" + name)
    try sandbox.write("", to: setting)
    #expect(try sandbox.run("doctor").output.contains(mend))
  }

  @Test func doNotDisturbHoldsThePhoneThoughNewsbellIsSwitchedOff() throws {
    try configure(
      "[feeds.new]\nurgency = 'high'\n[outputs.phone]\ntype = 'webhook'\nurl = 'BASE/phone'\naway = true")
    sandbox.internet["/phone"] = Reply("")
    try start(on: "gnome-shell", version: "51")
    for setting in ["application enable", "notifications show-banners"] { try sandbox.write("", to: setting) }
    try announce(Item(1, "News 1"))
    #expect(sandbox.posts(to: "/phone").isEmpty)
    try sandbox.shell("rm ~/'notifications show-banners'")
    try eventually("it goes to the phone") { sandbox.posts(to: "/phone").count == 1 }
  }

  @Test func aPopupUnderAnAliasGetsNoBannerWhereNewsbellsAreOff() throws {
    try desktop.startMock("--name=gnome-shell", "--version=51")
    try sandbox.write("", to: "application show-banners")
    try sandbox.run("run", "--once")
    sandbox.internet.post(Item(1, "News 1"))
    try sandbox.run("run", "--once")
    #expect(desktop.summaries == ["News 1"])
    #expect(lastHints["urgency"] as? Int == 0)
  }

  @Test(arguments: [("47.2", nil), ("48.0", "newsbell"), ("51.rc", "newsbell")])
  func aCriticalStoryIsNewsbellsOwnWhereGnomeKeepsTen(version: String, entry: String?) throws {
    try start(on: "gnome-shell", version: version)
    try announce(Item(1, "Urgent 1"))
    #expect(lastHints["desktop-entry"] as? String == entry)
  }

  @Test(arguments: [("6.3.6", false), ("6.7.4", true)])
  func aStoryHasALinkWherePlasmaForgetsItsButtons(version: String, hasLink: Bool) throws {
    try start(on: "Plasma", version: version)
    try announce(Item(1, "News 1"))
    #expect((desktop.popups.last?["body"] as? String)?.contains("href=\"https://example.org/1\"") == hasLink)
  }

  @Test(arguments: ["GetDnd", "IsInhibited"]) func swayNCHoldsStories(answer: String) throws {
    try start(on: "SwayNotificationCenter")
    try desktop.set(answer, true)
    try announce(Item(1, "News 1"))
    #expect(desktop.summaries == [])
    try desktop.set(answer, false)
    try eventually("it comes") { desktop.summaries == ["News 1"] }
  }

  @Test func cosmicHoldsStories() throws {
    let setting = ".config/cosmic/com.system76.CosmicNotifications/v1/do_not_disturb"
    try start(on: "cosmic-notifications")
    try sandbox.write("true", to: setting)
    try announce(Item(1, "News 1"))
    #expect(desktop.summaries == [])
    try sandbox.write("false", to: setting)
    try eventually("it comes") { desktop.summaries == ["News 1"] }
  }

  @Test func cosmicGetsNoEntityTagOrButton() throws {
    try start(on: "cosmic-notifications")
    var item = Item(1, "News 1")
    item.by = "AT&T <b>"
    try announce(item)
    #expect((desktop.popups.last?["body"] as? String)?.contains("by AT&T ‹b>") == true)
    #expect(desktop.popups.last?["actions"] as? [String] == ["default"])
  }

  @Test func aClickGivesItsTokenToThePortal() throws {
    try start(on: "mock", "--portal")
    try announce(Item(1, "News 1"))
    try desktop.click("default", on: "News 1")
    try eventually("the story is read") { try sandbox.run("inbox").lines.isEmpty }
    let request = try #require(jsonLines(in: desktop.server?.output ?? "").first { $0["opened"] != nil })
    #expect(request["opened"] as? String == "https://example.org/1")
    #expect(request["options"] as? [[String]] == [["activation_token", "token-2"]])
    #expect(sandbox.read("opened") == "")
  }

  @Test(arguments: [("--portal", "browser = 'xdg-open'"), ("--portal=failing", ""), ("", "")])
  func aNamedBrowserOrNoWorkingPortalMeansAProgram(option: String, setting: String) throws {
    try configure(setting)
    try start(on: "mock", option)
    try announce(Item(1, "News 1"))
    try desktop.click("default", on: "News 1")
    try eventually("it opens") { sandbox.read("opened") == "https://example.org/1\n" }
  }
}
