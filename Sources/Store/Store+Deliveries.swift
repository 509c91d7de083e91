import FoundationEssentials
import Model

/// One announcement for one output, as it is queued.
public struct NewDelivery: Sendable {
  /// Nil for a match that no output is set to get.
  public let output: String?
  public let match: MatchInfo
  /// The story whose news it repeats, and under which it waits for a digest.
  public var first: StoryID?
  /// The key of the briefing that it is part of.
  public var briefing: String?
  /// Whether a stand-in is to deliver it, as under `run --print`.
  public var isDiverted: Bool = false
  /// Whether it is for this very output, so that no `away` output may take it.
  public var isAddressed: Bool = false

  public init(output: String?, match: MatchInfo) {
    self.output = output
    self.match = match
  }
}

/// A delivery that is queued or parked. It is a class, since a long queue stands in several lists at once.
public final class OutboxEntry: Sendable {
  public let id: Int
  public let output: String
  public let story: StoryID
  public let round: Int
  public let feed: String
  public let match: MatchInfo
  public let score: Int?
  public let priority: Int
  public let queuedAt: Date
  /// The key of the briefing that it is part of.
  public let briefing: String?
  /// The story whose news it repeats. Nil too if the output has neither had that one nor is going to.
  public let first: StoryID?
  /// When it has to go, if no digest has taken it along by then.
  public let due: Date?
  /// What held it back, or failed, when it was last tried.
  public let waitingFor: String?
  /// Whether it has had to wait for a budget.
  public let isOverBudget: Bool
  public let isAddressed: Bool
  public let attempts: Int
  /// Whether the output refused it for good.
  public let isParked: Bool

  /// From the columns that `outbox` selects.
  fileprivate init(_ row: inout Row) {
    (id, output, story, round, feed) = (row.next(), row.next(), row.next(), row.next(), row.next())
    (match, score) = (row.queuedMatch(), row.optional())
    priority = row.optional() ?? Announcement.ordinaryPriority
    (queuedAt, briefing, first, due) = (row.next(), row.optional(), row.optional(), row.optional())
    waitingFor = row.optional()
    (isOverBudget, isAddressed, attempts, isParked) = (row.next(), row.next(), row.next(), row.next())
  }

  /// Whether an `away` output may take it in the desktop's place.
  public var mayGoAway: Bool { !isAddressed && match.urgency != .critical }
}

/// Why a queued story is not sent after all.
public enum DropReason: String, Sendable {
  case read, muted
  /// A `less` rule came to match it.
  case less
  /// The next edition of its briefing came due first, and had better stories.
  case replaced
}

/// A delivery is queued, and then delivered or dropped. One that its output refuses is parked, and may be queued again.
extension Store {
  public enum OutboxSelection {
    case all
    case output(String)
    /// What was queued for a stand-in to deliver, in place of whichever output.
    case diverted
    case story(StoryID)
  }

  /// How long the same news waits for a digest to ride in.
  static var longestGroupedWait: Duration { .hours(12) }
  /// Spelt as in the partial index, or that would not be used.
  static var isWaiting: StaticString { "state IN ('queued', 'parked')" }
  /// Whether the output has had the story or is about to. The reader of a story has had it too.
  static var countsAsHad: StaticString { "(state != 'dropped' OR reason = 'read')" }

  /// Queues the story. A second call in the same round adds to the same delivery.
  public func enqueue(_ new: NewDelivery, of story: Story, from feed: String, in round: Round)
    throws(StoreError)
  {
    if let output = new.output { try addOutput(output) }
    let earlier: (id: Int, isWaiting: Bool, match: MatchInfo)? = try database.rows(
      """
      SELECT id, \(sql: Self.isWaiting), \(sql: Self.matchColumns) FROM deliveries
      WHERE story = \(story: story.id) AND round = \(round.id) AND output IS \(output: new.output)
      """
    ) { (id: $0.next(Int.self), isWaiting: $0.next(Bool.self), match: $0.queuedMatch()) }.first
    guard let earlier else { return try insert(new, of: story, from: feed, in: round) }
    // A slow feed may finish after the rest of its round has been delivered.
    guard earlier.isWaiting else { return }
    // The story stays grouped only if each feed of the round would group it.
    try database.run(
      """
      UPDATE deliveries SET (\(sql: Self.matchColumns)) = (\(Self.values(of: earlier.match.merging(new.match)))),
        first = iif(\(new.first != nil), first, NULL), is_addressed = is_addressed AND \(new.isAddressed)
      WHERE id = \(earlier.id)
      """)
  }

  /// Oldest first. With a `revision`, entries are as they will be once a daemon starts on that config.
  public func outbox(_ selection: OutboxSelection, asUnder revision: Fingerprint? = nil) throws(StoreError)
    -> [OutboxEntry]
  {
    let condition: SQL =
      switch selection {
      case .all: "1"
      case .output(let name): "output = \(output: name)"
      case .diverted: "is_diverted"
      case .story(let id): "story = \(story: id)"
      }
    // The + keeps SQLite from reading every delivery ever made, for the sake of their order.
    return try database.rows(
      """
      SELECT d.id, outputs.name, ids.key, round, feeds.name, \(sql: Self.matchColumns), score,
        (SELECT priority FROM inbox WHERE story = d.story), at, briefing,
        (SELECT key FROM deliveries AS head JOIN ids ON ids.id = head.story
          WHERE head.story = d.first AND head.output = d.output AND state != 'parked' AND \(sql: Self.countsAsHad)),
        due, reason, is_over_budget, is_addressed, attempts,
        state = 'parked' AND parked_under = coalesce(\(revision), parked_under)
      FROM deliveries AS d CROSS JOIN stories ON stories.id = story JOIN ids ON ids.id = story
      JOIN outputs ON outputs.id = output LEFT JOIN feeds ON feeds.id = d.feed
      WHERE \(sql: Self.isWaiting) AND \(condition) ORDER BY +d.id
      """
    ) { OutboxEntry(&$0) }
  }

