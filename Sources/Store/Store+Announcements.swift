import FoundationEssentials
import Model
import Text

public struct PastAnnouncement: Equatable, Sendable {
  /// With the time, feed and match of this one announcement.
  public let entry: InboxEntry
  /// How it stands at each output: "delivered", "waiting", "parked", or a `DropReason`.
  public let outputs: [String: String]

  public var isDeliveredEverywhere: Bool { outputs.values.allSatisfy { $0 == "delivered" } }
}

/// What brought one story, over all its announcements.
public struct Reception: Sendable {
  /// Its feeds too.
  public let causes: [Cause]
  public let time: Date
  /// Nil where that is not known.
  public let isOpened: Bool?
}

/// The record of each match, whether or not an output took it.
extension Store {
  /// Records that the story matched, and puts it in the inbox. A second call in the same round adds to the same
  /// announcement.
  public func recordMatch(_ match: MatchInfo, of story: Story, from feed: String, in round: Round)
    throws(StoreError)
  {
    try addFeed(feed)
    try database.run(
      """
      INSERT INTO announcements (story, round, feed, at, is_update, causes)
      VALUES (\(story: story.id), \(round.id), \(feed: feed), \(round.start), \(match.isUpdate), \(Causes(match.causes)))
      ON CONFLICT DO UPDATE SET is_update = is_update OR excluded.is_update, causes = causes || char(10) || excluded.causes
      """)
    try putInInbox(story, from: feed, isUpdate: match.isUpdate, at: round.start)
  }

  /// Visits announcements, newest first, for as long as `visit` returns true. With a `revision`, what is parked is as
  /// it will be once a daemon starts on that config.
  public func scanAnnouncements(asUnder revision: Fingerprint? = nil, _ visit: (PastAnnouncement) -> Bool)
    throws(StoreError)
  {
    try database.scan(
      """
      SELECT \(sql: Self.storyColumns), feeds.name, a.causes, a.is_update, a.at, \(sql: Self.markColumns),
        (SELECT group_concat(CASE
            WHEN state = 'dropped' THEN reason
            WHEN state = 'queued' OR parked_under != \(revision) THEN 'waiting'
            ELSE state END || ' ' || outputs.name, char(10))
          FROM deliveries JOIN outputs ON outputs.id = output WHERE story = a.story AND round = a.round)
      FROM announcements AS a JOIN stories ON stories.id = a.story \(sql: Self.storyJoins)
      LEFT JOIN feeds ON feeds.id = a.feed LEFT JOIN inbox ON inbox.story = a.story
      ORDER BY a.id DESC
      """
    ) { row throws(StoreError) in
      let entry: InboxEntry = try entry(in: &row)
      let states: [(String, String)] = row.next([String].self).compactMap { $0.cut(at: " ") }.map { ($1, $0) }
      return visit(PastAnnouncement(entry: entry, outputs: Dictionary(states) { first, _ in first }))
    }
  }

  /// Visits each story that was announced since `date`, once.
  public func scanReceptions(since date: Date, _ visit: (Reception) -> Void) throws(StoreError) {
    try database.scan(
      """
      SELECT group_concat(causes || char(10) || 'feed ' || coalesce(name, ''), char(10)), min(a.at), opened_at > 0
      FROM announcements AS a LEFT JOIN feeds ON feeds.id = a.feed LEFT JOIN inbox USING (story)
      WHERE a.at >= \(date) GROUP BY a.story
      """
    ) { row in
      visit(Reception(causes: row.next(Causes.self).list, time: row.next(), isOpened: row.optional()))
      return true
    }
  }

  /// The causes of all the story's announcements, with their feeds.
  public func causes(of id: StoryID) throws(StoreError) -> [Cause] {
    let causes: Causes? = try database.value(
      """
      SELECT group_concat(causes || char(10) || 'feed ' || name, char(10))
      FROM announcements JOIN feeds ON feeds.id = feed WHERE story = \(story: id)
      """)
    return causes?.list ?? []
  }
}
