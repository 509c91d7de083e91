import Foundation
import Harness
import StandIn
import Testing

struct SecrecyTests {
  private let token = "s3cret-t0ken"

  /// One with a story whose link is relative to a feed's secret address, which has moved once.
  private func sandbox() throws -> Sandbox {
    let sandbox = try Sandbox()
    let browser = try sandbox.script("browser", #"echo "$1" >>~/opened"#)
    try sandbox.configure(
      noLists + noDesktop + "browser = '\(browser)'\n" + hook + "[feeds.work]\nurl = '${FEED}'")
    sandbox.environment["FEED"] = "\(sandbox.base)/old/\(token)/rss"
    sandbox.internet["/hook"] = Reply()
    sandbox.internet["/old/\(token)/rss"] = Reply(status: 301, headers: ["Location": "/new/\(token)/rss"])
    for entry in [RSSFeed.Entry("Old"), RSSFeed.Entry("Post", link: "1?x=${FEED}")] {
      sandbox.internet["/new/\(token)/rss"] = RSSFeed.reply([entry])
      try sandbox.run("run", "--once")
    }
    return sandbox
  }

  @Test func aSecretAddressReachesNoOutputReportOrFile() throws {
    let sandbox = try sandbox()
    let reports = try sandbox.shell(
      """
      for command in status 'status --json' 'inbox --json' 'history --atom' 'history --html' 'list work --json' doctor
      do $newsbell $command 2>&1; done; cat ~/.local/state/newsbell/* | tr -cd '[:print:]'
      """)
    #expect(reports.output.contains("/new/${FEED}/rss"))
    #expect(!reports.output.contains(token))
    #expect(sandbox.posts(to: "/hook").map { $0["url"] as? String } == [sandbox.base])
  }

  @Test func openFillsInTheSecretAndNotWhatTheFeedWrote() throws {
    let sandbox = try sandbox()
    try sandbox.shell("$newsbell inbox --lines | $newsbell open -")
    #expect(sandbox.read("opened") == "\(sandbox.base)/new/\(token)/1?x=${FEED}\n")
  }

  @Test(arguments: [("me:hush@", true), ("me:${PASSWORD}@", false), ("", false)])
  func exportWarnsOfAPasswordThatItPrints(login: String, warns: Bool) throws {
    let sandbox = try Sandbox(config: "[feeds.a]\nurl = 'http://\(login)a.example/feed'")
    #expect(try sandbox.run("export").errors.contains("password") == warns)
  }

  @Test func aClientOnAnIPv6SocketIsKnownAsItsUser() throws {
    let page = try PageClient(in: Sandbox())
    let port = page.origin.split(separator: ":").last ?? ""
    #expect(try page.get("/", "--connect-to", "::[::ffff:127.0.0.1]:\(port)").status == 200)
  }

  @Test func aDaemonThatCannotStartForItsConfigSaysSoInAPopup() throws {
    let sandbox = try Sandbox(config: "keywords = [")
    let desktop = try DesktopSession(in: sandbox)
    try desktop.startMock()
    #expect(try sandbox.run("run").status == 78)
    try eventually("the popup comes") { desktop.showing.contains { $0.contains("cannot start") } }
  }
}
