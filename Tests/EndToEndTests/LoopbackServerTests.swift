import Harness
import StandIn
import Testing

/// Tests run side by side in one process, so one test's server must never touch another's.
struct LoopbackServerTests {
  private func answers(_ server: LoopbackServer) throws -> Bool {
    try Child(["curl", "--silent", "--noproxy", "*", server.base]).wait().status == 0
  }

  @Test func stoppingAServerAgainLeavesTheNextOneAlone() throws {
    let first = try LoopbackServer()
    first.stop()
    #expect(try !answers(first))
    let second = try LoopbackServer()
    defer { second.stop() }
    first.stop()
    #expect(try answers(second))
  }
}
