import Config
import FoundationEssentials
import Model
import Platform
import Runtime
import Settings
import Store
import Text

extension Command {
  static let status: Command = Command(
    name: "status", summary: "show how the daemon, feeds and queues stand",
    details:
      "Tells whether the daemon is running, each feed's last and next poll and its error, what is queued and why, and any pause.",
    examples: ["status"]
  ) { context in
    let store: Store = try context.store()

    let loaded: Result<Configuration, ConfigError> = Result { () throws(ConfigError) in
      try context.configFile.load()
    }
    // The daemon may well be running on an earlier config, so a bad one is reported after the rest.
    let report = try StatusReport(
      configuration: try? loaded.get(), store: store, context: context)
    if context.wantsJSON { context.console.print(JSON.encode(report)) } else { show(report, in: context) }
    _ = try loaded.get()
    return .success
  }

  @EventLoop
  private static func show(_ report: StatusReport, in context: Context) {
    let console = context.console
    let now = context.clock.now
    func stamp(_ date: Date) -> String { context.clock.zone.stamp(date, seenFrom: now) }

    if let pid = report.pid {
      console.print(StyledText("newsbell is ") + StyledText("running", .good) + StyledText(" (pid \(pid))."))
    } else {
      console.print(
        "newsbell is not running. Start it: systemctl --user start newsbell", after: StyledText(nil))
    }
    if report.paused {
      console.print(StyledText("Paused until \(report.until.map(stamp) ?? "`newsbell resume`").", .warning))
    }
    console.print("")
    console.print(
      TextTable(
        columns: [
          TextTable.Column(heading: "FEED", narrowest: 14), TextTable.Column(heading: "LAST POLL"),
          TextTable.Column(heading: "NEXT POLL"),
          TextTable.Column(heading: "STATE"),
          TextTable.Column(heading: "SCHEDULE", narrowest: 10, isOptional: true),
        ],
        rows: report.feeds.map { feed in
          [
            StyledText(feed.name, .bold), StyledText(feed.lastPoll.map { (now - $0).ago } ?? "never"),
            StyledText(feed.nextPoll.map { $0 <= now ? "due" : ($0 - now).ahead }),
            feed.error != nil
              ? StyledText("failing", .bad) : StyledText(feed.lastPoll == nil ? "new" : "ok", .good),
            StyledText(feed.schedule),
          ]
        }))
    console.print("")
    for feed in report.feeds {
      if let error = feed.error {
        console.print(
          "\(error) (since \(stamp(feed.failingSince ?? now)))", after: StyledText("\(feed.name): ", .bad))
      }
      if let gap = feed.possibleGap {
        console.print(
          "possible gap before \(stamp(gap)): that poll shared no story with the one before",
          after: StyledText("\(feed.name): ", .warning))
      }
    }
    for (quota, use) in report.quotas {
      console.print("\(quota.title): \(use.used) of \(use.limit) requests used in the last 24 hours.")
    }
    if report.queue.isEmpty { console.print("The queue is empty.") }
    for queue in report.queue {
      let counts: [String] = [(queue.waiting, "waiting"), (queue.parked, "parked")].filter { $0.0 > 0 }.map {
        "\($0.0.stories) \($0.1)"
      }
      console.print(
        counts.listed() + (queue.reasons.isEmpty ? "" : " (\(queue.reasons.joined(separator: "; ")))"),
        after: StyledText("Queue for \(queue.output): ", .bold))
    }
  }
}
