import Model
import Text

/// One `[[rule]]` table, or one of the lists at the top level.
public struct Rule: Equatable, Sendable {
  public enum Action: String, CaseIterable, Sendable {
    case notify
    /// Keeps the story in the inbox, and interrupts no one.
    case inbox
    /// Keeps a story that is announced from interrupting anyone, and sinks it in the inbox.
    case less
    case mute

    public var wantsStories: Bool { self == .notify || self == .inbox }
  }

  public var name: String
  /// The query as it was written; for a list, its name.
  public let text: String
  public let query: Query
  /// Stands for the rule in the state file. Only an edit to the query, or to an interest in it, changes it.
  public let key: Fingerprint
  /// Whether it compares score, comments, rank or forecast, which can come true later.
  public let isThreshold: Bool
  /// Whether it is a `[[rule]]`, one of the lists `keywords`, `topics` and `mute`, or a briefing's `when`.
  public var kind: Cause.Kind
  public var action: Action = .notify
  public var urgency: Urgency = .normal
  /// Whether it announces a story that an output has had.
  public var again: Bool
  public var outputs: [String]?
  public var sound: Bool?

  public var cause: Cause { Cause(kind, name) }
  public var isList: Bool { kind == .list }

  public init(when text: String, topics: TopicCatalog) throws(QueryError) {
    name = text.oneLine.collapsingSpaces
    self.text = name
    query = try Query(parsing: text, topics: topics)
    key = Fingerprint(["rule", name] + Self.definitions(of: query.topics))
    isThreshold = !query.measures.isDisjoint(with: [.score, .comments, .rank, .forecast])
    kind = .rule
    again = isThreshold
  }

  /// The `topics` list. On the lists of Hacker News, its stories need `score` points.
  public init(topics: [Topic], score: Int) {
    let floor: Query = .any([
      .not(.term(.needsPoints)),
      .term(.comparison(Comparison(measure: .score, sign: .atLeast, bound: score))),
    ])
    (name, text) = ("topics", "topics")
    query = .all([.term(.topics(anyOf: topics))] + (score > 0 ? [floor] : []))
    key = Fingerprint(
      ["list", name, String(score)] + topics.map(\.name).sorted() + Self.definitions(of: topics))
    isThreshold = score > 0
    kind = .list
    again = false
  }

  public init(list name: String, query: Query, action: Action = .notify) {
    self.name = name
    text = name
    self.query = query
    self.action = action
    key = Fingerprint("list", name)
    isThreshold = false
    kind = .list
    again = false
  }

  private static func definitions(of topics: [Topic]) -> [String] {
    topics.compactMap(\.interest?.definition.description).sorted()
  }
}
