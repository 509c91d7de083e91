import Foundation
import Harness
import StandIn
import Testing

struct OutputTests {
  private let title = "$(touch ~/x) \"q\" `y`"

  /// A sandbox with two stories to come.
  private func sandbox(_ outputs: String) throws -> Sandbox {
    let sandbox = try Sandbox(config: onlyNew + noDesktop + outputs)
    try sandbox.run("run", "--once")
    sandbox.internet.post(Item(1, title), Item(2, "Two"))
    return sandbox
  }

  @Test func ntfyGetsTheStoryAsText() throws {
    let sandbox = try sandbox("[outputs.phone]\ntype = 'ntfy'\nurl = 'BASE/ntfy/topic'\ntoken = 'tk'")
    sandbox.internet["/ntfy/"] = Reply()
    try sandbox.run("run", "--once")
    let message = try #require(sandbox.posts(to: "/ntfy/").first)
    #expect(
      ["topic", "title", "click"].map { message[$0] as? String } == ["topic", title, "https://example.org/1"])
    #expect(
      sandbox.internet.requests(to: "/ntfy/").map { $0.headers["authorization"] } == [
        "Bearer tk", "Bearer tk",
      ])
  }

  @Test func aCommandGetsTheStoryAsText() throws {
    let sandbox = try sandbox("[outputs.log]\ntype = 'command'\nrun = ['sh', '-c', 'cat >>~/log']")
    try sandbox.run("run", "--once")
    #expect(jsonLines(in: sandbox.read("log")).map { $0["title"] as? String } == [title, "Two"])
  }

  @Test func aWebhookThatWasDownGetsItsDigestAgain() throws {
    let sandbox = try sandbox(hook + "burst = 1")
    sandbox.internet["/hook"] = Reply(status: 503)
    #expect(try sandbox.run("run", "--once").status == 1)
    sandbox.internet["/hook"] = Reply()
    #expect(try sandbox.run("run", "--once").status == 0)
    #expect(sandbox.posts(to: "/hook").map { $0["type"] as? String } == ["digest", "digest"])
  }

  @Test func aMessageKeepsItsIDAcrossRetries() throws {
    let sandbox = try sandbox(hook)
    for status in [503, 200] {
      sandbox.internet["/hook"] = Reply(status: status)
      try sandbox.run("run", "--once")
    }
    let keys = sandbox.internet.requests(to: "/hook").compactMap { $0.headers["idempotency-key"] }
    #expect(keys.count == 3 && keys[0] == keys[1] && keys[1] != keys[2])
  }

  @Test func aWebhookThatAsksHearsOfAnotherOutputsRefusalInTheSameRun() throws {
    let sandbox = try sandbox(hook + "notices = true\n[outputs.gone]\ntype = 'webhook'\nurl = 'BASE/gone'")
    sandbox.internet["/hook"] = Reply()
    try sandbox.run("run", "--once")
    let notices = sandbox.posts(to: "/hook").filter { $0["type"] as? String == "notice" }
    #expect(notices.map { $0["title"] as? String } == ["The output gone refuses its messages"])
    #expect((notices.first?["text"] as? String)?.contains("404") == true)
  }

  @Test(arguments: ["status", "why 1", "doctor", "resume"])
  func nothingIsCalledParkedOnceTheConfigHasChanged(command: String) throws {
    let sandbox = try sandbox(hook)
    try sandbox.run("run", "--once")
    #expect(try sandbox.run("status").output.contains("2 stories parked"))
    try sandbox.configure(onlyNew + noDesktop + hook + "# mended")
    #expect(try !sandbox.shell("$newsbell " + command).output.contains("parked"))
  }

  @Test func aDaemonUnparksAtAReloadEvenWhilePaused() throws {
    let sandbox = try sandbox(hook)
    try sandbox.run("run", "--once")
    try sandbox.run("pause")
    let daemon = try sandbox.startDaemon()
    try sandbox.configure(onlyNew + noDesktop + hook + "# mended")
    try eventually("they wait: \(daemon.errors)") {
      try sandbox.run("status").output.contains("2 stories waiting (paused)")
    }
  }
}
