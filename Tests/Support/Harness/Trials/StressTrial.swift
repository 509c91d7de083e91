import Foundation
import StandIn

/// Puts the real binary through a stress input, under a cap on memory and time.
public struct StressTrial {
  public let cpuSeconds: Double
  public let peakMiB: Int
  public private(set) var faults: [String] = []

  public init(_ input: StressInput, isFullSize: Bool) throws {
    let sandbox = try Sandbox()
    let run = try sandbox.startCapped(
      try Self.stage(input.bytes(isFullSize: isFullSize), on: input.route, in: sandbox),
      seconds: isFullSize ? 20 : 120)
    var peak = 0
    try eventually("it ends", within: 300) {
      peak = max(peak, run.statistic("VmHWM"))
      return !run.isRunning
    }
    let outcome = try run.wait()
    cpuSeconds = outcome.cpuSeconds
    peakMiB = peak / 1_024
    if outcome.status > 78 || input.complaint.map({ !outcome.errors.contains($0) }) ?? (outcome.status != 0) {
      faults.append("it ended with status \(outcome.status): \(outcome.errors.prefix(300))")
    }
    if [.webFeed, .json, .hackerNewsList].contains(input.route), outcome.titles != ["Served"] {
      faults.append("the good feed was not served")
    }
  }

  /// Returns the command that meets the bytes. A feed has a good one beside it, with one new story.
  private static func stage(_ bytes: Data, on route: StressInput.Route, in sandbox: Sandbox) throws
    -> [String]
  {
    let file = URL(fileURLWithPath: sandbox.folder + "/input")
    let good = "[feeds.good]\nurl = 'BASE/good'\n"
    let bad = "[feeds.bad]\nurl = 'BASE/bad'\n"
    func poll(_ config: String, serving path: String) throws -> [String] {
      try sandbox.configure(noLists + good)
      sandbox.internet["/good"] = RSSFeed.reply(titles: ["Old"])
      try sandbox.run("run", "--once")
      try sandbox.configure(config + good)
      sandbox.internet["/good"] = RSSFeed.reply(titles: ["Served"])
      sandbox.internet[path] = Reply(data: bytes)
      return ["run", "--once", "--json"]
    }
    switch route {
    case .webFeed: return try poll(noLists + bad, serving: "/bad")
    case .json: return try poll(noLists + bad + "source = 'json'\nitems = 'items'\n", serving: "/bad")
    case .hackerNewsList: return try poll(onlyNew, serving: "/hn/newstories.json")
    case .page:
      sandbox.internet["/bad"] = Reply(data: bytes)
      return ["add", sandbox.base + "/bad"]
    case .config:
      try bytes.write(to: file)
      return ["check", "--config", file.path]
    case .opml:
      try bytes.write(to: file)
      return ["import", file.path]
    }
  }
}
