import Harness
import StandIn
import Testing

struct StateTests {
  @Test func aDamagedStateIsKeptAsideAndANewerOneUntouched() throws {
    let sandbox = try Sandbox(config: onlyNew)
    try sandbox.write(String(repeating: "garbage ", count: 200), to: sandbox.statePath)
    let fresh = try sandbox.run("run", "--once")
    #expect(fresh.status == 0 && fresh.errors.contains("damaged"))
    #expect(try sandbox.shell("cat \(sandbox.statePath).damaged-*").output.hasPrefix("garbage"))
    let before = try sandbox.shell(
      "sqlite3 \(sandbox.statePath) 'PRAGMA user_version = 99'; cksum \(sandbox.statePath)"
    ).output
    let refused = try sandbox.run("run", "--once")
    #expect(refused.status == 1 && refused.errors.contains("newer"))
    #expect(try sandbox.shell("cksum \(sandbox.statePath)").output == before)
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
