import Foundation
import Harness
import StandIn
import Testing

/// What `status`, `doctor`, `history` and `import` tell.
struct TruthTests {
  /// Two hundred feeds, of which `f1` and `f2` fail.
  private func manyFeeds() throws -> Sandbox {
    let sandbox = try Sandbox(
      config: noLists + noDesktop + hook + (1...200).map { "[feeds.f\($0)]\nurl = 'BASE/f\($0)'\n" }.joined())
    for feed in 3...200 { sandbox.internet["/f\(feed)"] = RSSFeed.reply(titles: ["Old"]) }
    try sandbox.run("run", "--once")
    return sandbox
  }

  @Test(arguments: ["status", "doctor"])
  func manyFeedsAreSummedUpUnlessVerbose(command: String) throws {
    let sandbox = try manyFeeds()
    let brief = try sandbox.run(command)
    #expect(brief.lines.count < 20 && brief.output.contains("198") && brief.output.contains("f1 and f2"))
    #expect(try sandbox.run(command, "--verbose").lines.count > 200)
  }

  @Test func removeDeadTakesOutOnlyWhatHasFailedForADay() throws {
    let sandbox = try manyFeeds()
    try sandbox.shell(
      "sqlite3 \(sandbox.statePath) \"UPDATE feeds SET failing_since = failing_since - 90000000 WHERE name = 'f1'\""
    )
    #expect(try sandbox.run("remove", "--dead").lines == ["Removed f1."])
  }

  @Test func statusSaysWhenTheDaemonIsOffline() throws {
    let sandbox = try Sandbox(config: onlyNew)
    sandbox.server.stop()
    let daemon = try sandbox.startDaemon("--json")
    #expect(try sandbox.run("status").output.contains("Offline: ") && daemon.isRunning)
  }

  @Test(arguments: ["status", "doctor"])
  func aStateThatTheDaemonCannotWriteIsReported(command: String) throws {
    let sandbox = try Sandbox(config: onlyNew)
    let daemon = try sandbox.startDaemon("--json")
    try sandbox.shell("prlimit --pid \(daemon.pid) --fsize=4096")
    sandbox.internet.post(Item(1, "Story"))
    try sandbox.run("poll")
    #expect(try sandbox.run(command).output.contains("free some space"))
  }

  @Test func whySaysThatThereWasNothingToMatch() throws {
    let sandbox = try Sandbox.withInbox("Story", config: "[[briefing]]\nat = '08:00'\n")
    #expect(try sandbox.run("why", "1").output.contains("there is no keyword, topic or rule"))
  }

  @Test func statusTellsTheNextBriefing() throws {
    let sandbox = try Sandbox(config: "[[briefing]]\nname = 'Morning'\nat = '08:00'\n")
    #expect(try sandbox.run("status").output.contains(/"Morning" is next at .*08:00/))
  }

  @Test(arguments: ["status", "doctor"])
  func aStoryHeldByTheDailyBudgetIsToldWithItsTime(command: String) throws {
    let sandbox = try Sandbox(config: onlyNew + noDesktop + hook + "\nper_day = 1\n")
    sandbox.internet["/hook"] = Reply()
    for id in 0...2 {
      sandbox.internet.post(Item(id + 1, "Story \(id)"))
      try sandbox.run("run", "--once")
    }
    #expect(try sandbox.run(command).output.contains(/1 story waiting \(per_day .* may come at .*\d:\d\d\)/))
  }

  @Test func statusDoesNotBlameAPauseThatHasEnded() throws {
    let sandbox = try Sandbox(config: onlyNew + noDesktop + hook)
    try sandbox.run("run", "--once")
    try sandbox.run("pause")
    sandbox.internet.post(Item(1, "Story"))
    try sandbox.run("run", "--once")
    #expect(try sandbox.run("status").lines.last == "Queue for hook: 1 story waiting (paused)")
    try sandbox.run("resume")
    #expect(try sandbox.run("status").lines.last == "Queue for hook: 1 story waiting")
  }

