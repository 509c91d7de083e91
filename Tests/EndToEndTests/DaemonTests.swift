import Foundation
import Harness
import StandIn
import Testing

struct DaemonTests {
  /// A sandbox that has taken its baseline and then printed 40 stories.
  private func afterFortyStories() throws -> (sandbox: Sandbox, lines: [String]) {
    let sandbox = try Sandbox(config: onlyNew)
    #expect(try sandbox.run("run", "--once", "--json").status == 0)
    for id in 1...40 { sandbox.internet.post(Item(id, "Story \(id)", time: 1_000)) }
    return (sandbox, try sandbox.run("--json", "run", "--once").lines)
  }

  @Test func runOncePrintsEachNewStory() throws {
    let lines = try afterFortyStories().lines
    #expect(lines.count == 40)
    #expect(
      lines.first
        == #"{"by":"ada","comments":0,"discussion":"https://news.ycombinator.com/item?id=1","feed":"new","id":"hn:1","priority":27,"rules":[],"score":1,"time":1000,"title":"Story 1","type":"story","url":"https://example.org/1"}"#
    )
  }

  @Test func connectionsAreReused() throws {
    #expect(try afterFortyStories().sandbox.server.connectionCount <= 7)
  }

  @Test func everyRequestNamesNewsbell() throws {
    let requests = try afterFortyStories().sandbox.internet.requests(to: "/")
    #expect(requests.allSatisfy { $0.headers["user-agent"]?.hasPrefix("newsbell/") == true })
  }

  @Test func aPollWithNothingNewIsOneRequest() throws {
    let sandbox = try afterFortyStories().sandbox
    sandbox.internet.takePaths()
    #expect(try sandbox.run("run", "--once", "--json").output.isEmpty)
    #expect(sandbox.internet.takePaths() == ["/hn/newstories.json"])
  }

  @Test func whatWasPrintedIsNotSentToAnOutputLater() throws {
    let sandbox = try serverSandbox()
    try sandbox.run("run", "--once")
    sandbox.internet.post(Item(1, "Printed", url: "https://a.example/"))
    #expect(try sandbox.run("run", "--once", "--json").titles == ["Printed"])
    sandbox.internet.post(Item(2, "Its link again", url: "https://a.example/"))
    #expect(try sandbox.run("run", "--once").status == 0 && sandbox.posts(to: "/hook").isEmpty)
  }

  private func serverSandbox() throws -> Sandbox {
    let sandbox = try Sandbox(config: onlyNew + noDesktop + hook)
    sandbox.internet["/hook"] = Reply()
    return sandbox
  }

  @Test func aSecondRunNamesTheFirst() throws {
    let sandbox = try serverSandbox()
    let daemon = try sandbox.startDaemon()
    let second = try sandbox.run("run")
    #expect(second.status == 1 && second.errors.contains("pid \(daemon.pid)"))
  }

  @Test func statusKnowsThatTheDaemonHasStopped() throws {
    let sandbox = try serverSandbox()
    #expect(try sandbox.startDaemon().stop().status == 0)
    #expect(try sandbox.run("status").output.contains("not running"))
  }

  @Test func aPauseOutlastsARestartUntilResume() throws {
    let sandbox = try serverSandbox()
    var daemon = try sandbox.startDaemon()
    try sandbox.run("pause", "1h")
    try daemon.stop()
    daemon = try sandbox.startDaemon()
    sandbox.internet.post(Item(1, "Held"))
    #expect(try sandbox.run("poll", "new").lines == ["new: 1 new, 1 announced"])
    #expect(
      try sandbox.run("status").output.contains("1 story waiting (paused)")
        && sandbox.posts(to: "/hook").isEmpty)
    try sandbox.run("resume")
    try eventually("it is delivered: \(daemon.errors)") {
      try sandbox.run("why", "https://example.org/1").output.contains("delivered to hook")
    }
    #expect(try sandbox.run("history", "held", "--json").titles == ["Held"])
  }

  @Test func pollRefusesAnUnknownFeed() throws {
    let sandbox = try serverSandbox()
    let daemon = try sandbox.startDaemon()
    #expect(try sandbox.run("poll", "nwe").status == 2 && daemon.isRunning)
  }

  @Test func aSaveBehindASymbolicLinkReloads() throws {
    let sandbox = try Sandbox(config: "keywords = 'old'\n" + onlyNew)
    try sandbox.shell("cd ~; mv \(sandbox.configPath) real.toml; ln -s ~/real.toml \(sandbox.configPath)")
    let daemon = try sandbox.startDaemon("--json")
    try sandbox.run("watch", "new")
    try eventually("it reloads") { daemon.errors.contains("reloaded") }
    sandbox.internet.post(Item(1, "New"), Item(2, "Other"))
    try sandbox.run("poll")
    #expect(daemon.titles == ["New"])
  }

  @Test func aBadSaveIsReportedOnceAndLeavesTheOldConfigRunning() throws {
    let sandbox = try Sandbox(config: "keywords = 'new'\n" + onlyNew)
    let desktop = try DesktopSession(in: sandbox)
    try desktop.startMock()
    let daemon = try sandbox.startDaemon()
    try sandbox.shell("echo '[half' >>\(sandbox.configPath)")
    try eventually("it complains") { desktop.summaries == ["newsbell: the config has an error"] }
    daemon.send(SIGHUP)
    sandbox.internet.post(Item(1, "New"), Item(2, "Other"))
    try sandbox.run("poll")
    #expect(desktop.summaries.dropFirst() == ["New"])
    #expect(daemon.errors.ranges(of: "config.toml:").count == 1)
  }

  @Test func aLiveStreamAnnouncesAndSIGTERMEndsIt() throws {
    let sandbox = try Sandbox(config: onlyNew + "[feeds.new]\nevery = 'live'")
    let daemon = try sandbox.startDaemon("--json")
    for id in 1...2 {
      try eventually("the stream is open") { sandbox.server.streamCount == 1 }
      sandbox.internet.post(Item(id, "Live \(id)"))
      if id == 1 {
        sandbox.server.broadcast("event: patch\ndata: {}\n\n")
      } else {
        sandbox.server.dropStreams()
      }
      try eventually("it is printed") { daemon.titles.count == id }
    }
    #expect(try daemon.stop().status == 0)
  }

  @Test func linesForTheJournalCarryTheirPriority() throws {
    let sandbox = try Sandbox(config: onlyNew + "[feeds.gone]\nurl = 'BASE/gone'")
    try sandbox.shell("cd ~; touch log; JOURNAL_STREAM=$(stat -c %d:%i log) $newsbell run --once 2>log")
    #expect(
      sandbox.read("log").split(separator: "\n").map { $0.prefix(7) }.sorted() == ["<3>gone", "<6>new:"])
  }
}
