import Model
import Text

/// A part of the inbox that the store keeps a count of.
public enum Facet: Equatable, Sendable {
  /// The stories that one of these feeds brought first.
  case feeds([String])
  /// Those that were announced for this rule, keyword, topic or briefing.
  case cause(Cause)
}

/// A feed that has unread stories.
public struct FeedTally: Sendable {
  public let name: String
  public let title: String?
  public let unread: Int
}

/// Each facet is a token: ¶ and a feed's row, or ¶c and the hash of a cause.
extension Store {
  public func unreadByFeed() throws(StoreError) -> [FeedTally] {
    try database.rows(
      "SELECT feeds.name, own_title, value FROM feeds CROSS JOIN facts ON facts.name = 'unread ¶' || id WHERE value > 0"
    ) { FeedTally(name: $0.next(), title: $0.optional(), unread: $0.next()) }
  }

  /// Those of the causes that have any.
  public func unread(for causes: [Cause]) throws(StoreError) -> [(cause: Cause, unread: Int)] {
    let rows: [(String, Int)] = try database.rows(
      "SELECT substr(name, 8), value FROM facts WHERE name GLOB 'unread ¶c*' AND value > 0"
    ) { ($0.next(), $0.next()) }
    let counts: [String: Int] = Dictionary(rows) { first, _ in first }
    return causes.compactMap { cause in counts[cause.token].map { (cause, $0) } }
  }

  /// What the feeds call themselves, by their names.
  public func titles(ofFeeds names: [String]) throws(StoreError) -> [String: String] {
    let rows: [(String, String)] = try database.rows(
      "SELECT name, own_title FROM feeds WHERE name IN (\(each: names)) AND own_title IS NOT NULL ORDER BY retired"
    ) { ($0.next(), $0.next()) }
    return Dictionary(rows) { first, _ in first }
  }

  func tokens(of facet: Facet) throws(StoreError) -> [String] {
    switch facet {
    case .feeds(let names):
      try database.rows("SELECT '¶' || id FROM feeds WHERE name IN (\(each: names))") { $0.next() }
    case .cause(let cause):
      [cause.token]
    }
  }

  /// Gives a story in the inbox the facets of more causes.
  func addFacets(for causes: [Cause], to id: StoryID) throws(StoreError) {
    for token in causes.tokens {
      try database.run(
        """
        UPDATE inbox SET facets = json_insert(facets, '$[#]', \(token))
        WHERE story = \(story: id) AND \(token) NOT IN (SELECT value FROM json_each(facets))
        """)
    }
  }

  /// The value of the column, for the feed with this row.
  static func facets(feed: SQL, causes: [Cause]) -> SQL {
    "json_insert(\(JSON.encode(causes.tokens)), '$[#]', '¶' || coalesce(\(feed), 0))"
  }
}

extension Cause {
  fileprivate var token: String { "¶c\(Fingerprint(kind.rawValue, normalised.name))" }
}

extension [Cause] {
  fileprivate var tokens: [String] { filter { $0.kind != .list && $0.kind != .feed }.map(\.token).uniqued }
}
