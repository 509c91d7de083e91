import FoundationEssentials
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

  /// When the wording of an entry last changed.
  public func lastRewording() throws(StoreError) -> Date? { try fact("reworded_at") }

  /// Before `story` takes the place of what is recorded.
  func noteRewording(to story: Story, now: Date) throws(StoreError) {
    let text: String? = story.kind == .comment || story.title == nil ? story.text : nil
    let isReworded = try database.hasRows(
      """
      SELECT 1 FROM inbox JOIN stories ON id = story
      WHERE story = \(story.id) AND (title IS NOT \(story.title) OR text IS NOT coalesce(\(text), text)
        OR \(sql: Self.homeColumn) IS NOT \(story.publisher ?? story.url))
      """)
    if isReworded { try setFact("reworded_at", to: now) }
  }
}
