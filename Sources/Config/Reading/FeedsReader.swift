import Model
import Text

/// Reads `[feeds.NAME]`, and adds the Hacker News lists that need no table.
struct FeedsReader {
  let feeds: [FeedSettings]

  init(_ root: Table, outputs: OutputsReader, hasNotifyRule: Bool) {
    let tables: [Table] = root.namedTables("feeds")
    func defaults(name: String, source: SourceSettings) -> FeedSettings {
      var feed = FeedSettings(name: name, source: source)
      if case .hackerNews = source, hasNotifyRule { feed.notify = .matches }
      return feed
    }
    let names = Set(tables.map(\.name))
    let implied: [FeedSettings] = HackerNewsList.allCases.filter { !names.contains($0.rawValue) }.map {
      list in
      var feed: FeedSettings = defaults(name: list.rawValue, source: .hackerNews(list))
      feed.isEnabled = list.isOnByDefault
      return feed
    }
    let written: [FeedSettings] = tables.compactMap { table in
      // With a stand-in for a faulty source, the table's other faults are still found.
      let source: SourceSettings? = SourceReader(table: table).read()
      var feed: FeedSettings = defaults(name: table.name, source: source ?? .hackerNews(.new))
      Self.read(table, into: &feed)
      feed.outputs = outputs.names(in: table)
      return source == nil ? nil : feed
    }
    let listOrder: [String] = HackerNewsList.allCases.map(\.rawValue)
    feeds = (implied + written).sorted {
      listOrder.firstIndex(of: $0.name) ?? .max < listOrder.firstIndex(of: $1.name) ?? .max
    }
  }

  private static func read(_ table: Table, into feed: inout FeedSettings) {
    feed.schedule = schedule(in: table, for: feed.source) ?? feed.schedule
    feed.limit = table.integer("limit", atLeast: 1) ?? feed.limit
    feed.isEnabled = table.boolean("enabled") ?? true
    feed.notify = table.choice("notify") ?? feed.notify
    feed.again = table.boolean("again") ?? feed.again
    feed.tags = table.strings("tags") ?? []
    feed.showsImages = table.boolean("images") ?? true
  }

  private static func schedule(in table: Table, for source: SourceSettings) -> Schedule? {
    let every: Schedule? = table.parsed("every") { text throws(Failure) in
      if text.trimmed.lowercased() == "live" {
        guard case .hackerNews = source else {
          throw Failure("only the Hacker News lists can be live; give this feed an interval such as \"5m\"")
        }
        return .live(fallback: source.defaultInterval)
      }
      let interval = try Duration(parsing: text)
      guard interval >= .seconds(1) else { throw Failure("`every` must be at least 1s; try \"1m\"") }
      return .every(interval)
    }
    guard let times = table.list("at", ClockTime.init(parsing:)) else { return every }
    if table.has("every") { table.report("a feed takes `every` or `at`, not both; remove one", at: "at") }
    if table.isEmptyList("at") { table.report("`at` lists no time; add one such as \"08:00\"", at: "at") }
    return .at(Set(times).sorted())
  }
}

extension Table {
  func isEmptyList(_ key: String) -> Bool {
    if case .array(let elements) = node[key]?.value { elements.isEmpty } else { false }
  }
}
