import Model
import Settings
import Text

/// A feed as `add` would write it.
public struct FeedDraft: Sendable {
  /// What to name it after.
  public var title: String?
  /// Its keys, each with its value in TOML.
  public var keys: [(name: String, value: String)]
  public let source: any Source
  /// Whether it goes only by the look of an address, and is dropped if it does not answer.
  var isGuess: Bool = false

  /// Unless the user names another.
  public var urgency: Urgency?
  /// What the user should know of how it was taken.
  public var remark: String?

  /// `keys` are those with text as their value, besides `source`.
  init(title: String?, keys: KeyValuePairs<String, String?>, source: any Source) {
    self.title = title
    self.source = source
    let all: [(key: String, value: String?)] =
      [("source", source is WebFeedSource ? nil : source.kind.name)] + keys
    self.keys = all.compactMap { name, value in value.map { (name, $0.tomlQuoted) } }
  }

  /// Nil unless the address looks like a page of a service that is known.
  public init?(page: Link, services: Services) {
    guard let draft = SourceKind.all.lazy.compactMap({ $0.feed(page, services) }).first else { return nil }
    self = draft
  }

  /// A search for the phrase at each service that has one.
  public static func mentions(of phrase: String) -> [FeedDraft] {
    SourceKind.all.compactMap { $0.mentions(phrase) }
  }
}

extension Link {
  /// Whether its path is that of a feed, by its look.
  var namesFeed: Bool {
    [".rss", ".atom", ".xml", ".json"].contains(where: path.hasSuffix)
      || ["rss", "feeds"].contains(steps.first)
      || steps.last == "rss" && site != GitHub.site
  }
}

extension String {
  /// Between quotes, which search engines have no way to escape.
  var asExactSearch: String { "\"\(filter { $0 != "\"" && $0 != "*" })\"" }
}
