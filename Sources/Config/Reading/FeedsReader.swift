import Feeds
import Model
import Runtime
import Settings
import Text

/// Reads `[feeds.NAME]`, and adds the feeds that need no table.
struct FeedsReader {
  let feeds: [FeedSettings]

  init(_ root: Table, outputs: OutputsReader, isSelective: Bool, secrets: Secrets) {
    func withDefaults(_ feed: FeedSettings) -> FeedSettings {
      var feed = feed
      feed.allowsModel = true
      if feed.source.traits.interest == .firehose, isSelective { feed.notify = .matches }
      return feed
    }
    let sections: [String: Section] = SourceKind.all.reduce(into: [:]) {
      $0[$1.name] = $1.section.including([.feed])
    }
    let written: [FeedSettings] = root.namedTables("feeds").map { table in
      let source: any Source = Self.source(in: table, sections: sections)
      var feed: FeedSettings = withDefaults(FeedSettings(name: table.name, source: source))
      Self.read(table, into: &feed)
      feed.outputs = outputs.names(in: table)
      let own: Link? = source.endpoint.flatMap { Link($0.url.substituting { secrets[$0] ?? "" }) }
      feed.domains = own?.domains ?? [source.traits.ownSite].compactMap { $0 }
      return feed
    }
    let builtIn: [FeedSettings] = SourceKind.all.flatMap(\.builtIn)
    feeds =
      builtIn.map { feed in written.first { $0.name == feed.name } ?? withDefaults(feed) }
      + written.filter { feed in !builtIn.contains { $0.name == feed.name } }
  }

  private static func source(in table: Table, sections: [String: Section]) -> any Source {
    let kind: SourceKind? = kind(of: table)
    let section: Section =
      kind.flatMap { sections[$0.name] } ?? Section.feed.including(SourceKind.all.map(\.section))
    let checked: Table = table.checked(against: section)
    return kind?.read(checked) ?? UnknownSource()
  }

  private static func kind(of table: Table) -> SourceKind? {
    if table.has("source") {
      let name: String? = table.choice("source", among: SourceKind.all.map(\.name).sorted())
      return SourceKind.all.first { $0.name == name }
    }
    if let kind = SourceKind.all.first(where: { $0.claims(table) }) { return kind }
    let near: String? = table.name.nearest(among: SourceKind.all.flatMap(\.builtIn).map(\.name))
    table.report(
      "the feed `\(table.name)` has neither `url` nor `source`; add one"
        + (near.map { ", or did you mean `\($0)`?" } ?? ""))
    return nil
  }

  private static func read(_ table: Table, into feed: inout FeedSettings) {
    feed.ownSchedule = schedule(in: table, for: feed.source)
    feed.limit = table.integer("limit", atLeast: 1) ?? feed.limit
    feed.isEnabled = table.boolean("enabled") ?? true
    feed.notify = table.choice("notify") ?? feed.notify
    feed.again = table.boolean("again") ?? feed.again
    feed.urgency = table.choice("urgency") ?? feed.urgency
    feed.tags = table.strings("tags") ?? []
    feed.showsImages = table.boolean("images") ?? true
    feed.isPublicOnly = table.boolean("public_only") ?? false
    feed.allowsModel = table.boolean("model") ?? !mayBePrivate(table)
  }

  /// Whether its table has any sign that its stories are not for everyone.
  private static func mayBePrivate(_ table: Table) -> Bool {
    if table.has("headers") || table.has("token") { return true }
    return ["url", "server"].compactMap { table.node[$0]?.string?.trimmed }.contains { address in
      guard Template(address).names.isEmpty, let link = Link(Address(address).wireForm) else { return true }
      return link.query != nil || Address(address).login != nil || !IPAddress.mayBePublic(host: link.host)
    }
  }

  private static func schedule(in table: Table, for source: any Source) -> Schedule? {
    let every: Schedule? = table.parsed("every") { text throws(Failure) in
      if text.trimmed.lowercased() == "live" {
        guard source is any LiveSource || source is UnknownSource else {
          throw Failure("only the Hacker News lists can be live; give this feed an interval such as \"5m\"")
        }
        return .live(fallback: source.traits.interval)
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