  /// Whether the user has read the story since it was queued.
  public func wasRead(_ entry: OutboxEntry) throws(StoreError) -> Bool {
    try database.value("SELECT was_read FROM deliveries WHERE id = \(entry.id)") ?? false
  }

  /// The stories that wait for the output under this one.
  public func waitingFollowers(of id: StoryID, at output: String) throws(StoreError) -> [StoryID] {
    try database.rows(
      """
      SELECT key FROM deliveries INDEXED BY deliveries_grouped JOIN ids ON ids.id = story
      WHERE first = \(story: id) AND output = \(output: output) AND state = 'queued' ORDER BY deliveries.id
      """
    ) { $0.next() }
  }

  /// Makes the story's queued delivery so urgent, unless it has been so once. Returns whether there was one.
  public func hasten(_ id: StoryID, at output: String, to urgency: Urgency) throws(StoreError) -> Bool {
    try database.run(
      """
      UPDATE deliveries SET urgency = \(urgency), first = NULL, due = NULL, is_over_budget = 0
      WHERE story = \(story: id) AND +output = \(output: output) AND +state = 'queued'
        AND NOT EXISTS (
          SELECT 1 FROM deliveries WHERE story = \(story: id) AND +output = \(output: output)
            AND urgency IN (\(urgency), 'critical'))
      """)
    return database.changes > 0
  }

  public func markWaiting(_ entry: OutboxEntry, for reason: String, isOverBudget: Bool) throws(StoreError) {
    try update(entry, "reason = \(reason), is_over_budget = \(entry.isOverBudget || isOverBudget)")
  }

  /// With the config's `revision`, it parks the entry, which is then not tried again until `unpark`.
  public func markFailed(_ entry: OutboxEntry, because reason: String, parkedUnder revision: Fingerprint?)
    throws(StoreError)
  {
    let state: String = revision == nil ? "queued" : "parked"
    try update(
      entry,
      "state = \(state), reason = \(reason), attempts = \(entry.attempts + 1), parked_under = \(revision)")
  }

  /// `other` is the output that delivered it in place of its own.
  public func markDelivered(_ entry: OutboxEntry, via other: String? = nil) throws(StoreError) {
    if let other { try addOutput(other) }
    try update(entry, "state = 'delivered', reason = NULL, due = NULL, via = \(output: other)")
  }

  public func drop(_ entry: OutboxEntry, because reason: DropReason) throws(StoreError) {
    try update(entry, "state = 'dropped', reason = \(reason.rawValue), due = NULL")
  }

  /// Takes back a delivery that a later one of the same story stands for, and its announcement if that has no other.
  public func withdraw(_ entry: OutboxEntry) throws(StoreError) {
    try database.run("DELETE FROM deliveries WHERE id = \(entry.id)")
    let sameAnnouncement: SQL = "story = \(story: entry.story) AND round = \(entry.round)"
    try database.run(
      """
      DELETE FROM announcements
      WHERE \(sameAnnouncement) AND NOT EXISTS (SELECT 1 FROM deliveries WHERE \(sameAnnouncement))
      """)
  }

  public func hasParked(for output: String) throws(StoreError) -> Bool {
    try database.hasRows(
      "SELECT 1 FROM deliveries WHERE output = \(output: output) AND \(sql: Self.isWaiting) AND state = 'parked' LIMIT 1"
    )
  }

  /// Frees the parked entries, but for those of this `revision`, and returns how many they were.
  @discardableResult
  public func unpark(except revision: Fingerprint? = nil) throws(StoreError) -> Int {
    try database.run(
      """
      UPDATE deliveries SET state = 'queued', parked_under = NULL, attempts = 0, reason = NULL
      WHERE \(sql: Self.isWaiting) AND state = 'parked' AND parked_under IS NOT \(revision)
      """)
    return database.changes
  }

  private static var matchColumns: StaticString { "causes, urgency, sound, is_update" }

  private static func values(of match: MatchInfo) -> SQL {
    "\(Causes(match.causes)), \(match.urgency), \(match.sound), \(match.isUpdate)"
  }

  private func insert(_ new: NewDelivery, of story: Story, from feed: String, in round: Round)
    throws(StoreError)
  {
    let state: String = new.output == nil ? "delivered" : "queued"
    let due: Date? = new.first == nil ? nil : round.start + Self.longestGroupedWait
    try database.run(
      """
      INSERT INTO deliveries (story, round, output, feed, at, link, likeness, state, first, due, briefing, is_diverted,
        is_addressed, \(sql: Self.matchColumns))
      VALUES (\(story: story.id), \(round.id), \(output: new.output), \(feed: feed), \(round.start), \(story.linkKey),
        \(story.likeness), \(state), \(story: new.first), \(due), \(new.briefing), \(new.isDiverted),
        \(new.isAddressed), \(Self.values(of: new.match)))
      """)
  }

  private func update(_ entry: OutboxEntry, _ assignments: SQL) throws(StoreError) {
    try database.run("UPDATE deliveries SET \(assignments) WHERE id = \(entry.id)")
  }
}

extension Row {
  fileprivate mutating func queuedMatch() -> MatchInfo {
    MatchInfo(causes: next(Causes.self).list, urgency: next(), sound: optional(), isUpdate: next())
  }
}
