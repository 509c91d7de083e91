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

  @Test(arguments: [1, 60])
  func aMessageIsCutToWhatNtfyTakes(stories: Int) throws {
    let sandbox = try Sandbox(
      config: onlyNew + noDesktop + "[outputs.phone]\ntype = 'ntfy'\nurl = 'BASE/ntfy/topic'")
    try sandbox.run("run", "--once")
    let (title, url) = (
      String(repeating: "\"", count: 1_900), "https://a.example/" + String(repeating: "x", count: 8_000)
    )
    for id in 1...stories { sandbox.internet.post(Item(id, title, url: url + "\(id)")) }
    try sandbox.run("run", "--once")
    let (request, post) = (
      try #require(sandbox.internet.requests(to: "/ntfy/").first), sandbox.posts(to: "/ntfy/").first
    )
    #expect(
      request.body.count < 8_192 && (1..<4_096).contains((post?["message"] as? String ?? "").utf8.count))
  }

  @Test func aServerWithNoBusHearsOfAParkedOutputInTheSameRun() throws {
    let sandbox = try Sandbox(
      config: onlyNew + hook + "[outputs.phone]\ntype = 'ntfy'\nurl = 'BASE/ntfy/topic'")
    sandbox.internet["/ntfy/"] = Reply()
    try sandbox.run("run", "--once")
    sandbox.internet.post(Item(1, "Story"))
    try sandbox.run("run", "--once")
    #expect(
      sandbox.posts(to: "/ntfy/").contains {
        $0["title"] as? String == "The output hook refuses its messages"
      })
  }

  /// A power cut loses what has not been flushed.
  @Test func eachDeliveryIsOnTheDiskBeforeTheNext() throws {
    let sandbox = try sandbox(hook)
    sandbox.internet["/hook"] = Reply()
    try sandbox.shell(
      "ASAN_OPTIONS=detect_leaks=0 strace -f -o ~/trace -e trace=fsync,fdatasync,sendto $newsbell run --once")
    let steps = sandbox.read("trace").matches(of: /POST|sync\(/).map { $0.0 == "POST" ? "P" : "S" }.joined()
    #expect(steps.contains(/PS+PS/), "\(steps)")
  }
}
