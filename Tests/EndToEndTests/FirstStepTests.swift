import Harness
import StandIn
import Testing

struct FirstStepTests {
  @Test func theFirstConfigFitsOneScreen() throws {
    let sandbox = try Sandbox()
    try sandbox.run("init", "--config", sandbox.folder + "/first.toml")
    let lines = sandbox.read("first.toml").split(separator: "\n", omittingEmptySubsequences: false)
    #expect((10...25).contains(lines.count))
    #expect(lines.filter { $0.count > 80 } == [])
  }

  @Test func helpGroupsTheCommandsByTask() throws {
    let groups = try Sandbox().run("--help").output.split(separator: "\n\n")
    #expect(groups.first { $0.contains("\n  follow ") }?.hasPrefix("Choose what reaches you:") == true)
    #expect(groups.first { $0.contains("\n  inbox ") }?.hasPrefix("Read:") == true)
  }

  @Test func checkWaitsForADesktopToTellOfABadConfig() throws {
    let sandbox = try Sandbox(config: "nonsense = 1")
    let desktop = try DesktopSession(in: sandbox)
    let check = try sandbox.start(["check", "--popup", "--verbose"])
    try eventually("it has found no desktop") { check.errors.contains("no popup") }
    try desktop.startMock()
    #expect(try check.wait().status == 78)
    #expect(desktop.summaries == ["newsbell cannot start: the config has an error"])
  }
}
