import FoundationEssentials
import Model

/// A story that a feed has to come back to.
public struct FollowUp: Equatable, Sendable {
  public enum Purpose: Equatable, Sendable {
    /// It is new, but has not loaded yet.
    case arrival
    /// It was in a baseline, but has not loaded yet.
    case baseline
    /// It was short of these rules when last judged.
    case threshold(armed: Set<Fingerprint>)
  }

  public var purpose: Purpose
  public var since: Date
  public var due: Date

  public init(_ purpose: Purpose, since: Date, due: Date) {
    self.purpose = purpose
    self.since = since
    self.due = due
  }
}

/// What one feed has listed. The feed's record must be saved before anything is written here.
public struct SeenIDs {
  let database: Database
  let feed: String

  /// The ids of its last poll, each with its likeness if the feed keeps one.
  public func listed() throws(StoreError) -> [StoryID: Fingerprint?] {
    let rows: [(StoryID, Fingerprint?)] = try database.rows(
      """
      SELECT story, likeness FROM seen INDEXED BY seen_listed
      WHERE feed = (SELECT id FROM feeds WHERE name = \(feed)) AND left_at IS NULL
      """
    ) { ($0.next(), $0.optional()) }
    return Dictionary(rows) { first, _ in first }
  }

  public func hasEverListed(_ id: StoryID) throws(StoreError) -> Bool {
    try database.hasRows(
      "SELECT 1 FROM seen WHERE story = \(id) AND feed = (SELECT id FROM feeds WHERE name = \(feed))")
  }

  /// Whether an entry with this likeness left the feed after `date`.
  public func hasDropped(_ likeness: Fingerprint, after date: Date) throws(StoreError) -> Bool {
    try database.hasRows(
      """
      SELECT 1 FROM seen WHERE feed = (SELECT id FROM feeds WHERE name = \(feed))
        AND likeness = \(likeness) AND left_at > \(date) LIMIT 1
      """
    )
  }

  public func markListed(_ id: StoryID, likeness: Fingerprint?, isBaseline: Bool, now: Date)
    throws(StoreError)
  {
    try database.run(
      """
      INSERT INTO seen (story, feed, first_at, in_baseline, likeness)
      VALUES (\(id), (SELECT id FROM feeds WHERE name = \(feed)), \(now), \(isBaseline), \(likeness))
      ON CONFLICT DO UPDATE SET left_at = NULL, likeness = excluded.likeness
      """)
  }

  public func markLeft(_ id: StoryID, hasMarks: Bool, now: Date) throws(StoreError) {
    if hasMarks {
      try database.run(
        "UPDATE entry_marks SET left_at = \(now) WHERE feed = (SELECT id FROM feeds WHERE name = \(feed)) AND story = \(id)"
      )
    }
    try database.run(
      "UPDATE seen SET left_at = \(now) WHERE story = \(id) AND feed = (SELECT id FROM feeds WHERE name = \(feed))"
    )
  }

  public func followUps() throws(StoreError) -> [StoryID: FollowUp] {
    let rows: [(StoryID, FollowUp)] = try database.rows(
      "SELECT story, purpose, armed, since, due FROM follow_ups WHERE feed = (SELECT id FROM feeds WHERE name = \(feed))"
    ) { row in
      let (id, name, armed): (StoryID, String, Set<Fingerprint>) = (row.next(), row.next(), row.next())
      let purpose: FollowUp.Purpose =
        name == "arrival" ? .arrival : name == "baseline" ? .baseline : .threshold(armed: armed)
      return (id, FollowUp(purpose, since: row.next(), due: row.next()))
    }
    return Dictionary(rows) { first, _ in first }
  }

  public func setFollowUp(_ followUp: FollowUp?, for id: StoryID) throws(StoreError) {
    guard let followUp else {
      return try database.run(
        "DELETE FROM follow_ups WHERE feed = (SELECT id FROM feeds WHERE name = \(feed)) AND story = \(id)")
    }
    let (purpose, armed): (String, Set<Fingerprint>) =
      switch followUp.purpose {
      case .arrival: ("arrival", [])
      case .baseline: ("baseline", [])
      case .threshold(let armed): ("threshold", armed)
      }
    try database.run(
      """
      INSERT OR REPLACE INTO follow_ups (feed, story, purpose, armed, since, due)
      VALUES ((SELECT id FROM feeds WHERE name = \(feed)), \(id), \(purpose), \(armed), \(followUp.since), \(followUp.due))
      """)
  }

  /// The rules for which other feeds that list the story are watching it.
  public func armedElsewhere(_ id: StoryID) throws(StoreError) -> Set<Fingerprint> {
    try database.rows(
      """
      SELECT armed FROM seen JOIN follow_ups USING (feed, story)
      WHERE story = \(id) AND left_at IS NULL AND feed != (SELECT id FROM feeds WHERE name = \(feed))
      """
    ) { $0.next(Set<Fingerprint>.self) }.reduce([]) { $0.union($1) }
  }
}

extension Store {
  public func seenIDs(ofFeed name: String) -> SeenIDs { SeenIDs(database: database, feed: name) }
}
