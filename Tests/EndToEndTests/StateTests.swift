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

  @Test(arguments: ["history", "status", "mute site:a.example", "pause", "read --all"])
  func aCommandBesideAnOlderDaemonChangesNothingAndAsksForARestart(command: String) throws {
    try besideAnOlderDaemon { sandbox in
      let before = try sandbox.shell("cksum <\(sandbox.statePath)").output
      let refusal = try sandbox.shell("$newsbell \(command)")
      #expect(refusal.status == 1)
      #expect(refusal.errors.contains("restart newsbell"))
      #expect(try sandbox.shell("cksum <\(sandbox.statePath)").output == before)
    }
  }

  /// strace ends the process just before its nth write to the state's files.
  @Test func killsThroughoutTheMigrationHarmNothing() throws {
    let sandbox = try Sandbox()
    let install = """
      rm -rf ~/.local/state; install -D \(repository)/Tests/Fixtures/0.2.0/state.db \(sandbox.statePath)
      """
    let whole = try sandbox.shell("\(install); $newsbell history --json").output
    var kills = 0
    for write in stride(from: 1, through: 2_000, by: 23) {
      let killed = try sandbox.shell(
        "\(install); strace -o /dev/null -e inject=pwrite64:signal=KILL:when=\(write) $newsbell bar")
      guard killed.status != 0 else { break }
      try #require(killed.status == 128 + SIGKILL, "\(killed.errors)")
      kills += 1
      #expect(try sandbox.run("history", "--json").output == whole, "write \(write)")
    }
    #expect(kills > 10)
    #expect(whole.contains("Swift 1"))
  }

  @Test(arguments: ["run --once", "status", "doctor"])
  func aSalvageIsToldWithItsCountsAndItsFile(command: String) throws {
    let sandbox = try Sandbox.withInbox("News 1", "News 2")
    try sandbox.configure(onlyNew + noDesktop)
    try sandbox.run("save", "1")
    try sandbox.shell("dd if=/dev/zero of=\(sandbox.statePath) bs=4096 count=1 conv=notrunc")
    let salvage = try sandbox.run("run", "--once")
    let told = command == "run --once" ? salvage.errors : try sandbox.run(command).output
    #expect(told.contains("1 saved, 2 unread"))
    #expect(told.contains(sandbox.statePath + ".damaged-"))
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
    let trial = try KillTrial(kills: 25, seed: 1)
    #expect(trial.faults == [] && trial.killsInMidWork > 0)
  }
}
