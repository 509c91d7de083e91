import App
import FoundationEssentials
import Model
import Runtime
import Text

/// A status report, for a person.
@EventLoop
struct StatusView {
  /// More feeds than this are summed up.
  static let screenful: Int = 20

  let report: StatusReport
  let context: Context

  private var console: Console { context.console }
  private var now: Date { context.clock.now }

  func show() {
    showDaemon()
    console.print("")
    showFeeds()
    for (quota, use) in report.quotas {
      console.print(
        "\(quota.title.capitalizedFirst): \(use.used) of \(use.limit) requests used in the last \(quota.limit.span)."
      )
    }
    if let fault = report.modelFault {
      console.print(
        "\(fault). Meanwhile the interests' words decide.", after: StyledText("Model: ", .warning))
    }
    if report.awaitingModel > 0 {
      console.print("The model has yet to judge \(report.awaitingModel.stories).")
    }
    for briefing in report.briefings {
      console.print("The briefing \"\(briefing.name)\" is next at \(stamp(briefing.next)).")
    }
    if report.unread > 0 { console.print("The inbox has \(report.unread.grouped) unread.") }
    if report.queue.isEmpty { console.print("The queue is empty.") }
    for queue in report.queue {
      console.print(queue.summary, after: StyledText("Queue for \(queue.output): ", .bold))
    }
  }

  private func showDaemon() {
    if let pid = report.pid {
      console.print(StyledText("newsbell is ") + StyledText("running", .good) + StyledText(" (pid \(pid))."))
    } else {
      console.print(
        "newsbell is not running. Start it: systemctl --user start newsbell", after: StyledText(nil))
    }
    if report.paused {
      console.print(StyledText("Paused until \(report.until.map(stamp) ?? "`newsbell resume`").", .warning))
    }
    if let outage = report.offline {
      console.print(
        "no server has answered since \(stamp(Date(unixTime: outage.since) ?? now)): \(outage.cause)",
        after: StyledText("Offline: ", .warning))
    }
    if let salvage = report.salvage {
      console.print(
        "it was damaged at \(stamp(Date(unixTime: salvage.time) ?? now)); \(salvage.summary)",
        after: StyledText("State: ", .warning))
    }
    if let fault = report.stateFault { console.print(fault, after: StyledText("State: ", .bad)) }
  }

  private func showFeeds() {
    let isBrief = report.feeds.count > Self.screenful && !context.arguments.has(.verbose)
    let troubled: [StatusReport.Feed] = report.feeds.filter(\.isTroubled)
    if isBrief {
      let counts: [String] = report.feeds.grouped(by: { state(of: $0).word }).map {
        "\($0.members.count.grouped) \($0.key)"
      }
      console.print("\(report.feeds.count.counting("feed")): \(counts.listed()). --verbose lists them all.")
    }
    let shown: [StatusReport.Feed] = isBrief ? Array(troubled.prefix(Self.screenful)) : report.feeds
    if !shown.isEmpty { console.print(table(of: shown)) }
    console.print("")
    for (remark, feeds) in troubled.flatMap({ feed in feed.remarks(stamp: stamp).map { (feed, $0) } })
      .grouped(by: \.1)
    {
      let since: String =
        feeds.compactMap { $0.0.error == remark ? $0.0.failingSince : nil }.min().map {
          " (since \(stamp($0)))"
        } ?? ""
      let names: String = feeds.map(\.0.name).listed(limit: isBrief ? 30 : .max)
      console.print(
        remark + since, after: StyledText("\(names): ", since.isEmpty ? .warning : .bad),
        hangs: feeds.count == 1)
    }
  }

  private func table(of feeds: [StatusReport.Feed]) -> TextTable {
    TextTable(
      columns: [
        TextTable.Column(heading: "FEED", narrowest: 14), TextTable.Column(heading: "LAST POLL"),
        TextTable.Column(heading: "NEXT POLL"), TextTable.Column(heading: "STATE"),
        TextTable.Column(heading: "SCHEDULE", narrowest: 10, isOptional: true),
      ],
      rows: feeds.map { feed in
        let (word, style): (String, StyledText.Style) = state(of: feed)
        return [
          StyledText(feed.name, .bold), StyledText(feed.lastPoll.map { (now - $0).ago } ?? "never"),
          StyledText(feed.nextPoll.map { $0 <= now ? "due" : ($0 - now).ahead }), StyledText(word, style),
          StyledText(feed.schedule),
        ]
      })
  }

  private func state(of feed: StatusReport.Feed) -> (word: String, style: StyledText.Style) {
    let condition: StatusReport.Condition = report.condition(of: feed)
    return switch condition {
    case .ok, .new: (condition.rawValue, .good)
    case .resting, .offline: (condition.rawValue, .warning)
    case .failing, .stopped: (condition.rawValue, .bad)
    }
  }

  private func stamp(_ date: Date) -> String { context.clock.zone.stamp(date, seenFrom: now) }
}
