import FoundationEssentials
import Model

public enum Pause: Equatable, Sendable {
  case untilResumed
  case until(Date)
}

/// What the user has set from popups and commands, and what newsbell has to tell them.
extension Store {
  /// The pause in force, if any.
  public func pause(at now: Date) throws(StoreError) -> Pause? {
    guard let end: Date = try fact("paused_until") else { return nil }
    return end.unixTime == 0 ? .untilResumed : end > now ? .until(end) : nil
  }

  public func setPause(_ pause: Pause?) throws(StoreError) {
    let end: Date? = pause.map {
      if case .until(let end) = $0 { end } else { Date(timeIntervalSince1970: 0) }
    }
    try setFact("paused_until", to: end)
  }

  public func mutedSites() throws(StoreError) -> [String] {
    try database.rows("SELECT site FROM muted_sites ORDER BY site") { $0.next() }
  }

  /// Returns whether anything changed.
  @discardableResult
  public func setMuted(_ isMuted: Bool, site: String) throws(StoreError) -> Bool {
    try database.run(
      isMuted
        ? "INSERT OR IGNORE INTO muted_sites VALUES (\(site))"
        : "DELETE FROM muted_sites WHERE site = \(site)")
    return database.changes > 0
  }

  /// Queues a notice, unless its topic waits already or was shown lately.
  public func raise(_ notice: Notice, now: Date) throws(StoreError) {
    try database.run(
      """
      INSERT OR IGNORE INTO notices (topic, title, body, is_reply, raised_at)
      VALUES (\(notice.topic), \(notice.title), \(notice.body), \(notice.isReply), \(now))
      """)
  }

  /// Queues a notice once in the life of the state file.
  public func raiseOnce(_ notice: Notice, now: Date) throws(StoreError) {
    guard try fact("raised \(notice.topic)") != true else { return }
    try transaction { () throws(StoreError) in
      try raise(notice, now: now)
      try setFact("raised \(notice.topic)", to: true)
    }
  }

  /// Forgets a topic whose cause has gone, shown or not.
  public func withdrawNotice(topic: String) throws(StoreError) {
    try database.run("DELETE FROM notices WHERE topic = \(topic)")
  }

  public func waitingNotices() throws(StoreError) -> [Notice] {
    try database.rows("SELECT topic, title, body, is_reply FROM notices WHERE NOT shown ORDER BY rowid") {
      Notice(topic: $0.next(), title: $0.next(), body: $0.next(), isReply: $0.next())
    }
  }

  public func markShown(_ notice: Notice) throws(StoreError) {
    try database.run("UPDATE notices SET shown = 1 WHERE topic = \(notice.topic)")
  }

  func fact<Value: Column>(_ name: String) throws(StoreError) -> Value? {
    try database.rows("SELECT value FROM facts WHERE name = \(name)") { $0.next(Value.self) }.first
  }

  func setFact(_ name: String, to value: (some Column)?) throws(StoreError) {
    try database.run(
      value == nil
        ? "DELETE FROM facts WHERE name = \(name)" : "INSERT OR REPLACE INTO facts VALUES (\(name), \(value))"
    )
  }
}
