import FoundationEssentials
import Model

public struct BriefingRecord: Equatable, Sendable {
  /// Its times, as they were when it was last checked.
  public var schedule: String
  /// When it last went, or else when it was first configured.
  public var since: Date
  /// None of its times up to this one is owed.
  public var checked: Date

  public init(schedule: String, since: Date, checked: Date) {
    self.schedule = schedule
    self.since = since
    self.checked = checked
  }
}

extension Store {
  public func briefingRecords() throws(StoreError) -> [String: BriefingRecord] {
    let records: [(String, BriefingRecord)] = try database.rows(
      "SELECT key, schedule, since, checked_at FROM briefings"
    ) { ($0.next(), BriefingRecord(schedule: $0.next(), since: $0.next(), checked: $0.next())) }
    return Dictionary(records) { first, _ in first }
  }

  public func save(_ record: BriefingRecord?, ofBriefing key: String) throws(StoreError) {
    guard let record else { return try database.run("DELETE FROM briefings WHERE key = \(key)") }
    try database.run(
      """
      INSERT OR REPLACE INTO briefings (key, schedule, since, checked_at)
      VALUES (\(key), \(record.schedule), \(record.since), \(record.checked))
      """)
  }

  /// Visits the stories that were listed after `date`, once for each feed that listed them.
  public func scanListed(
    after date: Date, _ visit: (RecordedStory, _ feed: String, Arrival) throws(StoreError) -> Void
  )
    throws(StoreError)
  {
    try database.scan(
      """
      SELECT \(sql: Self.storyColumns), feeds.name, arrival
      FROM seen JOIN stories ON stories.id = seen.story \(sql: Self.storyJoins) JOIN feeds ON feeds.id = seen.feed
      WHERE left_at IS NULL OR left_at > \(date) ORDER BY seen.story
      """
    ) { row throws(StoreError) in
      try visit(row.recordedStory(), row.next(), Arrival(rawValue: row.next()) ?? .baseline)
      return true
    }
  }
}
