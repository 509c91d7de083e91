import Model
import Rules

/// The full-text index of the inbox.
extension Store {
  /// With more candidates than this, a search fills its page sooner by reading the inbox from the top.
  private static var mostCandidates: Int { 5_000 }

  /// The places of the entries that may match, and of the firsts of their groups. Nil if the index cannot narrow it.
  func places(thatMayMatch book: RuleBook) throws(StoreError) -> [Int]? {
    guard let requirement = SearchWords.requirement(of: book) else { return nil }
    return try places(with: requirement)
  }

  func places(with requirement: SearchWords.Requirement) throws(StoreError) -> [Int]? {
    // Counting first spares the rows of a word that is too common.
    let match: SQL = "search MATCH \(Self.fullTextQuery(requirement))"
    let isCommon: Bool = try database.hasRows(
      "SELECT 1 FROM search WHERE \(match) LIMIT 1 OFFSET \(Self.mostCandidates)")
    guard !isCommon else { return nil }
    let found: [[Int?]] = try database.rows(
      """
      SELECT entry.place, head.place FROM search JOIN inbox AS entry ON entry.story = search.rowid
      LEFT JOIN inbox AS head ON head.story = entry.first
      WHERE \(match)
      """
    ) { [$0.optional(), $0.optional()] }
    return found.joined().compactMap { $0 }
  }

  func updateSearchWords(of story: Story) throws(StoreError) {
    guard let old: String = try database.value("SELECT words FROM inbox WHERE story = \(story: story.id)")
    else {
      return
    }
    let words: String = SearchWords.tokens(of: story)
    if words != old { try database.run("UPDATE inbox SET words = \(words) WHERE story = \(story: story.id)") }
  }

  /// A token has no quotation mark, so it stays a token.
  private static func fullTextQuery(_ requirement: SearchWords.Requirement) -> String {
    func group(_ parts: [SearchWords.Requirement], _ conjunction: String) -> String {
      let joined: String = parts.map(fullTextQuery).joined(separator: conjunction)
      return parts.count == 1 ? joined : "(\(joined))"
    }
    return switch requirement {
    case .all(let parts): group(parts, " AND ")
    case .any(let parts): group(parts, " OR ")
    case .token(let token): "\"\(token)\""
    case .prefix(let start): "\"\(start)\"*"
    }
  }
}

extension Database {
  /// Makes all that follows from the inbox, and then the triggers that keep it so. The file must have no triggers.
  func rebuildDerived() throws(StoreError) {
    try scan(
      """
      SELECT \(sql: Store.storyColumns), stories.id,
        (SELECT group_concat(causes, char(10)) FROM announcements WHERE story = stories.id)
      FROM stories \(sql: Store.storyJoins)
      WHERE stories.id IN (SELECT story FROM inbox)
      """
    ) { row throws(StoreError) in
      let words: String = SearchWords.tokens(of: row.recordedStory().story)
      let id: Int = row.next()
      let facets: SQL = Store.facets(feed: "feed", causes: row.next(Causes.self).list)
      // Facets that are there may be all that is left of a story's lost announcements.
      try run(
        "UPDATE inbox SET words = \(words), facets = iif(facets = '[]', \(facets), facets) WHERE story = \(id)"
      )
      return true
    }
    try execute(
      script: """
        INSERT INTO search (search) VALUES ('rebuild');
        INSERT OR REPLACE INTO facts SELECT 'unread', count(*) FROM inbox WHERE \(Shelf.unread.condition);
        DELETE FROM facts WHERE name GLOB 'unread ¶*';
        INSERT INTO facts SELECT 'unread ' || value, count(*) FROM inbox, json_each(facets)
          WHERE \(Shelf.unread.condition) GROUP BY value;
        INSERT OR IGNORE INTO facts SELECT 'has_marked', 1 FROM inbox
          WHERE is_saved OR is_read AND opened_at IS NOT NULL LIMIT 1;
        \(Schema.triggers)
        """)
  }
}
