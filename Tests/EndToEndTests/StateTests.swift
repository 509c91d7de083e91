import Foundation
import Harness
import StandIn
import Testing

struct StateTests {
  @Test func theStateFileIsPrivate() throws {
    let sandbox = try Sandbox(config: onlyNew)
    try sandbox.run("run", "--once")
    #expect(try sandbox.shell("stat -c %a \(sandbox.statePath)").lines == ["600"])
  }

  @Test func aDamagedStateIsKeptAside() throws {
    let sandbox = try Sandbox(config: onlyNew)
    try sandbox.write(String(repeating: "garbage ", count: 200), to: sandbox.statePath)
    let fresh = try sandbox.run("run", "--once")
    #expect(fresh.status == 0 && fresh.errors.contains("damaged"))
    #expect(try sandbox.shell("cat \(sandbox.statePath).damaged-*").output.hasPrefix("garbage"))
  }

  @Test func aNewerStateIsLeftUntouched() throws {
    let sandbox = try Sandbox(config: onlyNew)
    try sandbox.run("run", "--once")
    let before = try sandbox.shell(
      "sqlite3 \(sandbox.statePath) 'PRAGMA user_version = 99'; cksum \(sandbox.statePath)"
    ).output
    let refused = try sandbox.run("run", "--once")
    #expect(refused.status == 1 && refused.errors.contains("newer"))
    #expect(try sandbox.shell("cksum \(sandbox.statePath)").output == before)
  }

  private func besideAnOlderDaemon(_ body: (Sandbox) throws -> Void) throws {
    let sandbox = try Sandbox()
    try sandbox.shell("install -D \(repository)/Tests/Fixtures/0.1.0/state.db \(sandbox.statePath)")
    // This process takes the lock, as that daemon would have.
    let descriptor = open(sandbox.statePath + ".lock", O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    defer { close(descriptor) }
    try #require(lockf(descriptor, F_LOCK, 0) == 0)
    try body(sandbox)
  }

  @Test func commandsWorkBesideAnOlderDaemonWithoutMigratingItsFile() throws {
    try besideAnOlderDaemon { sandbox in
      let history = try sandbox.run("history", "swift", "--json")
      #expect(
        history.objects.map { $0["discussion"] as? String } == ["https://news.ycombinator.com/item?id=110"])
      #expect(history.errors.contains("restart newsbell"))
      #expect(try sandbox.run("mute", "site:a.example").status == 0 && sandbox.run("status").status == 0)
      let stored = try sandbox.shell(
        "sqlite3 \(sandbox.statePath) 'PRAGMA user_version; SELECT min(site) FROM muted_sites'")
      #expect(stored.lines == ["1", "a.example"])
    }
  }

  @Test func thePagesSearchKeepsUpWithAnOlderDaemon() throws {
    try besideAnOlderDaemon { sandbox in
      let page = try PageClient(in: sandbox)
      #expect(try !page.get("/?show=all&q=kestrel").body.contains("over a field"))
      try sandbox.shell(
        "sqlite3 \(sandbox.statePath) \"UPDATE stories SET title = 'Kestrel over a field' WHERE id = 'hn:110'\""
      )
      #expect(try page.get("/?show=all&q=kestrel").body.contains("over a field"))
    }
  }

  @Test(arguments: [DiskTrial.Fault.fileSizeLimit, .readOnlyFolder, .readOnlyFile])
  func aStateThatCannotBeWrittenLosesNothing(fault: DiskTrial.Fault) throws {
    #expect(try DiskTrial(fault).faults == [])
  }

  @Test func aDaemonWhoseStateIsDeletedStopsBeforeItCanRepeatAnothersWork() throws {
    let sandbox = try Sandbox(config: onlyNew + "[feeds.new]\nevery = '1s'")
    let first = try sandbox.startDaemon("--json")
    try sandbox.shell("rm -r ~/.local/state")
    let second = try sandbox.startDaemon("--json")
    sandbox.internet.post(Item(1, "Once"))
    let outcome = try first.wait()
    #expect(outcome.status == 1 && outcome.errors.contains("state file is gone") && outcome.titles.isEmpty)
    #expect(try sandbox.run("poll").status == 0 && second.titles == ["Once"])
  }

  @Test func killsAtRandomMomentsLoseNothing() throws {
    #expect(try KillTrial(kills: 25, seed: 1).faults == [])
  }
}
