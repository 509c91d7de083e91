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
    try putInInbox(story, from: feed, for: match, at: round.start)
  }

  /// Visits announcements, newest first, for as long as `visit` returns true. With a `revision`, what is parked is as
  /// it will be once a daemon starts on that config.
  public func scanAnnouncements(asUnder revision: Fingerprint? = nil, _ visit: (PastAnnouncement) -> Bool)
    throws(StoreError)
  {
    try database.scan(
      """
      SELECT \(sql: Self.storyColumns), feeds.name, a.causes, a.is_update, a.at, \(sql: Self.markColumns),
        (\(Self.fates(asUnder: revision)) WHERE story = a.story AND round = a.round)
      FROM announcements AS a JOIN stories ON stories.id = a.story \(sql: Self.storyJoins)
      LEFT JOIN feeds ON feeds.id = a.feed LEFT JOIN inbox ON inbox.story = a.story
      ORDER BY a.id DESC
      """
    ) { row throws(StoreError) in
      let entry: InboxEntry = try entry(in: &row)
      return visit(PastAnnouncement(entry: entry, outputs: Self.fates(in: row.next())))
    }
  }

  /// As `PastAnnouncement.outputs`, over all the story's announcements. An output that has had it once has had it.
  public func fates(of id: StoryID) throws(StoreError) -> [String: String] {
    Self.fates(in: try database.value("\(Self.fates(asUnder: nil)) WHERE story = \(story: id)") ?? [])
  }

  private static func fates(asUnder revision: Fingerprint?) -> SQL {
    """
    SELECT group_concat(CASE
        WHEN state = 'dropped' THEN reason
        WHEN state = 'queued' OR parked_under != \(revision) THEN 'waiting'
        ELSE state END || ' ' || iif(is_diverted AND state = 'delivered', 'standard output', outputs.name), char(10))
    FROM deliveries JOIN outputs ON outputs.id = coalesce(via, output)
    """
  }

  private static func fates(in lines: [String]) -> [String: String] {
    Dictionary(lines.compactMap { $0.cut(at: " ") }.map { ($1, $0) }) { $0 == "delivered" ? $0 : $1 }
  }

  /// Visits each story that was announced since `date`, once: of all feeds or of one, in its `latest` announcements.
  public func scanReceptions(
    since date: Date, feed: String? = nil, latest: Int? = nil, _ visit: (Reception) -> Void
  )
    throws(StoreError)
  {
    let whose: SQL = feed.map { "feed = \(feed: $0)" } ?? "1"
    try database.scan(
      """
      SELECT group_concat(causes || char(10) || 'feed ' || coalesce(name, ''), char(10)), min(a.at), opened_at > 0
      FROM (SELECT story, feed, at, causes FROM announcements WHERE \(whose) ORDER BY id DESC LIMIT \(latest ?? -1)) AS a
      LEFT JOIN feeds ON feeds.id = a.feed LEFT JOIN inbox USING (story)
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
