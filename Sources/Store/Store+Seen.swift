import FoundationEssentials
import Model

/// What a poll made of an entry when its feed first listed it.
public enum Arrival: String, Sendable {
  case news
  /// It was there at the feed's first poll.
  case baseline
  /// It is old, and the feed has only now come to list it.
  case archive
  /// It is a known entry under a new id.
  case twin
  /// It turned out to be dead or deleted.
  case gone
}

/// A story that a feed has to come back to.
public struct FollowUp: Equatable, Sendable {
  public enum Purpose: Equatable, Sendable {
    /// It is new, but has not loaded yet.
    case arrival
    /// It was in a baseline, but has not loaded yet.
    case baseline
    /// It was short of these rules when last judged.
    case threshold(armed: Set<Fingerprint>)
    /// It is for a model to say whether these rules fire. A recurring entry is none of its feed's earlier ones.
    case question(armed: Set<Fingerprint>, isRecurring: Bool)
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

/// What one feed has listed. The feed's record must be saved before anything is written here, and an entry must be
/// marked as listed before anything else is noted of it.
public struct SeenIDs {
  let database: Database
  let feed: String

  /// The ids of its last poll, each with its likeness if the feed keeps one.
  public func listed() throws(StoreError) -> [StoryID: Fingerprint?] {
    let rows: [(StoryID, Fingerprint?)] = try database.rows(
      """
      SELECT key, likeness FROM seen INDEXED BY seen_listed JOIN ids ON id = story
      WHERE feed = \(feed: feed) AND left_at IS NULL
      """
    ) { ($0.next(), $0.optional()) }
    return Dictionary(rows) { first, _ in first }
  }

  public func hasEverListed(_ id: StoryID) throws(StoreError) -> Bool {
    try database.hasRows("SELECT 1 FROM seen WHERE \(entry(id))")
  }

  /// `arrival` counts only for an entry that the feed has never listed.
  public func markListed(_ id: StoryID, likeness: Fingerprint?, arrival: Arrival, now: Date)
    throws(StoreError)
  {
    try database.addID(id)
    try database.run(
      """
      INSERT INTO seen (story, feed, first_at, arrival, likeness)
      VALUES (\(story: id), \(feed: feed), \(now), \(arrival.rawValue), \(likeness))
      ON CONFLICT DO UPDATE SET left_at = NULL, likeness = excluded.likeness
      """)
  }

  public func setRank(_ rank: Int, of id: StoryID) throws(StoreError) {
    try database.run("UPDATE seen SET rank = \(rank) WHERE \(entry(id)) AND rank IS NOT \(rank)")
  }

  public func markLeft(_ id: StoryID, now: Date) throws(StoreError) {
    try database.run("UPDATE seen SET left_at = \(now) WHERE \(entry(id))")
  }

  public func markGone(_ id: StoryID) throws(StoreError) {
    try database.run(
      "UPDATE seen SET arrival = \(Arrival.gone.rawValue), follow_up = NULL WHERE \(entry(id))")
  }

  public func followUps() throws(StoreError) -> [StoryID: FollowUp] {
    let rows: [(StoryID, FollowUp)] = try database.rows(
      """
      SELECT key, follow_up, armed, follow_up_since, follow_up_due FROM seen INDEXED BY seen_follow_ups
      JOIN ids ON id = story WHERE feed = \(feed: feed) AND follow_up IS NOT NULL
      """
    ) { row in
      let (id, name, armed): (StoryID, String, Set<Fingerprint>) = (row.next(), row.next(), row.next())
      let purpose: FollowUp.Purpose =
        switch name {
        case "arrival": .arrival
        case "baseline": .baseline
        case "question", "recurring question": .question(armed: armed, isRecurring: name != "question")
        default: .threshold(armed: armed)
        }
      return (id, FollowUp(purpose, since: row.next(), due: row.next()))
    }
    return Dictionary(rows) { first, _ in first }
  }

  public func setFollowUp(_ followUp: FollowUp?, for id: StoryID) throws(StoreError) {
    let (purpose, armed): (String?, Set<Fingerprint>?) =
      switch followUp?.purpose {
      case nil: (nil, nil)
      case .arrival: ("arrival", nil)
      case .baseline: ("baseline", nil)
      case .threshold(let armed): ("threshold", armed)
      case .question(let armed, let isRecurring): (isRecurring ? "recurring question" : "question", armed)
      }
    try database.run(
      """
      UPDATE seen SET follow_up = \(purpose), armed = \(armed), follow_up_since = \(followUp?.since),
        follow_up_due = \(followUp?.due)
      WHERE \(entry(id))
      """)
  }

  /// The rules for which other feeds that list the story are watching it.
  public func armedElsewhere(_ id: StoryID) throws(StoreError) -> Set<Fingerprint> {
    try database.value(
      """
      SELECT group_concat(armed, char(10)) FROM seen
      WHERE story = \(story: id) AND feed != \(feed: feed) AND left_at IS NULL AND follow_up IS NOT NULL
      """) ?? []
  }

  func entry(_ id: StoryID) -> SQL { "story = \(story: id) AND feed = \(feed: feed)" }
}

extension Store {
  public func seenIDs(ofFeed name: String) -> SeenIDs { SeenIDs(database: database, feed: name) }
}

extension Database {
  /// Gives the id a row, if it has none.
  func addID(_ id: StoryID) throws(StoreError) { try run("INSERT OR IGNORE INTO ids (key) VALUES (\(id))") }
}
