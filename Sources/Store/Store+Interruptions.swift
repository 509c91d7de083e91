import FoundationEssentials
import Model

/// What each output's limits are reckoned from.
extension Store {
  public func interruptions(of output: String) throws(StoreError) -> Interruptions {
    func times(_ condition: StaticString) throws(StoreError) -> [Date] {
      try database.rows("SELECT at FROM popups WHERE output = \(output: output) AND \(sql: condition)") {
        $0.next()
      }
    }
    var past = Interruptions(hourly: try times("is_hourly"), daily: try times("is_daily"))
    try database.scan("SELECT last_unmatched, ignored_popups, ignored_at FROM outputs WHERE name = \(output)")
    { row in
      past.lastUnmatched = row.optional()
      if let popups: Int = row.optional() {
        past.neglect = Interruptions.Neglect(popups: popups, last: row.next())
      }
      return false
    }
    return past
  }

  /// Adds to those that are kept, and drops the ones that no limit looks back to.
  public func record(_ new: Interruptions, of output: String) throws(StoreError) {
    try addOutput(output)
    for time in Set(new.hourly + new.daily) {
      try database.run("DELETE FROM popups WHERE at < \(time - .hours(25))")
      try database.run(
        """
        INSERT INTO popups (output, at, is_hourly, is_daily)
        VALUES (\(output: output), \(time), \(new.hourly.contains(time)), \(new.daily.contains(time)))
        """)
    }
    if let time = new.lastUnmatched {
      try database.run("UPDATE outputs SET last_unmatched = \(time) WHERE name = \(output)")
    }
    if let neglect = new.neglect {
      try database.run(
        "UPDATE outputs SET ignored_popups = \(neglect.popups), ignored_at = \(neglect.last) WHERE name = \(output)"
      )
    }
  }

  /// The user has opened a paced popup.
  public func endNeglect() throws(StoreError) {
    try database.run(
      "UPDATE outputs SET ignored_popups = NULL, ignored_at = NULL WHERE ignored_at IS NOT NULL")
  }

  /// Gives the name a row, if it has none.
  func addOutput(_ name: String) throws(StoreError) {
    try database.run("INSERT OR IGNORE INTO outputs (name) VALUES (\(name))")
  }
}
