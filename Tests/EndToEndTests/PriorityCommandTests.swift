import Foundation
import Harness
import StandIn
import Testing

struct PriorityCommandTests {
  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(config: "keywords = ['rust']\n" + onlyNew + noDesktop + hook) }

  private func titles(_ arguments: String...) throws -> [String?] {
    try Child([Sandbox.binary] + arguments + ["--json"], environment: sandbox.environment).wait(within: 60)
      .objects
      .map { $0["title"] as? String }
  }

  private func announceThree() throws {
    sandbox.internet.post(Item(1, "Old"))
    try sandbox.run("run", "--once")
    for (id, score) in [(2, 40), (3, 900), (4, 200)] {
      sandbox.internet.post(Item(id, "Rust \(id)", score: score, time: 1_000))
    }
    try sandbox.run("run", "--once")
  }

  @Test func theInboxListsTheBestFirst() throws {
    try announceThree()
    #expect(try titles("inbox", "--best") == ["Rust 3", "Rust 4", "Rust 2"])
  }

  @Test func aTrialListsTheBestFirst() throws {
    try announceThree()
    #expect(try titles("try", "--best") == ["Rust 3", "Rust 4", "Rust 2"])
  }

  @Test func whyGivesThePartsOfAPriority() throws {
    try announceThree()
    #expect(
      try sandbox.run("why", "3").lines.suffix(3) == [
        "  priority 85 of 100, where 40 is ordinary",
        "    size +35: it has 900 points, where 60 is usual on Hacker News",
        "    cause +10: it matched keywords",
      ])
  }

  @Test func aLikeShowsInTheJSONUntilItIsUndone() throws {
    try announceThree()
    #expect(try sandbox.run("like", "2", "--json").objects.first?["liked"] as? Bool == true)
    #expect(try sandbox.run("dislike", "--undo", "2", "--json").objects.map { $0["liked"] == nil } == [true])
  }

  @Test func bookmarksAreTakenWithoutARequest() throws {
    let file = try sandbox.write("url,title\n\(sandbox.base)/a,Rust\n", to: "links.csv")
    #expect(try sandbox.run("like", "--from", file).lines == ["Took 1 bookmark."])
    #expect(sandbox.internet.takePaths() == [])
  }

  @Test func mergingTwiceChangesNothingMore() throws {
    let changes = try (1...2).map { _ in
      try sandbox.run("init", "--merge", "--json").objects.first?["changed"] as? Bool
    }
    #expect(changes == [true, false])
  }

  @Test func aCommandThatMakesTheConfigPointsToMerge() throws {
    try FileManager.default.removeItem(atPath: sandbox.configPath)
    #expect(try sandbox.run("watch", "zig").errors.contains("init --merge"))
  }

  @Test func importSetsTheModeOfAFeedThatIsThere() throws {
    let list = sandbox.folder + "/urls"
    try "http://a.test/feed\nhttp://b.test/feed\n".write(toFile: list, atomically: true, encoding: .utf8)
    try sandbox.run("import", list)
    try sandbox.run("import", list, "--notify", "inbox")
    let config = try String(contentsOfFile: sandbox.configPath, encoding: .utf8)
    #expect(config.ranges(of: "notify = \"inbox\"").count == 2)
  }

  @Test func addTakesAnUrgency() throws {
    try sandbox.run("add", "http://a.test/feed.xml", "--no-check", "--urgency", "high")
    #expect(try String(contentsOfFile: sandbox.configPath, encoding: .utf8).contains("urgency = \"high\""))
  }
}
