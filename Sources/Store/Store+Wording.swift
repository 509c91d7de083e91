import Model

/// What an index of the inbox's words and sites is made from.
extension Store {
  public struct Wording {
    public let place: Int
    /// Its title, and its text if that stands in for one.
    public let texts: [String]
    public let home: Link?
  }

  private static var homeColumn: StaticString {
    "coalesce((SELECT address FROM publishers WHERE publishers.story = id), url)"
  }

  public func wordings(after place: Int, limit: Int) throws(StoreError) -> [Wording] {
    try database.rows(
      """
      SELECT place, title, iif(kind = 'comment' OR title IS NULL, text, NULL), \(sql: Self.homeColumn)
      FROM inbox JOIN stories ON id = story WHERE place > \(place) ORDER BY place LIMIT \(limit)
      """
    ) { row in
      Wording(
        place: row.next(), texts: [row.optional(), row.optional()].compactMap { $0 },
        home: row.optional(String.self).flatMap { Link($0) })
    }
  }

  /// How often the wording of an entry has changed.
  public func rewordings() throws(StoreError) -> Int { try fact("rewordings") ?? 0 }

  /// Before `story` takes the place of what is recorded.
  func noteRewording(to story: Story) throws(StoreError) {
    let text: String? = story.kind == .comment || story.title == nil ? story.text : nil
    let isReworded = try database.hasRows(
      """
      SELECT 1 FROM inbox JOIN stories ON id = story
      WHERE story = \(story.id) AND (title IS NOT \(story.title) OR text IS NOT coalesce(\(text), text)
        OR \(sql: Self.homeColumn) IS NOT \(story.publisher ?? story.url))
      """)
    if isReworded { try setFact("rewordings", to: rewordings() &+ 1) }
  }
}
