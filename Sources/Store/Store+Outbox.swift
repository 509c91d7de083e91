import FoundationEssentials
import Model

/// One announcement waiting for one output.
public struct OutboxEntry: Equatable, Sendable {
  public let id: Int
  public let output: String
  public let story: StoryID
  public let round: Int
  public let feed: String
  public let match: MatchInfo
  public let score: Int?
  public let queuedAt: Date
  /// The name of the briefing that it is part of.
  public let briefing: String?
  /// Whether it is the same news as a story that the output has had.
  public let isGrouped: Bool
  /// What held it back, or failed, when it was last tried.
  public let waitingFor: String?
  /// Whether it has had to wait for a budget.
  public let isOverBudget: Bool
  public let attempts: Int
  /// Whether the output refused it for good.
  public let isParked: Bool
}

extension Store {
  public enum OutboxSelection {
    case all
    case output(String)
    /// What was queued for a stand-in to deliver, in place of whichever output.
    case diverted
    case story(StoryID)
  }

  /// Queues the story. A second call in the same round adds to the same entry.
  public func enqueue(
    _ story: Story, from feed: String, match: MatchInfo, for output: String, in round: Round, isDiverted: Bool
  ) throws(StoreError) {
    let queued: MatchInfo? = try database.rows(
      "SELECT urgency, sound, \(sql: Self.matchColumns) FROM outbox AS a WHERE story = \(story.id) AND round = \(round.id) AND output = \(output)"
    ) { $0.queuedMatch() }.first
    let isTold = try database.hasRows(
      "SELECT 1 FROM told WHERE story = \(story.id) AND output = \(output) AND last_round = \(round.id)")
    // A slow feed may finish after the rest of its round has been delivered.
    if isTold, queued == nil { return }
    let merged: MatchInfo = queued?.merging(match) ?? match
    try database.run(
      """
      INSERT INTO outbox (output, story, round, feed, rules, urgency, sound, for_printing, queued_at)
      VALUES (\(output), \(story.id), \(round.id), \(feed), \(merged.rules), \(merged.urgency), \(merged.sound),
        \(isDiverted), \(round.start))
      ON CONFLICT DO UPDATE SET rules = excluded.rules, urgency = excluded.urgency, sound = excluded.sound
      """)
    try markTold(story, to: output, feed: feed, in: round)
  }

  /// Oldest first. With a `revision`, entries are as they will be once a daemon starts on that config.
  public func outbox(_ selection: OutboxSelection, asUnder revision: Fingerprint? = nil) throws(StoreError)
    -> [OutboxEntry]
  {
    let condition: SQL =
      switch selection {
      case .all: "1"
      case .output(let name): "output = \(name)"
      case .diverted: "for_printing"
      case .story(let id): "story = \(id)"
      }
    return try database.rows(
      """
      SELECT a.id, output, story, round, a.feed, urgency, sound, \(sql: Self.matchColumns), score, queued_at,
        (SELECT name FROM briefed WHERE entry = a.id), EXISTS (SELECT 1 FROM grouped WHERE story = a.story AND output = a.output
          AND round = a.round),
        waiting_for, over_budget, attempts, parked_under
      FROM outbox AS a JOIN stories ON stories.id = story WHERE \(condition) ORDER BY a.id
      """
    ) { row in
      OutboxEntry(
        id: row.next(), output: row.next(), story: row.next(), round: row.next(), feed: row.next(),
        match: row.queuedMatch(),
        score: row.optional(), queuedAt: row.next(), briefing: row.optional(), isGrouped: row.next(),
        waitingFor: row.optional(),
        isOverBudget: row.next(),
        attempts: row.next(), isParked: row.optional(Fingerprint.self).map { $0 == revision ?? $0 } ?? false)
    }
  }

  public func markWaiting(_ entry: OutboxEntry, for reason: String, isOverBudget: Bool) throws(StoreError) {
    try database.run(
      "UPDATE outbox SET waiting_for = \(reason), over_budget = over_budget OR \(isOverBudget) WHERE id = \(entry.id)"
    )
  }

  /// With the config's `revision`, it parks the entry, which is then not tried again until `unpark`.
  public func markFailed(_ entry: OutboxEntry, because reason: String, parkedUnder revision: Fingerprint?)
    throws(StoreError)
  {
    try database.run(
      "UPDATE outbox SET waiting_for = \(reason), attempts = attempts + 1, parked_under = \(revision) WHERE id = \(entry.id)"
    )
  }

  public func hasParked(for output: String) throws(StoreError) -> Bool {
    try database.hasRows("SELECT 1 FROM outbox WHERE output = \(output) AND parked_under IS NOT NULL LIMIT 1")
  }

  /// Frees the parked entries, but for those of this `revision`, and returns how many they were.
  @discardableResult
  public func unpark(except revision: Fingerprint? = nil) throws(StoreError) -> Int {
    try database.run(
      """
      UPDATE outbox SET parked_under = NULL, attempts = 0, waiting_for = NULL
      WHERE parked_under IS NOT NULL AND parked_under IS NOT \(revision)
      """)
    return database.changes
  }

  public func remove(_ entry: OutboxEntry) throws(StoreError) {
    try database.run("DELETE FROM outbox WHERE id = \(entry.id)")
  }

  /// Removes an entry that is not to be sent after all, so that it does not count as had.
  public func cancel(_ entry: OutboxEntry) throws(StoreError) {
    try database.run("DELETE FROM grouped WHERE first = \(entry.story) AND output = \(entry.output)")
    try remove(entry)
    try database.run(
      "DELETE FROM told WHERE story = \(entry.story) AND output = \(entry.output) AND first_round = \(entry.round)"
    )
  }
}

extension Row {
  fileprivate mutating func queuedMatch() -> MatchInfo { match(urgency: next(), sound: optional()) }
}
