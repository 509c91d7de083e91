import FoundationEssentials
import Model

/// All that the priority of a story in the inbox is made from.
public struct Standing: Sendable {
  public let record: RecordedStory
  public let feed: String
  /// Of all its announcements.
  public let match: MatchInfo
  /// Its feed's, when it came.
  public let habits: FeedHabits
  /// Those that have told the same news, its own among them; empty if there is no other.
  public let sources: [String]
  /// The points that taste gave it when it was last ranked.
  public let taste: Int
}

/// A story that waits for an output, and whose numbers may have moved.
public struct WaitingStory: Sendable {
  public let id: StoryID
  public let queuedAt: Date
  public let fetchedAt: Date
}

/// What priorities are made from, and the priorities themselves.
extension Store {
  /// So many tell well enough what is usual.
  private static var mostRivals: Int { 2_000 }

  public func habits(ofFeed name: String) throws(StoreError) -> FeedHabits {
    try database.rows("SELECT posted_at, usual_score FROM feeds WHERE id = \(feed: name)") {
      FeedHabits(gap: $0.optional(PostingLog.self)?.usualGap, score: $0.optional())
    }.first ?? FeedHabits()
  }

  /// Its place on a ranked list that has it now.
  public func presentRank(of id: StoryID) throws(StoreError) -> Int? {
    try database.value("SELECT min(rank) FROM seen WHERE story = \(story: id) AND left_at IS NULL")
  }

  /// If it was fetched since `date`, the story is then taken to end with the points that it had.
  public func dropForecast(of id: StoryID, ifFetchedSince date: Date) throws(StoreError) {
    try database.run("UPDATE stories SET forecast = NULL WHERE id = \(story: id) AND last_at >= \(date)")
  }

  /// Nil if the story is not in the inbox.
  public func standing(of id: StoryID) throws(StoreError) -> Standing? {
    try database.rows(
      """
      SELECT \(sql: Self.storyColumns), feeds.name,
        (SELECT group_concat(causes, char(10)) FROM announcements WHERE story = inbox.story),
        urgency, usual_gap, inbox.usual_score, sources, taste
      FROM inbox JOIN stories ON stories.id = inbox.story \(sql: Self.storyJoins) LEFT JOIN feeds ON feeds.id = inbox.feed
      WHERE story = \(story: id)
      """
    ) { row in
      let record: RecordedStory = row.recordedStory()
      return Standing(
        record: record, feed: row.optional() ?? record.feed,
        match: MatchInfo(causes: row.next(Causes.self).list, urgency: row.next()),
        habits: FeedHabits(gap: row.optional(), score: row.optional()), sources: row.next(), taste: row.next()
      )
    }.first
  }

  /// A later announcement changes them only by being urgent.
  public func save(_ habits: FeedHabits, urgency: Urgency, of id: StoryID) throws(StoreError) {
    try database.run(
      """
      UPDATE inbox SET usual_gap = \(habits.gap), usual_score = \(habits.score), urgency = \(urgency)
      WHERE story = \(story: id) AND (urgency IS NULL OR \(urgency > .normal) AND urgency != 'critical')
      """)
  }

  public func setSources(_ sources: [String], of id: StoryID) throws(StoreError) {
    try database.run("UPDATE inbox SET sources = \(sources) WHERE story = \(story: id)")
  }

  /// The first of a group stands for all of it, and so has the priority of its best story.
  public func setPriority(_ priority: Int, taste: Int, of id: StoryID) throws(StoreError) {
    try database.run(
      """
      UPDATE inbox SET taste = \(taste), priority = max(\(priority),
        (SELECT coalesce(max(priority), 0) FROM inbox AS follower WHERE follower.first = inbox.story))
      WHERE story = \(story: id)
      """)
    try database.run(
      """
      UPDATE inbox SET priority = \(priority)
      WHERE story = (SELECT first FROM inbox WHERE story = \(story: id)) AND priority < \(priority)
      """)
  }

  /// Those that a migration or a salvage has left with no priority.
  public func unrankedStories() throws(StoreError) -> [StoryID] {
    try database.rows("SELECT key FROM inbox JOIN ids ON id = story WHERE priority IS NULL") { $0.next() }
  }

  /// If the `less` rules are not those that the inbox was ranked under, takes the priorities of its `latest` stories away.
  public func unrank(latest: Int, unlessUnder lessRules: Fingerprint?) throws(StoreError) {
    guard try fact("less_rules") != lessRules else { return }
    try transaction { () throws(StoreError) in
      try setFact("less_rules", to: lessRules)
      try database.run(
        "UPDATE inbox SET priority = NULL WHERE place IN (SELECT place FROM inbox ORDER BY place DESC LIMIT \(latest))"
      )
    }
  }

  /// The latest stories that have competed for the output's budget since `date`.
  public func rivals(at output: String, since date: Date) throws(StoreError) -> [Rival] {
    try database.rows(
      """
      SELECT d.at, priority FROM deliveries AS d INDEXED BY deliveries_recent JOIN inbox USING (story)
      WHERE output = \(output: output) AND d.at > \(date) AND briefing IS NULL AND d.first IS NULL
        AND coalesce(d.urgency, 'normal') IN ('low', 'normal')
      ORDER BY d.at DESC LIMIT \(Self.mostRivals)
      """
    ) { Rival(time: $0.next(), priority: $0.optional() ?? Announcement.ordinaryPriority) }
  }

  /// The stories that the feed lists and that are queued for the output.
  public func waitingStories(in feed: String, for output: String, matchedOnly: Bool) throws(StoreError)
    -> [WaitingStory]
  {
    try database.rows(
      """
      SELECT key, at, last_at FROM deliveries INDEXED BY deliveries_waiting
      CROSS JOIN seen ON seen.story = deliveries.story AND seen.feed = \(feed: feed) AND left_at IS NULL
      CROSS JOIN stories ON stories.id = deliveries.story JOIN ids ON ids.id = stories.id
      WHERE \(sql: Self.isWaiting) AND state = 'queued' AND first IS NULL AND (causes != '' OR NOT \(matchedOnly))
        AND output = \(output: output)
      """
    ) { WaitingStory(id: $0.next(), queuedAt: $0.next(), fetchedAt: $0.next()) }
  }
}
