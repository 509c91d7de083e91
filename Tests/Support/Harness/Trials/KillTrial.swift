import Foundation
import StandIn

/// Kills the real binary at random moments while it polls and delivers, and counts the damage.
public struct KillTrial {
  public private(set) var stories = 0
  /// The kills that came after a poll had begun and before the last delivery.
  public private(set) var killsInMidWork = 0
  public private(set) var repeats = 0
  public private(set) var faults: [String] = []

  public init(kills: Int, seed: Int) throws {
    let outputs = ["/first", "/second"]
    let sandbox = try Sandbox(
      config: onlyNew + "[desktop]\nenabled = false\n"
        + outputs.map { "[outputs.\($0.dropFirst())]\ntype = 'webhook'\nurl = 'BASE\($0)'\n" }.joined())
    var random = SeededRandom(seed: seed)
    var received = Dictionary(uniqueKeysWithValues: outputs.map { ($0, Set<String>()) })
    for output in outputs { sandbox.internet[output] = Reply() }
    func post() {
      for _ in 0..<5 {
        stories += 1
        sandbox.internet.post(Item(stories, "Story \(stories)"))
      }
    }
    func tally(after kill: Int) {
      for output in outputs {
        let again = sandbox.posts(to: output).count {
          received[output]?.insert($0["id"] as? String ?? "").inserted == false
        }
        repeats += again
        if again > 1 { faults.append("\(output) got \(again) repeats around kill \(kill)") }
      }
    }

    try sandbox.run("run", "--once")
    post()
    let start = Date()
    try sandbox.run("run", "--once")
    let wholeRun = Date().timeIntervalSince(start)
    tally(after: 0)
    for kill in 1...kills {
      sandbox.internet.takePaths()
      post()
      let run = try sandbox.start(["run", "--once"])
      // Most of a run is start-up, so most kills are aimed at what follows its first request.
      if random.chance(0.8) || killsInMidWork == 0 {
        while sandbox.internet.requests(to: "/hn").isEmpty, run.isRunning { usleep(100) }
        // The run that was timed may have been a slow one, so until a kill has hit they come ever sooner.
        Thread.sleep(
          forTimeInterval: random.fraction() * wholeRun / Double(killsInMidWork == 0 ? 3 * kill * kill : 3))
      } else {
        Thread.sleep(forTimeInterval: random.fraction() * wholeRun)
      }
      let wasKilled = try run.stop(with: SIGKILL).status == 128 + SIGKILL
      tally(after: kill)
      if wasKilled, !sandbox.internet.requests(to: "/hn").isEmpty,
        received.values.contains(where: { $0.count < stories })
      {
        killsInMidWork += 1
      }
      let verdict = try Child(["sqlite3", "-readonly", sandbox.statePath, "PRAGMA integrity_check"]).wait()
      if verdict.lines != ["ok"] {
        faults.append("the state file is not whole after kill \(kill): \(verdict.output)\(verdict.errors)")
      }
    }
    sandbox.internet.takePaths()
    let last = try sandbox.run("run", "--once")
    tally(after: kills)
    if last.status != 0 { faults.append("the last run failed: \(last.errors)") }
    for (output, ids) in received where ids.count != stories {
      faults.append("\(output) got \(ids.count) of \(stories) stories")
    }
  }
}
