import App
import Config
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Each feed's health, and the outputs that have something waiting. It names sites, never addresses, which may
/// hold a secret.
@EventLoop
struct FeedsView {
  private static let choices: KeyValuePairs<FeedSettings.Notify, String> = [
    .all: "Tell me all", .matches: "Matches only", .inbox: "Inbox only",
  ]

  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  private var configuration: Configuration { visit.configuration }

  func view() throws(StoreError) -> View {
    let report = try StatusReport(configuration: configuration, store: visit.store, context: visit.workspace)
    let stats = try Stats(configuration, store: visit.store, now: visit.now, countingMutes: false)
    let feeds: [(status: StatusReport.Feed, row: Row)] = zip(report.feeds, configuration.feeds).map {
      status, feed in
      (
        status,
        row(
          for: feed, status: status, condition: report.condition(of: status),
          stats: stats.row(for: Cause(.feed, feed.name)))
      )
    }
    let idle: [Row] = configuration.allFeeds.filter { !$0.isEnabled }.map {
      Row(
        name: $0.name, note: "\(origin(of: $0))",
        control: Edit.Deed.enableFeed.form("Turn on", for: $0.name, ["feed": $0.name]))
    }
    let sections: KeyValuePairs<String, [Row]> = [
      "Need attention": feeds.filter(\.status.isTroubled).map(\.row),
      "Waiting to be sent": report.queue.map { Row(name: $0.output, remarks: [$0.summary], control: "") },
      "Watched": feeds.filter { !$0.status.isTroubled }.map(\.row), "Turned off": idle,
    ]
    let faults: [Markup?] = [
      report.offline.map { .fault("Offline.", $0.cause) },
      report.salvage.map { .fault("The state file was damaged.", $0.summary) },
      report.stateFault.map { .fault("Nothing can be stored.", $0) },
    ]
    return View(
      title: "Feeds", tab: .feeds,
      body: """
        <h1 class="unseen">Feeds</h1>
        \(faults.compactMap { $0 })
        \(adder)
        \(sections.filter { !$0.value.isEmpty }.map { "<section><h2>\($0.key)</h2>\(Row.list($0.value))</section>" })
        """)
  }

  private var adder: Markup {
    let options: [Markup] = Self.choices.map { "<option value=\"\($0.key.rawValue)\">\($0.value)</option>" }
    return """
      <form class="field" method="post" action="/feeds" data-busy="Looking for its feed…">
      <label for="url">Add a site or a feed</label>
      <div class="line">
      <input id="url" name="url" value="\(visit.request["url"])" placeholder="https://www.swift.org" inputmode="url" \
      autocomplete="off" spellcheck="false" required>
      <select name="notify" aria-label="What to do with its stories">\(options)</select>
      \(Edit.Deed.addFeed.button("Add", isPrimary: true))
      </div>
      </form>
      """
  }

  private func row(
    for feed: FeedSettings, status: StatusReport.Feed, condition: StatusReport.Condition, stats: Stats.Row?
  ) -> Row {
    let facts: [String?] = [
      origin(of: feed),
      status.failingSince.map { "since \(visit.stamp($0))" }
        ?? status.lastPoll.map { "polled \((visit.now - $0).ago)" },
    ]
    let isBuiltIn = feed.source.kind.builtIn.contains { $0.name == feed.name }
    return Row(
      name: feed.name,
      note:
        "<span class=\"state \(condition.rawValue)\">\(condition.rawValue)</span> · \(facts.compactMap { $0 }.joined(separator: " · "))",
      stats: stats, remarks: status.remarks(stamp: visit.stamp) { Link($0)?.site ?? "another address" },
      control: (isBuiltIn ? Edit.Deed.disableFeed : .removeFeed).form(
        isBuiltIn ? "Turn off" : "Remove", for: feed.name, ["feed": feed.name]))
  }

  private func origin(of feed: FeedSettings) -> String {
    feed.source.endpoint.flatMap { $0.url.names.isEmpty ? Link($0.url.text)?.site : nil } ?? feed.source.kind
      .site ?? feed.source.kind.name
  }
}