  @Test func statsMarksWhatIsNoisy() throws {
    let sandbox = try Sandbox.withInbox("Rare news", config: "keywords = ['rare', 'common']\n")
    for id in 2...11 { sandbox.internet.post(Item(id, "Common \(id)")) }
    try sandbox.run("run", "--once", "--json")
    let table = try sandbox.run("stats").output
    #expect(table.contains("common (noisy)") && !table.contains("rare (noisy)"))
  }

  @Test func historySaysHowAStoryStandsAtEachOutput() throws {
    let sandbox = try Sandbox(
      config: onlyNew + noDesktop + hook + "[outputs.gone]\ntype = 'webhook'\nurl = 'BASE/gone'")
    sandbox.internet["/hook"] = Reply()
    try sandbox.run("run", "--once")
    sandbox.internet.post(Item(1, "Story"))
    try sandbox.run("run", "--once")
    #expect(try sandbox.run("history").output.contains("gone: parked, hook: delivered"))
  }

  @Test(arguments: ["age<2h", "tag:ZIG", "by:bo"])
  func historyFindsAnUndatedEntryByAgeTagAndSecondAuthor(query: String) throws {
    let sandbox = try Sandbox(config: noLists + "[feeds.a]\nurl = 'BASE/a'")
    let entry = RSSFeed.Entry("New", extra: "<category>Zig</category><author>Ann</author><author>Bo</author>")
    for entries in [[RSSFeed.Entry("Old")], [entry]] {
      sandbox.internet["/a"] = RSSFeed.reply(entries)
      try sandbox.run("run", "--once", "--json")
    }
    let found = try sandbox.run("history", query, "--json").objects
    #expect(found.map { $0["tags"] as? [String] } == [["Zig"]] && found.first?["by"] as? String == "Ann")
  }

  @Test(arguments: [
    ("keywords = 'a'", "", true), ("keywords = 'a'", "--notify matches", false), ("", "", false),
  ])
  func importWarnsThatKeywordsWillNotFilterItsFeeds(config: String, option: String, warns: Bool) throws {
    let outcome = try Sandbox(config: config).shell(
      "echo https://a.example/feed | $newsbell import - \(option)")
    #expect(outcome.lines == ["Imported 1 feed."] && outcome.errors.contains("--notify inbox") == warns)
  }

  @Test func importOfAFileWithABadLineChangesNothing() throws {
    let sandbox = try Sandbox()
    let before = contents(of: sandbox.configPath)
    let outcome = try sandbox.run("import", "-", input: "https://a.example/feed\noops\n")
    #expect(
      outcome.status == 1 && outcome.errors.contains("line 2") && contents(of: sandbox.configPath) == before)
  }

  @Test(arguments: [("layoffs", true), ("layoff", false), ("analysis", false)])
  func watchSaysThatAPluralFindsNoSingular(word: String, says: Bool) throws {
    #expect(try Sandbox().run("watch", word).errors.contains("singular") == says)
  }

  @Test func quietHoursAreJudgedAgainInAnotherTimeZone() throws {
    let hour = Int(Date().timeIntervalSince1970) / 3_600 % 24
    let sandbox = try Sandbox(
      config: onlyNew + noDesktop + hook + "quiet = '\(hour):00-\((hour + 3) % 24):00'")
    sandbox.internet["/hook"] = Reply()
    sandbox.environment["TZ"] = ":\(sandbox.folder)/localtime"
    try sandbox.shell("ln -s /usr/share/zoneinfo/UTC ~/localtime")
    let daemon = try sandbox.startDaemon()
    sandbox.internet.post(Item(1, "Held"))
    try sandbox.run("poll")
    #expect(sandbox.posts(to: "/hook").isEmpty)
    try sandbox.shell("ln -sf /usr/share/zoneinfo/Asia/Tokyo ~/localtime")
    try eventually("it is released: \(daemon.errors)") { sandbox.posts(to: "/hook").count == 1 }
  }
}
