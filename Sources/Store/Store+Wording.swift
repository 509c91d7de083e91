import FoundationEssentials
import Model

/// What an index of the inbox's words is made from.
extension Store {
  /// Each entry's title, and its text if that stands in for one.
  public func wordings(after place: Int, limit: Int) throws(StoreError) -> [(place: Int, texts: [String])] {
    try database.rows(
      """
      SELECT place, title, iif(kind = 'comment' OR title IS NULL, text, NULL) FROM inbox JOIN stories ON id = story
      WHERE place > \(place) ORDER BY place LIMIT \(limit)
      """
    ) { ($0.next(), [$0.optional(), $0.optional()].compactMap { $0 }) }
  }

  /// When the wording of an entry last changed.
  public func lastRewording() throws(StoreError) -> Date? { try fact("reworded_at") }

  /// Before `story` takes the place of what is recorded.
  func noteRewording(to story: Story, now: Date) throws(StoreError) {
    let text: String? = story.kind == .comment || story.title == nil ? story.text : nil
    let isReworded = try database.hasRows(
      """
      SELECT 1 FROM inbox JOIN stories ON id = story
      WHERE story = \(story.id) AND (title IS NOT \(story.title) OR text IS NOT coalesce(\(text), text))
      """)
    if isReworded { try setFact("reworded_at", to: now) }
  }
}
