import Foundation
import Harness
import StandIn
import Testing

struct NetworkTests {
  /// One run, because two of the limits take 30 s to reach.
  @Test func eachLimitFailsThatOneThingAndTheRestIsServed() throws {
    let sandbox = try Sandbox()
    try sandbox.shell(
      "cd ~; head -c 200M /dev/zero | gzip -1 >bomb; openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x -keyout key -out cert"
    )
    let tls = try Child([
      "openssl", "s_server", "-www", "-accept", "127.0.0.1:0", "-key", sandbox.folder + "/key", "-cert",
      sandbox.folder + "/cert",
    ])
    try eventually("TLS is up") { tls.output.contains("ACCEPT") }
    let faults: [(name: String, reply: Reply, cause: String)] = [
      ("endless", Reply(String(repeating: "x", count: 65_536), manner: .endless(pause: 0)), "16 MiB"),
      (
        "bomb",
        Reply(
          data: try Data(contentsOf: URL(fileURLWithPath: sandbox.folder + "/bomb")),
          headers: ["Content-Encoding": "gzip"]), "16 MiB"
      ),
      ("slow", Reply(" ", manner: .endless(pause: 1)), "timed out"),
      ("cut", Reply("<rss></rss>", manner: .truncated), "cut short"),
      ("loop", .redirect(to: "/loop"), "more than 5"),
      ("file", .redirect(to: "file:///dev/null"), "not http"),
      (
        "tls", .redirect(to: "https://" + (tls.output.split(separator: "ACCEPT ").last?.dropLast() ?? "")),
        "certificate"
      ),
    ]
    let outputs =
      "[desktop]\nenabled = false\n[outputs.hang]\ntype = 'command'\nrun = ['sleep', '600']\n[outputs.hook]\ntype = 'webhook'\nurl = 'BASE/hook'\n"
    try sandbox.configure(onlyNew + outputs)
    try sandbox.run("run", "--once")
    try sandbox.configure(
      onlyNew + outputs + faults.map { "[feeds.\($0.name)]\nurl = 'BASE/\($0.name)'\n" }.joined())
    for fault in faults { sandbox.internet["/" + fault.name] = fault.reply }
    sandbox.internet["/hook"] = Reply()
    sandbox.internet.post(Item(1, "Served"))
    let run = try sandbox.startCapped(["run", "--once"], seconds: 60)
    try eventually("the good feed is served") { sandbox.posts(to: "/hook").count == 1 }
    #expect(!run.errors.contains("timed out"))
    let outcome = try run.wait()
    #expect(outcome.status == 1 && outcome.errors.contains("ended after 30 s"))
    for fault in faults {
      #expect(
        outcome.errors.split(separator: "\n").contains {
          $0.contains("\(fault.name): ") && $0.contains(fault.cause)
        }, "\(fault.name)")
    }
  }

  @Test func somethingThatBreaksTLSCountsAsBeingOffline() throws {
    let (sandbox, port) = (try Sandbox(), try freePort())
    let portal = try sandbox.serve(
      ["socat", "TCP-LISTEN:\(port),bind=127.0.0.1,fork,reuseaddr", "SYSTEM:echo Please sign in; sleep 1"],
      on: port)
    try sandbox.configure(noLists + noDesktop + "[feeds.a]\nurl = 'https://127.0.0.1:\(port)/a'")
    let daemon = try sandbox.start(["run"])
    try eventually("it is offline") { try sandbox.run("status").output.lowercased().contains("offline") }
    withExtendedLifetime((portal, daemon)) {}
  }

  @Test func secretsReachTheirServerAndNothingElse() throws {
    let sandbox = try Sandbox(
      config: noLists
        + "[feeds.a]\nurl = 'BASE/a?k=${TOKEN}'\nheaders = { X-Key = '${TOKEN}' }\n[feeds.b]\nurl = 'BASE/${UNSET}'"
    )
    let other = try LoopbackServer(host: 2)
    defer { other.stop() }
    try sandbox.write("\u{FEFF}export TOKEN=\"s3cret\"\r\n", to: ".config/newsbell/env")
    sandbox.internet["/a"] = .redirect(to: other.base + "/a")
    let said = try sandbox.shell(
      "for c in 'run --once -v' status check export; do $newsbell $c; done 2>&1; cat \(sandbox.statePath)*"
    ).output
    #expect(
      sandbox.internet.requests(to: "/a").map { [$0.query["k"], $0.headers["x-key"]] } == [
        ["s3cret", "s3cret"]
      ])
    #expect(other.internet.requests(to: "/a").map { $0.headers["x-key"] } == [nil])
    #expect(said.contains("${UNSET} is not set") && !said.contains("s3cret"))
  }
}
