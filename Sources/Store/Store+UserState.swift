import FoundationEssentials
import Model

public enum Pause: Equatable, Sendable {
  case untilResumed
  case until(Date)
}

/// What the user has set from popups and commands.
extension Store {
  /// The pause in force, if any.
  public func pause(at now: Date) throws(StoreError) -> Pause? {
    guard let end: Date = try fact("paused_until") else { return nil }
    guard end.unixTime != 0 else { return .untilResumed }
    return end > now ? .until(end) : nil
  }

  public func setPause(_ pause: Pause?) throws(StoreError) {
    let end: Date? = pause.map {
      if case .until(let end) = $0 { end } else { Date(timeIntervalSince1970: 0) }
    }
    try setFact("paused_until", to: end)
    noteInboxChange()
  }

  /// Since when the desktop has had stories due that it cannot show.
  public func desktopAwaySince() throws(StoreError) -> Date? { try fact("desktop_away_since") }

  public func setDesktopAway(since time: Date?) throws(StoreError) {
    try setFact("desktop_away_since", to: time)
  }

  public func mutedSites() throws(StoreError) -> [String] {
    try database.rows("SELECT site FROM muted_sites ORDER BY site") { $0.next() }
  }

  /// Returns whether anything changed.
  @discardableResult
  public func setMuted(_ isMuted: Bool, site: String) throws(StoreError) -> Bool {
    try database.run(
      isMuted
        ? "INSERT OR IGNORE INTO muted_sites (site) VALUES (\(site))"
        : "DELETE FROM muted_sites WHERE site = \(site)")
    return database.changes > 0
  }
}
