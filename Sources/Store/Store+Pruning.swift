import FoundationEssentials
import Model

extension Store {
  /// How long an id is remembered after it was last listed.
  private static var memory: Duration { .days(90) }
  /// How long a story that has left its list can return and still be watched.
  private static var watchMemory: Duration { .days(7) }

  /// Forgets what is older than `history`, and the feeds and outputs that have been gone that long.
  /// What is still queued, watched, listed or saved stays.
  public func prune(history: Duration, feeds: [String], outputs: [String], now: Date) throws(StoreError) {
    let old: Date = now - history
    let forgotten: Date = now - max(Self.memory, history)
    try transaction { () throws(StoreError) in
      for name in feeds { try database.run("UPDATE feeds SET configured_at = \(now) WHERE name = \(name)") }
      for name in outputs {
        try database.run(
          "INSERT INTO outputs (name, configured_at, last_unmatched) VALUES (\(name), \(now), NULL) ON CONFLICT DO UPDATE SET configured_at = \(now)"
        )
      }
      let statements: [SQL] = [
        "DELETE FROM feeds WHERE configured_at < \(old)",
        "DELETE FROM outbox WHERE output IN (SELECT name FROM outputs WHERE configured_at < \(old))",
        "DELETE FROM notice_outbox WHERE output IN (SELECT name FROM outputs WHERE configured_at < \(old))",
        "DELETE FROM outputs WHERE configured_at < \(old)",
        "DELETE FROM seen WHERE left_at < \(now - Self.memory)",
        """
        DELETE FROM follow_ups WHERE NOT EXISTS (SELECT 1 FROM seen WHERE story = follow_ups.story
          AND feed = follow_ups.feed AND (left_at IS NULL OR left_at > \(now - Self.watchMemory)))
        """,
        "DELETE FROM told WHERE at < \(forgotten) AND NOT EXISTS (SELECT 1 FROM seen WHERE story = told.story)",
        "DELETE FROM milestones WHERE at < \(forgotten) AND NOT EXISTS (SELECT 1 FROM seen WHERE story = milestones.story)",
        // The same news may wait for a digest that never comes.
        "DELETE FROM outbox WHERE queued_at < \(old) AND (story, output, round) IN (SELECT story, output, round FROM grouped)",
        "DELETE FROM announcements WHERE at < \(old) AND story NOT IN (SELECT story FROM outbox)",
        "DELETE FROM inbox WHERE at < \(old) AND NOT is_saved AND story NOT IN (SELECT story FROM outbox)",
        "UPDATE inbox SET first = NULL WHERE first IS NOT NULL AND first NOT IN (SELECT story FROM inbox)",
        "DELETE FROM headlines WHERE at < \(now - Self.newsLife)",
        "DELETE FROM grouped WHERE (story, round) NOT IN (SELECT story, round FROM announcements)",
        "DELETE FROM digests WHERE at < \(old)",
        "DELETE FROM shown_popups WHERE at < \(old)",
        "DELETE FROM neglect WHERE output NOT IN (SELECT name FROM outputs)",
        "DELETE FROM events WHERE at < \(old) AND story NOT IN (SELECT story FROM outbox)",
        """
        DELETE FROM stories WHERE last_at < \(old)
          AND id NOT IN (SELECT story FROM outbox UNION SELECT story FROM follow_ups)
          AND NOT EXISTS (SELECT 1 FROM inbox WHERE story = stories.id)
        """,
        "DELETE FROM notices WHERE raised_at < \(now - .days(1)) AND topic NOT IN (SELECT topic FROM notice_outbox)",
        "DELETE FROM entry_marks WHERE left_at < \(now - Self.memory)",
        "DELETE FROM versions WHERE NOT EXISTS (SELECT 1 FROM seen WHERE story = versions.story)",
        "DELETE FROM updates WHERE NOT EXISTS (SELECT 1 FROM announcements WHERE story = updates.story AND round = updates.round)",
        "DELETE FROM matched_terms WHERE (story, round) NOT IN (SELECT story, round FROM announcements)",
        "DELETE FROM story_names WHERE NOT EXISTS (SELECT 1 FROM stories WHERE id = story)",
        "DELETE FROM publishers WHERE NOT EXISTS (SELECT 1 FROM stories WHERE id = story)",
        "DELETE FROM output_identities WHERE name NOT IN (SELECT name FROM outputs)",
        "DELETE FROM rests WHERE until < \(now)",
        "DELETE FROM quota_requests WHERE at < \(now - .days(1))",
      ]
      for statement in statements { try database.run(statement) }
      noteInboxChange()
    }
    try database.execute(script: "PRAGMA incremental_vacuum")
  }
}
