import Foundation
import Harness
import StandIn
import Testing

/// Every run here has a cap on its memory and time.
@Suite(.serialized)
struct LimitTests {
  @Test(arguments: StressInput.all)
  func aCostlyInputIsReadOrRefused(input: StressInput) throws {
    #expect(try StressTrial(input, isFullSize: false).faults == [])
  }

  @Test(arguments: [("check --config", 78), ("import", 1)])
  func anEndlessFileIsRefused(command: String, status: Int32) throws {
    let sandbox = try Sandbox()
    let outcome = try sandbox.startCapped(command.components(separatedBy: " ") + ["/dev/zero"], seconds: 20)
      .wait()
    #expect(outcome.status == status && outcome.errors.contains("limit of 8 MiB"))
  }

  @Test func aRunawayRegexIsNamedAndTheRestIsJudged() throws {
    let sandbox = try Sandbox()
    let stories = try sandbox.write(
      [Item(1, String(repeating: "a", count: 900) + "!"), Item(2, "aa")].map(\.json).joined(separator: "\n"),
      to: "stories")
    let outcome = try sandbox.startCapped(["try", "/^(a|aa)+$/", "--input", stories, "--json"], seconds: 20)
      .wait()
    #expect(outcome.titles == ["aa"] && outcome.errors.contains("match limit"))
  }

  @Test(arguments: [
    (Data(count: 4 << 20), "limit of 4 MiB"), (Data([0xFF, 0xFF, 0xFF, 0xFF]), "over 8,192 pixels"),
  ])
  func aPictureOverALimitIsLeftOutOfItsPopup(rest: Data, complaint: String) throws {
    let sandbox = try Sandbox(config: noLists + "[feeds.blog]\nurl = 'BASE/blog'")
    let desktop = try DesktopSession(in: sandbox)
    try desktop.startMock()
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
    try sandbox.run("run", "--once")
    sandbox.internet["/a.gif"] = Reply(data: Data("GIF89a".utf8) + rest)
    sandbox.internet["/blog"] = RSSFeed.reply([
      RSSFeed.Entry("New", extra: "<enclosure type='image/gif' url='/a.gif'/>")
    ])
    let outcome = try sandbox.startCapped(["run", "--once", "--verbose"], seconds: 20).wait()
    #expect(outcome.status == 0 && outcome.errors.contains(complaint))
    #expect(desktop.popups.map { ($0["hints"] as? [String: Any])?["image-path"] == nil } == [true])
  }

  /// Held whole at the same time, their bodies would come to 768 MiB.
  @Test func manyEndlessRepliesAtOnceFitInMemory() throws {
    let sandbox = try Sandbox()
    let servers = try (2...9).map { try LoopbackServer(sandbox.internet, host: $0) }
    defer { for server in servers { server.stop() } }
    sandbox.internet["/endless"] = Reply(data: Data(count: 1 << 20), manner: .endless(pause: 0.02))
    try sandbox.configure(
      noLists + (0..<48).map { "[feeds.f\($0)]\nurl = '\(servers[$0 % 8].base)/endless'\n" }.joined())
    let outcome = try sandbox.startCapped(["run", "--once"], seconds: 120).wait()
    #expect(outcome.status == 1 && outcome.errors.ranges(of: "limit of 16 MiB").count == 48)
  }

  @Test func aHostGetsSixConnectionsAndAnotherHostIsServedMeanwhile() throws {
    let sandbox = try Sandbox()
    let stuck = try LoopbackServer(host: 2)
    defer { stuck.stop() }
    stuck.internet["/"] = Reply(manner: .neverAnswers)
    try sandbox.configure(onlyNew + (1...9).map { "[feeds.f\($0)]\nurl = '\(stuck.base)/'\n" }.joined())
    let run = try sandbox.startCapped(["run", "--once"], seconds: 20)
    try eventually("both hosts are asked") {
      run.errors.contains("new: baseline") && stuck.connectionCount >= 6
    }
    #expect(stuck.connectionCount == 6)
  }
}
