import FoundationEssentials
import Model

/// An earlier announcement of a story, or of its link, to one output.
public struct Precedent: Equatable, Sendable {
  public let story: StoryID
  public let output: String
  public let feed: String
  public let likeness: Fingerprint
  public let time: Date
  /// The round in which the output first got it.
  public let round: Int

  public init(story: StoryID, output: String, feed: String, likeness: Fingerprint, time: Date, round: Int) {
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
  public func precedents(for story: Story) throws(StoreError) -> [Precedent] {
    try database.rows(
      "SELECT story, output, feed, likeness, at, first_round FROM told WHERE story = \(story.id) OR link = \(story.linkKey)"
    ) {
      Precedent(
        story: $0.next(), output: $0.next(), feed: $0.next(), likeness: $0.next(), time: $0.next(),
        round: $0.next())
    }
  }

  /// A baseline silences only its own feed, so what one used up in this very round does not count yet.
  public func spentMilestones(of id: StoryID, in round: Round) throws(StoreError) -> Set<Fingerprint> {
    Set(
      try database.rows(
        "SELECT milestone FROM milestones WHERE story = \(id) AND baseline_round IS NOT \(round.id)"
      ) {
        $0.next(Fingerprint.self)
      })
  }

  public func spend(_ milestone: Fingerprint, of id: StoryID, in round: Round, isBaseline: Bool)
    throws(StoreError)
  {
    try database.run(
      "INSERT OR REPLACE INTO milestones (story, milestone, at, baseline_round) VALUES (\(id), \(milestone), \(round.start), \(isBaseline ? round.id : nil))"
    )
  }

  public func markTold(_ story: Story, to output: String, feed: String, in round: Round) throws(StoreError) {
    try database.run(
      """
      INSERT INTO told (story, output, feed, link, likeness, at, first_round, last_round)
      VALUES (\(story.id), \(output), \(feed), \(story.linkKey), \(story.likeness), \(round.start),
        \(round.id), \(round.id))
      ON CONFLICT DO UPDATE SET link = excluded.link, at = excluded.at, last_round = excluded.last_round
      """)
  }
}

extension Story {
  var linkKey: Fingerprint? { link.map { Fingerprint($0.identity) } }
}
