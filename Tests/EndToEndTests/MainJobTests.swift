import Foundation
import Harness
import StandIn
import Testing

/// What newsbell is for, from end to end. CI runs this with the release binary too.
struct MainJobTests {
  @Test func startedOnTheSecondReleasesFilesItAnnouncesWhatIsNewAndHasTheOldInbox() throws {
    let sandbox = try Sandbox()
    let fixture = repository + "/Tests/Fixtures/0.2.0"
    try sandbox.configure("keywords = ['swift']\n" + onlyNew)
    try sandbox.shell("install -D \(fixture)/state.db \(sandbox.statePath)")
    let old = try sandbox.shell(
      "sqlite3 \(sandbox.statePath) 'SELECT story, is_read, is_saved FROM inbox ORDER BY place DESC'"
    ).lines
    sandbox.internet.post(Item(110, "Swift 1"))
    let desktop = try DesktopSession(in: sandbox)
    try desktop.startDunst()
    let daemon = try sandbox.startDaemon()
    sandbox.internet.post(Item(900, "Swift on Hacker News"))
    try sandbox.run("resume")
    try sandbox.run("poll")
    #expect(try desktop.dunstSummaries().filter { $0.hasPrefix("Swift") } == ["Swift on Hacker News"])
    let inbox = try sandbox.run("inbox", "--all", "--json").objects.map { story in
      "\(story["id"] ?? "")|"
        + ["read", "saved"].map { story[$0] as? Bool == true ? "1" : "0" }.joined(separator: "|")
    }
    #expect(inbox == ["hn:900|0|0"] + old)
    #expect(try daemon.stop().status == 0)
  }

  @Test func startedOnTheFirstReleasesFilesItAnnouncesWhatIsNew() throws {
    let sandbox = try Sandbox()
    let fixture = repository + "/Tests/Fixtures/0.1.0"
    // The proxy answers for the fixture's host. Its quiet hours would make this depend on the time of day.
    let config = contents(of: fixture + "/config.toml").replacing(/quiet = .*/, with: "")
      .replacing(
        "[services]",
        with: "[feeds.lobsters]\nsource = 'lobsters'\n[services]\nlobsters = '\(sandbox.base)/lobsters'"
      )
      .replacing(#"to = ["desktop", "hook"]"#, with: "to = ['desktop', 'team']")
    try sandbox.write(
      config + "[outputs.team]\ntype = 'slack'\nurl = '\(sandbox.base)/slack'", to: sandbox.configPath)
    try sandbox.shell("install -D \(fixture)/state.db \(sandbox.statePath)")
    sandbox.environment["NEWSAPI_KEY"] = FakeNewsAPI.key
    sandbox.internet.post(Item(110, "Swift 1"))
    sandbox.internet["/lobsters/hottest.json"] = FakeLobsters.page([])
    sandbox.internet["/slack"] = Reply("ok")
    let desktop = try DesktopSession(in: sandbox)
    try desktop.startDunst()
    try sandbox.run("resume")
    let daemon = try sandbox.startDaemon()
    try sandbox.run("poll")

    sandbox.internet.post(Item(900, "Swift on Hacker News"))
    sandbox.internet["/lobsters/hottest.json"] = FakeLobsters.page([
      FakeLobsters.story("abc", "Swift on Lobsters")
    ])
    try sandbox.run("poll")
    #expect(
      try desktop.dunstSummaries().filter { $0.hasPrefix("Swift") }.sorted() == [
        "Swift on Hacker News", "Swift on Lobsters",
      ])
    #expect(
      sandbox.posts(to: "/slack").compactMap { ($0["text"] as? String)?.firstMatch(of: /Swift[^>]*/)?.0 }
        .sorted() == ["Swift on Hacker News", "Swift on Lobsters"])
    #expect(try daemon.stop().status == 0)
  }
}
