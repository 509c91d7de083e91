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
  /// What held it back, or failed, when it was last tried.
  public let waitingFor: String?
  /// Whether it has had to wait for the hourly budget.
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
      "SELECT rules, urgency, sound, 0 FROM outbox WHERE story = \(story.id) AND round = \(round.id) AND output = \(output)"
    ) { $0.match() }.first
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
    let select: StaticString = """
      SELECT outbox.id, output, story, round, outbox.feed, rules, urgency, sound,
        EXISTS (SELECT 1 FROM updates WHERE story = outbox.story AND round = outbox.round), score, queued_at, waiting_for,
        over_budget, attempts, parked_under FROM outbox JOIN stories ON stories.id = story
      """
    let sql: SQL =
      switch selection {
      case .all: "\(sql: select) ORDER BY outbox.id"
      case .output(let name): "\(sql: select) WHERE output = \(name) ORDER BY outbox.id"
      case .diverted: "\(sql: select) WHERE for_printing ORDER BY outbox.id"
      case .story(let id): "\(sql: select) WHERE story = \(id) ORDER BY outbox.id"
      }
    return try database.rows(sql) { row in
      OutboxEntry(
        id: row.next(), output: row.next(), story: row.next(), round: row.next(), feed: row.next(),
        match: row.match(),
        score: row.optional(), queuedAt: row.next(), waitingFor: row.optional(), isOverBudget: row.next(),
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
    try remove(entry)
    try database.run(
      "DELETE FROM told WHERE story = \(entry.story) AND output = \(entry.output) AND first_round = \(entry.round)"
    )
  }

  /// When stories that rules matched interrupted the user, and when unmatched ones last did.
  public func interruptions(of output: String) throws(StoreError) -> (matched: [Date], lastUnmatched: Date?) {
    (
      try database.rows("SELECT at FROM popups WHERE output = \(output) ORDER BY at") { $0.next() },
      try database.rows("SELECT last_unmatched FROM outputs WHERE name = \(output)") {
        $0.optional(Date.self)
      }.first ?? nil
    )
  }

  public func recordInterruption(of output: String, matched: Bool, unmatched: Bool, now: Date)
    throws(StoreError)
  {
    if matched {
      try database.run("DELETE FROM popups WHERE at < \(now - .hours(1))")
      try database.run("INSERT INTO popups (output, at) VALUES (\(output), \(now))")
    }
    if unmatched {
      try database.run(
        "INSERT OR REPLACE INTO outputs (name, configured_at, last_unmatched) VALUES (\(output), \(now), \(now))"
      )
    }
  }
}

extension Row {
  fileprivate mutating func match() -> MatchInfo {
    MatchInfo(rules: next(), urgency: next(), sound: optional(), isUpdate: next())
  }
}
