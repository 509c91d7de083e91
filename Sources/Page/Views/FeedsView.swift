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
  private static let pageSize: Int = 30
  /// A feed's rate goes by so many of its latest stories.
  private static let sample: Int = 50

  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  private var configuration: Configuration { visit.configuration }

  /// Sets what becomes of the feed's stories.
  static func modeForm(of feed: FeedSettings, called label: String) -> Markup {
    let options: [Markup] = choices.map {
      "<option value=\"\($0.key.rawValue)\"\(if: $0.key == feed.notify, " selected")>\($0.value)</option>"
    }
    return """
      <form class="mode" method="post">\(Markup.hidden([("feed", feed.name), ("do", Edit.Deed.setNotify.rawValue)]))\
      <select name="notify" aria-label="What to do with the stories of \(label)">\(options)</select><button>Set</button></form>
      """
  }

  func view() throws(StoreError) -> View {
    let tallies: [FeedTally] = try visit.store.unreadByFeed()
    let names: [String] = try listedNames(unread: tallies)
    let start: Int = min(max(0, visit.request["from"].flatMap { Int($0) } ?? 0), names.count)
    let page: [FeedSettings] = names[start...].prefix(Self.pageSize).compactMap(configuration.feed(named:))
    let shown: Configuration = configuration.limited(to: page.filter(\.isEnabled))
    let report = try StatusReport(configuration: shown, store: visit.store, context: visit.workspace)
    let stats = try Stats(shown, store: visit.store, now: visit.now, scope: .eachFeed(latest: Self.sample))
    let titles: [String: String] = try visit.store.titles(ofFeeds: page.map(\.name))
    let feeds: [(status: StatusReport.Feed, row: Row)] = zip(report.feeds, shown.feeds).map { status, feed in
      var row: Row = row(
        for: feed, called: titles[feed.name] ?? feed.name, status: status,
        condition: report.condition(of: status))
      row.stats = stats.row(for: Cause(.feed, feed.name))
      return (status, row)
    }
    let idle: [Row] = page.filter { !$0.isEnabled }.map {
      Row(
        name: titles[$0.name] ?? $0.name, note: "\(origin(of: $0))",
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
        \(if: configuration.allFeeds.count > Self.pageSize, finder)
        \(sections.filter { !$0.value.isEmpty }.map { "<section><h2>\($0.key)</h2>\(Row.list($0.value))</section>" })
        \(more(from: start + Self.pageSize, of: names.count))
        """)
  }

  /// The troubled first, then by how much of them is unread, and those that are off last.
  private func listedNames(unread: [FeedTally]) throws(StoreError) -> [String] {
    let known: [String] = visit.setup.filters.feedNames
    let troubled: [String] = try visit.store.troubledFeeds(withGapsAfter: visit.now - .days(2))
    var left = Set(known)
    if let text = visit.request["q"] {
      left.formIntersection(
        try visit.store.feeds(called: text) + known.filter { $0.lowercased().contains(text.lowercased()) })
    }
    return (troubled + unread.sorted { $0.unread > $1.unread }.map(\.name) + known).filter {
      left.remove($0) != nil
    }
  }

  private var finder: Markup {
    """
    <form class="finder" role="search" action="/feeds"><input id="search" type="search" name="q" value="\(visit.request["q"])" \
    placeholder="Find one of your \(configuration.feeds.count.grouped) feeds" aria-label="Find a feed" autocomplete="off"></form>
    """
  }

  private func more(from start: Int, of count: Int) -> Markup {
    let fields: [(String, String)] =
      [("from", String(start))] + (visit.request["q"].map { [("q", $0)] } ?? [])
    return start >= count
      ? ""
      : "<p class=\"more\"><a href=\"\(Selection.address("/feeds", fields))\" rel=\"next\">\((count - start).grouped) more</a></p>"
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
    for feed: FeedSettings, called label: String, status: StatusReport.Feed, condition: StatusReport.Condition
  ) -> Row {
    let facts: [String?] = [
      origin(of: feed),
      status.failingSince.map { "since \(visit.stamp($0))" }
        ?? status.lastPoll.map { "polled \((visit.now - $0).ago)" },
    ]
    let isBuiltIn = feed.source.kind.builtIn.contains { $0.name == feed.name }
    let removal: Markup = (isBuiltIn ? Edit.Deed.disableFeed : .removeFeed).form(
      isBuiltIn ? "Turn off" : "Remove", for: label, ["feed": feed.name])
    return Row(
      name: label, link: Selection.address("/", [("in", Filters.key(ofFeed: feed.name))]),
      note:
        "<span class=\"state \(condition.rawValue)\">\(condition.rawValue)</span> · \(facts.compactMap { $0 }.joined(separator: " · "))",
      remarks: status.remarks(stamp: visit.stamp) { Link($0)?.site ?? "another address" },
      control: "\(Self.modeForm(of: feed, called: label))\(removal)")
  }

  private func origin(of feed: FeedSettings) -> String {
    feed.source.endpoint.flatMap { $0.url.names.isEmpty ? Link($0.url.text)?.site : nil } ?? feed.source.kind
      .site ?? feed.source.kind.name
  }
}
