import Foundation
import Harness
import StandIn
import Store

/// Reports CPU seconds at 200 feeds, 50 rules and 2,000 stories, and at ten times each.
private func growth(runs: Int = 3, of measure: (_ feeds: Int) throws -> KeyValuePairs<String, Double>) throws
{
  let rounds = try (0..<runs).map { _ in try [200, 2_000].map(measure) }
  for (index, row) in rounds[0][0].enumerated() {
    let (small, large) = (
      rounds.map { $0[0][index].value }.sorted()[runs / 2],
      rounds.map { $0[1][index].value }.sorted()[runs / 2]
    )
    report("\(row.key): at 200 feeds", small, "s")
    report("\(row.key): at 2,000", large, "s")
    report("\(row.key): grows", large / small, "times")
  }
}

func roundGrowth() throws {
  try growth(runs: 7) { feeds in
    let fleet = try Fleet(feeds: feeds, adding: hook)
    fleet.sandbox.internet.update { $0.receipt = Reply("") }
    let desktop = try DesktopSession(in: fleet.sandbox)
    try desktop.startMock()
    try fleet.sandbox.run("pause")
    fleet.publish(10)
    let round = try fleet.cpu(of: "run", "--once")
    let (stats, view) = (try fleet.cpu(of: "stats"), try rulesView(in: fleet.sandbox))

    try fleet.sandbox.run("resume")
    let daemon = try fleet.sandbox.start(["run"])
    try eventually("the queue drains: \(daemon.errors)", within: 900) {
      Thread.sleep(forTimeInterval: 1)
      return try !fleet.sandbox.run("status").output.contains("waiting")
    }
    let drain = try daemon.stop().cpuSeconds
    guard fleet.sandbox.internet.requests(to: "/hook").count > feeds * 9 else {
      throw HarnessError("few were sent")
    }
    guard !desktop.summaries.isEmpty else { throw HarnessError("no popup came") }
    return [
      "a round": round, "stats": stats, "the Rules view, in wall time": view,
      "a webhook's queue drains": drain,
    ]
  }
}

private func rulesView(in sandbox: Sandbox) throws -> Double {
  let page = try PageClient(in: sandbox)
  let start = Date()
  guard try page.get("/rules").status == 200 else { throw HarnessError("the Rules view failed") }
  return Date().timeIntervalSince(start)
}

func removalGrowth() throws {
  try growth { feeds in
    let fleet = try Fleet(feeds: feeds)
    let store = try Store(path: fleet.sandbox.statePath)
    for (name, var record) in try store.feedRecords() where name.hasSuffix("0") || name.hasSuffix("5") {
      record.trouble = FeedRecord.Trouble(message: "it does not answer", since: Date() - 2 * 86_400)
      try store.save(record, ofFeed: name, now: Date())
    }
    store.close()
    let seconds = try fleet.cpu(of: "remove", "--dead")
    let left = contents(of: fleet.sandbox.configPath).ranges(of: "\nurl").count
    guard left == feeds * 4 / 5 else { throw HarnessError("\(left) of \(feeds) feeds are left") }
    return ["remove --dead of a fifth": seconds]
  }
}

func refusalGrowth() throws {
  try growth { feeds in
    let fleet = try Fleet(feeds: feeds, every: "30s")
    fleet.stopAFifth()
    fleet.sandbox.internet.takePaths()
    let daemon = try fleet.sandbox.start(["run"])
    Thread.sleep(forTimeInterval: 60)
    let seconds = try daemon.stop().cpuSeconds
    let polled = Set(fleet.sandbox.internet.takePaths()).count
    report("good feeds polled, of \(feeds * 4 / 5)", Double(polled), "")
    return ["a fifth of the hosts refuse": seconds]
  }
}

/// 10,000 feeds bring 100,000 stories in one round, for the desktop and a webhook.
func largest() throws {
  let fleet = try Fleet(feeds: 10_000, rules: 500, adding: hook)
  fleet.sandbox.internet.update { ($0.receipt, $0.keepsRequests) = (Reply(""), false) }
  fleet.publish(10)
  let desktop = try DesktopSession(in: fleet.sandbox)
  try desktop.startMock()
  let daemon = try fleet.sandbox.startDaemon()
  let poll = try fleet.sandbox.start(["poll"]).wait(within: 1_800)
  guard poll.status == 0 else { throw HarnessError("the poll failed: \(poll.errors)") }
  guard try !fleet.sandbox.run("status").output.contains("waiting") else {
    throw HarnessError("stories are waiting")
  }
  report("the daemon's peak", Double(daemon.statistic("VmHWM")) / 1_024, "MiB")
  report("its RssAnon afterwards", daemon.anonymousMiB, "MiB")
  report("its popups", Double(desktop.summaries.count), "")
  report("its CPU", try daemon.stop().cpuSeconds, "s")
  for options in ["", "--json", "--html", "--atom"] {
    let history = ["sh", "-c", "\"$0\" history \(options) | wc -l >~/lines", Sandbox.binary]
    report("history \(options): peak", try cost(of: history, in: fleet.sandbox).peak, "MiB")
    if options.isEmpty { report("its lines", Double(fleet.sandbox.read("lines").dropLast()) ?? .nan, "") }
  }
}
