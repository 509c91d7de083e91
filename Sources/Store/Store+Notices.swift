import FoundationEssentials
import Model

/// What newsbell has to tell the user about itself.
extension Store {
  /// Queues a notice for each output, in place of any on its topic that still waits. Returns false, and does not,
  /// if one was shown in the last day.
  @discardableResult
  public func raise(_ notice: Notice, for outputs: [String], now: Date) throws(StoreError) -> Bool {
    try transaction { () throws(StoreError) in
      try database.run(
        """
        DELETE FROM notices WHERE topic = \(notice.topic)
          AND (raised_at < \(now - .days(1)) OR topic IN (SELECT topic FROM notice_outbox))
        """)
      try database.run(
        """
        INSERT OR IGNORE INTO notices (topic, title, body, is_reply, raised_at)
        VALUES (\(notice.topic), \(notice.title), \(notice.body), \(notice.isReply), \(now))
        """)
      guard database.changes > 0 else { return false }
      try address(topic: notice.topic, to: outputs)
      return true
    }
  }

  /// Queues a notice once in the life of the state file.
  public func raiseOnce(_ notice: Notice, for outputs: [String], now: Date) throws(StoreError) {
    guard try fact("raised \(notice.topic)") != true else { return }
    try transaction { () throws(StoreError) in
      try raise(notice, for: outputs, now: now)
      try setFact("raised \(notice.topic)", to: true)
    }
  }

  /// Takes the notice off an output's queue, and perhaps gives it to others.
  public func removeNotice(topic: String, from output: String, handingTo others: [String] = [])
    throws(StoreError)
  {
    try transaction { () throws(StoreError) in
      try database.run("DELETE FROM notice_outbox WHERE topic = \(topic) AND output = \(output: output)")
      if database.changes > 0 { try address(topic: topic, to: others) }
    }
  }

  /// Forgets a topic whose cause has gone, shown or not.
  public func withdrawNotice(topic: String) throws(StoreError) {
    try database.run("DELETE FROM notices WHERE topic = \(topic)")
  }

  public func waitingNotices(for output: String) throws(StoreError) -> [(notice: Notice, raisedAt: Date)] {
    try database.rows(
      """
      SELECT topic, title, body, is_reply, raised_at FROM notices JOIN notice_outbox USING (topic)
      WHERE output = \(output: output) ORDER BY notices.rowid
      """
    ) { $0.notice() }
  }

  /// The last one that was raised, unless its cause has gone.
  public func notice(topic: String) throws(StoreError) -> (notice: Notice, raisedAt: Date)? {
    try database.rows("SELECT topic, title, body, is_reply, raised_at FROM notices WHERE topic = \(topic)") {
      $0.notice()
    }.first
  }

  private func address(topic: String, to outputs: [String]) throws(StoreError) {
    for output in outputs {
      try addOutput(output)
      try database.run(
        "INSERT OR IGNORE INTO notice_outbox (topic, output) VALUES (\(topic), \(output: output))")
    }
  }
}

extension Row {
  fileprivate mutating func notice() -> (notice: Notice, raisedAt: Date) {
    (Notice(topic: next(), title: next(), body: next(), isReply: next()), next())
  }
}
