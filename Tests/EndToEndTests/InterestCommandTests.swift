import Foundation
import Harness
import StandIn
import Testing

struct InterestCommandTests {
  private let judged = """
    topics = 'down'
    topic_score = 0
    \(onlyNew)
    [[interest]]
    name = 'down'
    about = 'services that failed'
    words = 'outage'
    [model]
    name = 'judge'
    key = '${MODEL_KEY}'

    """

  /// It has taken its baseline, and has a story waiting that the words match.
  private func sandbox(url: String = "BASE/model/v1") throws -> Sandbox {
    let sandbox = try Sandbox(config: judged + "url = '\(url)'\n")
    sandbox.environment["MODEL_KEY"] = "sk-s3cret"
    try sandbox.run("run", "--once", "--json")
    sandbox.internet.post(Item(1, "An outage"))
    return sandbox
  }

  private func doctor(_ sandbox: Sandbox) throws -> [String: Any]? {
    try sandbox.run("doctor", "--json").objects.last { $0["check"] as? String == "model" }
  }

  @Test func followShowsWhatEachWordWouldHaveCaught() throws {
    let sandbox = try Sandbox.withInbox(
      "News of an outage", "News of an incident", "News of an incident on film")
    let change = try sandbox.run(
      "follow", "down", "--word", "outage", "--word", "incident, root cause", "--against", "film", "--json"
    ).objects.first
    let counts = (change?["words"] as? [[String: Any]])?.map { "\($0["word"] ?? "") \($0["stories"] ?? "")" }
    #expect(counts == ["outage 1", "incident 1", "root cause 0"])
  }

  @Test func anInterestIsATopicInEveryCommand() throws {
    let sandbox = try Sandbox.withInbox("News of an outage", "News of gardens", config: "topic_score = 0\n")
    try sandbox.run("follow", "down", "--about", "failures", "--word", "outage", "downtime")
    for command in ["try", "inbox", "history"] {
      #expect(try sandbox.run(command, "topic:down", "--json").titles == ["News of an outage"])
    }
    #expect(
      try sandbox.run("topics", "down", "--json").objects.first?["words"] as? [String] == [
        "outage", "downtime",
      ])
    #expect(try sandbox.run("stats", "--json").objects.contains { $0["name"] as? String == "down" })
    #expect(try sandbox.run("watch", "topic:down score>=9").status == 0)
  }

  @Test func followAddsToAnInterestThatIsThere() throws {
    let sandbox = try Sandbox(config: "[[interest]]\nname = 'down'\nwords = ['outage'] # mine\n")
    try sandbox.run("follow", "down", "--word", "downtime")
    #expect(contents(of: sandbox.configPath).contains("words = ['outage', \"downtime\"] # mine"))
  }

  @Test func anInterestWithNoWordsNeedsAModel() throws {
    let refusal = try Sandbox().run("follow", "down", "--about", "failures")
    #expect(refusal.status == 1)
    #expect(refusal.errors.contains("needs a word or more"))
  }

  @Test func checkSaysThatAnInterestReplacesATopic() throws {
    let sandbox = try Sandbox(config: "[[interest]]\nname = 'web'\nwords = 'spider'\n")
    #expect(try sandbox.run("check").output.contains("web (replaces the built-in topic"))
  }

  @Test func aRunByATimerWaitsForTheModel() throws {
    let sandbox = try sandbox()
    sandbox.internet.update { $0.model.interests = { $0 == "It fell over" ? ["down"] : [] } }
    sandbox.internet.post(Item(2, "It fell over"))
    #expect(try sandbox.run("run", "--once", "--json").titles == ["It fell over"])
  }

  @Test func aRefusedKeyReachesNoLogOrStateFile() throws {
    let sandbox = try sandbox()
    sandbox.internet.update { $0.model.key = "another" }
    let run = try sandbox.run("run", "--once", "--json", "--verbose")
    let status = try sandbox.run("status").output
    #expect(run.titles == ["An outage"])
    #expect(status.contains("refuses the key"))
    #expect(try !(run.errors + status + sandbox.shell("cat \(sandbox.statePath)*").output).contains("s3cret"))
  }

  @Test func theKeyGoesToNoPlainHostElsewhere() throws {
    let sandbox = try sandbox(url: "${MODEL}")
    sandbox.environment["MODEL"] = "http://gpu.example/model/v1"
    #expect(try sandbox.run("run", "--once", "--json").titles == ["An outage"])
    #expect(sandbox.internet.requests(to: "/model").isEmpty)
  }

  @Test func aModelOnThisMachineIsNotAskedThroughAProxy() throws {
    let own = try LoopbackServer(host: 2)
    defer { own.stop() }
    let sandbox = try sandbox(url: own.base + "/model/v1")
    sandbox.environment["no_proxy"] = "127.0.0.1"
    try sandbox.run("run", "--once", "--json")
    #expect([own, sandbox.server].map { $0.internet.requests(to: "/model").count } == [1, 0])
  }

  @Test func aRedirectIsNotFollowed() throws {
    let sandbox = try sandbox()
    sandbox.internet[FakeModel.path] = Reply(status: 307, headers: ["Location": "/elsewhere"])
    try sandbox.run("run", "--once", "--json")
    #expect([FakeModel.path, "/elsewhere"].map { sandbox.internet.requests(to: $0).count } == [1, 0])
  }

  @Test func aHugeReplyLeavesTheWordsToDecide() throws {
    let sandbox = try sandbox()
    sandbox.internet[FakeModel.path] = Reply(
      String(repeating: "x", count: 65_536), manner: .endless(pause: 0))
    #expect(try sandbox.run("run", "--once", "--json").titles == ["An outage"])
    #expect(
      (try sandbox.run("status", "--json").objects.first?["model_error"] as? String)?.contains("larger")
        == true)
  }

  @Test(arguments: [[], ["outages"], ["outages", "politics", "space", "databases"]])
  func doctorKnowsAModelThatGuesses(always: [String]) throws {
    let sandbox = try sandbox()
    sandbox.internet.update { $0.model.interests = { _ in always } }
    #expect((try doctor(sandbox)?["message"] as? String)?.contains("judges at chance") == true)
  }

  @Test func doctorKnowsAModelThatJudgesWell() throws {
    let sandbox = try sandbox()
    let signs = [
      "outages": ["unreachable", "offline", "restored"], "politics": ["Senate", "Coalition", "Governor"],
      "space": ["Jupiter", "rocket", "Telescope"], "databases": ["Postgres", "SQL"],
    ]
    sandbox.internet.update { state in
      state.model.interests = { title in signs.filter { $0.value.contains { title.contains($0) } }.map(\.key)
      }
    }
    #expect(try doctor(sandbox)?["result"] as? String == "ok")
  }
}
