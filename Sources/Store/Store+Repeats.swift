import FoundationEssentials
import Model

/// An earlier announcement of a story, or of its link, to one output.
public struct Precedent: Equatable, Sendable {
  public let story: StoryID
  /// The one that has had it, or is to. Nil for one that went to the inbox alone.
  public let output: String?
  public let feed: String
  public let likeness: Fingerprint
  public let time: Date
  /// The round that queued it.
  public let round: Int

  public init(story: StoryID, output: String?, feed: String, likeness: Fingerprint, time: Date, round: Int) {
    self.story = story
    self.output = output
    self.feed = feed
    self.likeness = likeness
    self.time = time
    self.round = round
  }
}

/// What keeps a story from being announced twice.
extension Store {
  /// Those of the story itself, and some of its link: a few from other feeds, and a few from `feed`. If that
  /// `sharesLinks`, only its entries with the same title count, since thousands may link to one page.
  /// What one output took in another's place counts for both.
  public func precedents(for story: Story, from feed: String, sharesLinks: Bool, linksSince date: Date)
    throws(StoreError) -> [Precedent]
  {
    let sameLink: SQL = """
      SELECT id FROM deliveries WHERE link = \(story.linkKey) AND at > \(date) AND \(sql: Self.countsAsHad)
      """
    let sameTitle: SQL = sharesLinks ? "AND likeness = \(story.likeness)" : ""
    return try database.rows(
      """
      SELECT key, outputs.name, feeds.name, likeness, at, round FROM deliveries JOIN ids ON ids.id = story
      LEFT JOIN outputs ON outputs.id IN (output, via) LEFT JOIN feeds ON feeds.id = feed
      WHERE deliveries.id IN (
        SELECT id FROM deliveries WHERE story = \(story: story.id) AND \(sql: Self.countsAsHad)
        UNION ALL SELECT * FROM (\(sameLink) AND feed < \(feed: feed) LIMIT 32)
        UNION ALL SELECT * FROM (\(sameLink) AND feed > \(feed: feed) LIMIT 32)
        UNION ALL SELECT * FROM (\(sameLink) AND feed = \(feed: feed) \(sameTitle) LIMIT 32))
      """
    ) {
      Precedent(
        story: $0.next(), output: $0.optional(), feed: $0.next(), likeness: $0.next(), time: $0.next(),
        round: $0.next())
    }
  }

  /// A baseline silences only its own feed, so what one used up in this very round does not count yet.
  public func spentMilestones(of id: StoryID, in round: Round) throws(StoreError) -> Set<Fingerprint> {
    Set(
      try database.rows(
        "SELECT milestone FROM milestones WHERE story = \(story: id) AND baseline_round IS NOT \(round.id)"
      ) {
        $0.next(Fingerprint.self)
      })
  }

  public func spend(_ milestone: Fingerprint, of id: StoryID, in round: Round, isBaseline: Bool)
    throws(StoreError)
  {
    try database.run(
      """
      INSERT OR REPLACE INTO milestones (story, milestone, baseline_round)
      VALUES (\(story: id), \(milestone), \(isBaseline ? round.id : nil))
      """)
  }
}
