import FoundationEssentials
import Model

/// Mends the stored times after the clock has been set or was wrong, so that nothing that reads them has to allow
/// for that. `Schema` marks the columns.
extension Store {
  public func clockTrust(at now: Date) throws(StoreError) -> ClockTrust {
    let lastPoll: Date? = try database.value("SELECT max(last_poll) FROM feeds")
    let since: Date? = try fact("clock_doubted_since")
    let until: Date? = try fact("clock_doubted_until")
    return ClockTrust(
      trusted: try fact("clock_trusted") ?? lastPoll ?? now, doubted: since.map { $0...max($0, until ?? $0) })
  }

  /// Moves each timer with a clock that has just been set, so that no wait gets longer or shorter.
  public func shiftTimers(by jump: Duration) throws(StoreError) {
    let step: Int = jump.wholeMilliseconds
    try transaction { () throws(StoreError) in
      for (table, column) in try database.columns(ofType: "*TIMER") {
        try database.run(
          "UPDATE \(name: table) SET \(name: column) = \(name: column) + \(step) WHERE \(name: column) IS NOT NULL"
        )
      }
      // A pause that ends at 0 has no end.
      try database.run(
        "UPDATE facts SET value = max(1000, value + \(step)) WHERE name IN ('paused_until', 'desktop_away_since') AND value > 0"
      )
    }
  }

  /// For a clock that was set back while no daemon watched it. A timer that would start in the future starts now.
  public func restartFutureTimers(now: Date) throws(StoreError) {
    try transaction { () throws(StoreError) in
      for (table, column) in try database.columns(ofType: "*STAMP TIMER") {
        try database.run("UPDATE \(name: table) SET \(name: column) = \(now) WHERE \(name: column) > \(now)")
      }
      try database.run(
        "UPDATE deliveries SET due = \(now) WHERE first IS NOT NULL AND due > \(now + Self.longestGroupedWait)"
      )
    }
  }

  /// What was stamped with a `disproved` time gets `now`, lest it be forgotten too soon or count as recent for too long.
  public func save(_ trust: ClockTrust, disproved: ClosedRange<Date>?, now: Date) throws(StoreError) {
    try transaction { () throws(StoreError) in
      try setFact("clock_trusted", to: trust.trusted)
      try setFact("clock_doubted_since", to: trust.doubted?.lowerBound)
      try setFact("clock_doubted_until", to: trust.doubted?.upperBound)
      guard let disproved else { return }
      let (start, end) = (disproved.lowerBound - ClockTrust.grain, disproved.upperBound + ClockTrust.grain)
      for (table, column) in try database.columns(ofType: "*STAMP*") {
        try database.run(
          "UPDATE \(name: table) SET \(name: column) = \(now) WHERE \(name: column) BETWEEN \(start) AND \(end)"
        )
      }
    }
  }
}
