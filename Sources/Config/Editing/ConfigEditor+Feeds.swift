import Feeds
import Model
import Settings
import Text

extension ConfigEditor {
  /// Appends a table for each feed.
  public mutating func add(_ feeds: [NewFeed]) throws(Failure) { try append(tables: feeds.map(\.lines)) }

  /// Adds the feed unless the config has it, and returns its name.
  public mutating func add(
    _ draft: FeedDraft, named chosen: String? = nil, notify: FeedSettings.Notify?, urgency: Urgency? = nil,
    tags: [String] = [], isPublicOnly: Bool = false
  )
    throws(Failure)
    -> (name: String, isNew: Bool)
  {
    if let known = configuration.feedNames[draft.source.identity] { return (known, false) }
    var namer = FeedNamer(for: configuration)
    let name: String = chosen ?? namer.name(title: draft.title, url: draft.source.endpoint?.url.text ?? "")
    guard configuration.feed(named: name) == nil else {
      throw Failure("there is a feed called `\(name)` already; choose another --name")
    }
    var feed = NewFeed(
      name: name, keys: draft.keys + (isPublicOnly ? [("public_only", "true")] : []), notify: notify,
      tags: tags)
    feed.urgency = urgency ?? draft.urgency
    try add([feed])
    return (name, true)
  }

  public mutating func removeFeeds(named names: [String]) throws(Failure) {
    let tables: [String: TOML] = (root["feeds"]?.children ?? []).reduce(into: [:]) { $0[$1.key] = $1 }
    let doomed: [(name: String, table: TOML)] = try names.map { name throws(Failure) in
      guard !configuration.isOnWithoutTable(name) else {
        throw Failure("`\(name)` is built in; to turn it off, put enabled = false under [feeds.\(name)]")
      }
      guard let table = tables[name] else { throw noSuchFeed(name) }
      return (name, table)
    }
    try remove(doomed, from: root["feeds"])
  }

  public mutating func setEnabled(_ isEnabled: Bool, feed name: String) throws(Failure) {
    guard configuration.feed(named: name) != nil else { throw noSuchFeed(name) }
    try set("enabled", to: String(isEnabled), at: ["feeds", name])
  }

  /// For feeds that have a table.
  public mutating func setNotify(_ notify: FeedSettings.Notify, feeds names: [String]) throws(Failure) {
    let wanted = Set(names)
    let tables: [TOML] = (root["feeds"]?.children ?? []).filter { wanted.contains($0.key) }
    try set("notify", to: notify.rawValue.tomlQuoted, in: tables)
  }

  public mutating func setNotify(_ notify: FeedSettings.Notify, feed name: String) throws(Failure) {
    guard configuration.feed(named: name) != nil else { throw noSuchFeed(name) }
    try set("notify", to: notify.rawValue.tomlQuoted, at: ["feeds", name])
  }

  public mutating func setUrgency(_ urgency: Urgency, feed name: String) throws(Failure) {
    try set("urgency", to: urgency.rawValue.tomlQuoted, at: ["feeds", name])
  }

  public mutating func setTags(_ tags: [String], feed name: String) throws(Failure) {
    try set("tags", to: tags.tomlList, at: ["feeds", name])
  }

  private func noSuchFeed(_ name: String) -> Failure {
    Failure(
      "there is no feed `\(name)` in the config; \(name.suggestion(among: configuration.feeds.map(\.name)))")
  }
}

extension Configuration {
  /// By the `identity` of their sources.
  public var feedNames: [String: String] { allFeeds.reduce(into: [:]) { $0[$1.source.identity] = $1.name } }

  /// Whether the feed would go on being polled if its table were removed.
  public func isOnWithoutTable(_ name: String) -> Bool {
    SourceKind.all.flatMap(\.builtIn).contains {
      $0.name == name && $0.isEnabled && $0.source.identity == feed(named: name)?.source.identity
    }
  }
}
