import Text

/// A kind of table, and the keys that it may hold.
public struct Section: Sendable {
  public let title: String
  public let keys: [String]

  static let top: Section = Section(
    title: "the top level",
    keys: ["keywords", "mute", "to", "feeds", "rule", "desktop", "outputs", "services", "state"])
  static let rule: Section = Section(
    title: "[[rule]]", keys: ["name", "when", "action", "urgency", "again", "to", "sound"])
  static let desktop: Section = Section(
    title: "[desktop]", keys: ["enabled", "sound", "sound_command", "browser", "timeout"] + attentionKeys)
  static let services: Section = Section(
    title: "[services]", keys: ["hn", "hn_search", "newsapi", "newsapi_key", "newsapi_requests_per_day"])
  static let state: Section = Section(title: "[state]", keys: ["history"])
  static let fields: Section = Section(
    title: "`fields`", keys: ["id", "title", "url", "text", "by", "time", "score", "image"])

  /// By `source`.
  static let feeds: [String: Section] = [
    "hn": feed("a Hacker News list", []),
    "web": feed("a web feed", ["url", "headers"]),
    "hn-search": feed("an hn-search feed", ["query", "in"]),
    "hn-replies": feed("an hn-replies feed", ["user"]),
    "hn-thread": feed("an hn-thread feed", ["id", "user", "title"]),
    "newsapi": feed("a newsapi feed", ["country", "category", "sources", "query", "language", "domains"]),
    "json": feed("a json feed", ["url", "headers", "items", "fields"]),
  ]

  /// By `type`.
  static let outputs: [String: Section] = [
    "ntfy": output("an ntfy output", ["url", "token"]),
    "webhook": output("a webhook output", ["url", "headers"]),
    "command": output("a command output", ["run"]),
  ]

  public static let all: [Section] =
    [top, desktop, services, state, rule]
    + [feeds, outputs].flatMap { $0.sorted { $0.key < $1.key }.map(\.value) }

  private static let attentionKeys: [String] = ["burst", "per_hour", "digest_every", "quiet"]

  /// For a table whose `source` or `type` is missing or wrong: any key that one of its kinds takes.
  static func union(of kinds: [String: Section], title: String) -> Section {
    Section(title: title, keys: Set(kinds.values.flatMap(\.keys)).sorted())
  }

  /// What to say of a key that does not belong here.
  func advice(forStray key: String) -> String {
    if let near = key.nearest(among: keys) {
      if !Self.top.keys.contains(key) { return "unknown key `\(key)` in \(title); did you mean `\(near)`?" }
    }
    if title != Self.top.title, let meant = key.nearest(among: ["keywords", "mute", "to"]),
      meant == key || key.count > 4
    {
      return
        "`\(meant)` is a top-level key, but below a table's header it belongs to that table; move it above the first [table]"
    }
    if let home = Self.all.first(where: { $0.keys.contains(key) }) {
      return "unknown key `\(key)` in \(title); it belongs in \(home.title), so move or remove it"
    }
    return "unknown key `\(key)` in \(title); use \(keys.listed("or"))"
  }

  private static func feed(_ title: String, _ own: [String]) -> Section {
    Section(
      title: title,
      keys: own + ["source", "every", "at", "limit", "enabled", "notify", "to", "again", "tags", "images"])
  }

  private static func output(_ title: String, _ own: [String]) -> Section {
    Section(title: title, keys: own + ["type", "enabled"] + attentionKeys)
  }
}
