import FoundationEssentials
import Model
import Rules

/// The index of recent headlines, and which stories stand under which in the inbox.
extension Store {
  /// How long a story stands for its event.
  public static var newsLife: Duration { .hours(72) }
  /// A word that everyone is using then costs no more than another.
  private static var headlinesPerKey: Int { 24 }

  public func index(_ id: StoryID, by keys: [Fingerprint], sketch: HeadlineSketch, at time: Date)
    throws(StoreError)
  {
    try database.addID(id)
    try database.run(
      """
      INSERT OR IGNORE INTO headlines (word, at, story, sketch_high, sketch_low)
      SELECT value, \(time), \(story: id), \(sketch.high), \(sketch.low)
      FROM json_each(\(keys.map(\.value).description))
      """)
  }

  /// Of the latest stories with that word, those whose sketches are wanted, the latest first.
  public func headlines(with key: Fingerprint, at now: Date, where isWanted: (HeadlineSketch) -> Bool)
    throws(StoreError) -> [StoryID]
  {
    let latest: [(row: Int, sketch: HeadlineSketch)] = try database.rows(
      """
      SELECT story, sketch_high, sketch_low FROM headlines WHERE word = \(key) AND at > \(now - Self.newsLife)
      ORDER BY at DESC, story DESC LIMIT \(Self.headlinesPerKey)
      """
    ) { ($0.next(), HeadlineSketch(high: $0.next(), low: $0.next())) }
    let rows: [Int] = latest.filter { isWanted($0.sketch) }.map(\.row)
    guard !rows.isEmpty else { return [] }
    return try database.rows(
      "SELECT ids.key FROM json_each(\(rows.description)) AS wanted CROSS JOIN ids ON ids.id = wanted.value"
    ) { $0.next() }
  }

  /// The first story of its group at the output, which may be itself. Nil unless the output has had that one lately, or
  /// is going to.
  public func firstOfGroup(_ id: StoryID, at output: String, now: Date) throws(StoreError) -> StoryID? {
    try database.value(
      """
      SELECT key FROM deliveries JOIN ids ON ids.id = story
      WHERE +output = \(output: output) AND at > \(now - Self.newsLife) AND state != 'parked' AND \(sql: Self.countsAsHad)
        AND story = (SELECT coalesce(first, story) FROM deliveries
          WHERE story = \(story: id) AND +output = \(output: output) ORDER BY round DESC)
      """)
  }

  /// Puts a story under another that tells the same news. Their group moves to the top, and is unread again.
  public func stand(_ id: StoryID, under other: StoryID, at time: Date) throws(StoreError) {
    guard try join(id, toGroupOf: other) else { return }
    try moveToTop(id, at: time)
    try setRead(false, groupOf: id, sparingDeliveries: true)
  }

  /// Puts a story that was only kept under another that has the same link, if the inbox has one from another feed.
  /// Returns that one.
  public func standUnderTwin(_ story: Story, from feed: String, since: Date) throws(StoreError) -> StoryID? {
    // Thousands of one feed's entries may link to one page, so only the latest few are looked at.
    let twin: StoryID? = try database.value(
      """
      SELECT key FROM (SELECT story, feed, at FROM inbox WHERE link = \(story.linkKey) ORDER BY place DESC LIMIT 16)
      JOIN ids ON id = story WHERE key != \(story.id) AND feed != \(feed: feed) AND at > \(since)
      """)
    if let twin { _ = try join(story.id, toGroupOf: twin) }
    return twin
  }

  /// The story that it stands under in the inbox.
  public func first(over id: StoryID) throws(StoreError) -> StoryID? {
    try database.value("SELECT key FROM inbox JOIN ids ON id = first WHERE story = \(story: id)")
  }

  /// Returns false if there is no such group, or the story is its first.
  private func join(_ id: StoryID, toGroupOf other: StoryID) throws(StoreError) -> Bool {
    let first: Int? = try database.value(
      """
      SELECT coalesce(first, story) FROM inbox
      WHERE story = \(story: other) AND coalesce(first, story) != \(story: id)
      """)
    guard let first else { return false }
    try database.run(
      """
      UPDATE inbox SET first = \(first), is_read = (SELECT is_read FROM inbox WHERE story = \(first))
      WHERE story = \(story: id) OR first = \(story: id)
      """)
    return true
  }
}
