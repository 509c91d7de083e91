import Foundation
import Harness
import StandIn
import Testing

struct DaemonTests {
  @Test func runOncePrintsEachNewStoryOnceOverReusedConnections() throws {
    let sandbox = try Sandbox(config: onlyNew)
    #expect(try sandbox.run("run", "--once", "--json").status == 0)
    for id in 1...40 { sandbox.internet.post(Item(id, "Story \(id)", time: 1_000)) }
    let lines = try sandbox.run("--json", "run", "--once").lines
    #expect(lines.count == 40 && sandbox.server.connectionCount <= 7)
    #expect(
      lines.first
        == #"{"by":"ada","comments":0,"discussion":"https://news.ycombinator.com/item?id=1","feed":"new","id":"hn:1","rules":[],"score":1,"time":1000,"title":"Story 1","type":"story","url":"https://example.org/1"}"#
    )
    #expect(
      sandbox.internet.requests(to: "/").allSatisfy {
        $0.headers["user-agent"]?.hasPrefix("newsbell/") == true
      })
    sandbox.internet.takePaths()
    #expect(try sandbox.run("run", "--once", "--json").output.isEmpty)
    #expect(sandbox.internet.takePaths() == ["/hn/newstories.json"])
    #expect(try sandbox.shell("stat -c %a \(sandbox.statePath)").lines == ["600"])
  }

  @Test func commandsSteerTheDaemonWithNoBus() throws {
    let sandbox = try Sandbox(
      config: onlyNew
        + "[desktop]\nenabled = false\n[outputs.hook]\ntype = 'webhook'\nurl = 'BASE/hook'")
    sandbox.internet["/hook"] = Reply()
    var daemon = try sandbox.startDaemon()
    let second = try sandbox.run("run")
    #expect(second.status == 1 && second.errors.contains("pid \(daemon.pid)"))
    try sandbox.run("pause", "1h")
    #expect(try daemon.stop().status == 0)
    #expect(try sandbox.run("status").output.contains("not running"))
    daemon = try sandbox.startDaemon()
    sandbox.internet.post(Item(1, "Held"))
    #expect(try sandbox.run("poll", "new").lines == ["new: 1 new, 1 announced"])
    #expect(
      try sandbox.run("status").output.contains("1 story waiting (paused)")
        && sandbox.posts(to: "/hook").isEmpty)
    try sandbox.run("resume")
    try eventually("it is delivered") {
      try sandbox.run("why", "https://example.org/1").output.contains("delivered to hook")
    }
    #expect(
      try sandbox.run("history", "held", "--json").titles == ["Held"]
        && sandbox.run("poll", "nwe").status == 2)
    withExtendedLifetime(daemon) {}
  }

  @Test func savesReloadAndABadOneLeavesTheOldConfigRunning() throws {
    let sandbox = try Sandbox(config: "keywords = 'old'\n" + onlyNew)
    let desktop = try DesktopSession(in: sandbox)
    try desktop.startMock()
    try sandbox.shell("cd ~; mv \(sandbox.configPath) real.toml; ln -s ~/real.toml \(sandbox.configPath)")
    let daemon = try sandbox.startDaemon()
    try sandbox.run("watch", "new")
    try eventually("it reloads") { daemon.errors.contains("reloaded") }
    try sandbox.shell("echo '[half' >>~/real.toml")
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
