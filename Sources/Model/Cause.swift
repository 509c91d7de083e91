/// One reason for announcing a story. A rule, a keyword and a briefing may share a name, so each has its kind.
public struct Cause: Hashable, Sendable {
  public enum Kind: String, Sendable {
    /// A `[[rule]]` table.
    case rule
    /// The `keywords` or the `topics` list as a whole.
    case list
    case keyword, topic, briefing, feed
  }

  public static let keywordList: Cause = Cause(.list, "keywords")
  public static let topicList: Cause = Cause(.list, "topics")

  public let kind: Kind
  public let name: String

  public init(_ kind: Kind, _ name: String) {
    self.kind = kind
    self.name = name
  }

  /// A keyword may be respelt, and a domain among them is recorded as its site.
  public var normalised: Cause {
    kind == .keyword ? Cause(.keyword, String(name.lowercased().trimmingPrefix("www."))) : self
  }

  /// Whether it is something that fires, and so stands in the JSON's `rules`.
  public var isRule: Bool { kind == .rule || kind == .list || kind == .briefing }
}
