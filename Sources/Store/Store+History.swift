import FoundationEssentials
import Model
import Text

/// A story as it was last fetched.
public struct RecordedStory: Equatable, Sendable {
  public let story: Story
  /// The feed that first brought it.
  public let feed: String
  /// Its best place in a ranked list.
  public let rank: Int?
  public let firstSeen: Date
  /// The points that it was heading for at that fetch, or else its score.
  public let forecast: Int?
}

public struct Sighting: Equatable, Sendable {
  public let feed: String
  public let time: Date
  public let isBaseline: Bool
}

/// The stories and decisions behind `try` and `why`.
extension Store {
  /// For a query that has `stories` and `storyJoins`, and reads these with `Row.recordedStory`.
  static var storyColumns: StaticString {
    """
    ids.key, kind, title, url, discussion, authors, tags, time, score, comments, stories.text, image, publisher,
    secret_links, answers, is_post, passage, first_feed.name, stories.rank, stories.first_at, coalesce(forecast, score)
    """
  }

  static var storyJoins: StaticString {
    "JOIN ids ON ids.id = stories.id LEFT JOIN feeds AS first_feed ON first_feed.id = stories.feed"
  }

  public func record(_ story: Story, feed: String, rank: Int?, forecast: Int? = nil, now: Date)
    throws(StoreError)
  {
    try database.addID(story.id)
    try addFeed(feed)
    let content: SQL = Self.content(of: story)
    try database.run(
      """
      INSERT INTO stories (id, feed, rank, forecast, first_at, last_at, passage, \(sql: Self.contentColumns))
      VALUES (\(story: story.id), \(feed: feed), \(rank), \(forecast), \(now), \(now),
        \(story.passage.map(JSON.encode)), \(content))
      ON CONFLICT DO UPDATE SET (\(sql: Self.contentColumns)) = (\(content)), forecast = excluded.forecast,
        passage = coalesce(excluded.passage, iif(text IS excluded.text, passage, NULL)),
        last_at = excluded.last_at, rank = coalesce(min(rank, excluded.rank), rank, excluded.rank)
      """)
    try updateSearchWords(of: story)
  }

  /// Changes what is recorded of the story, and not when or where it was seen.
  func rewrite(_ story: Story) throws(StoreError) {
    try database.run(
      """
      UPDATE stories SET (\(sql: Self.contentColumns)) = (\(Self.content(of: story))), passage = NULL
      WHERE id = \(story: story.id)
      """)
    try updateSearchWords(of: story)
  }

  public func story(_ id: StoryID) throws(StoreError) -> RecordedStory? {
    try database.rows(
      "SELECT \(sql: Self.storyColumns) FROM stories \(sql: Self.storyJoins) WHERE key = \(id)"
    ) {
      $0.recordedStory()
    }.first
  }

  public func stories(linkingTo link: Link) throws(StoreError) -> [StoryID] {
    let hash = Fingerprint(link.identity)
    return try database.rows(
      """
      SELECT key FROM ids
      WHERE id IN (SELECT id FROM stories WHERE link = \(hash) UNION SELECT story FROM deliveries WHERE link = \(hash))
      ORDER BY key
      """
    ) { $0.next() }
  }

  /// Visits each story, or only the `latest`, oldest first, with the names of all feeds that have listed it.
  public func scanStories(
    since: Date = .distantPast, latest: Int? = nil,
    _ visit: (RecordedStory, _ feeds: [String], _ isFromBaseline: Bool) -> Void
  ) throws(StoreError) {
    let last: Int? =
      if let latest {
        try database.value("SELECT id FROM stories ORDER BY id DESC LIMIT 1 OFFSET \(latest)")
      } else { nil }
    try database.scan(
      """
      SELECT \(sql: Self.storyColumns),
        (SELECT group_concat(name, char(10)) FROM seen JOIN feeds ON feeds.id = seen.feed WHERE story = stories.id),
        (SELECT min(arrival = 'baseline') FROM seen WHERE story = stories.id)
      FROM stories \(sql: Self.storyJoins) WHERE stories.id > \(last ?? 0) AND stories.first_at >= \(since)
      ORDER BY stories.id
      """
    ) { row in
      visit(row.recordedStory(), row.next(), row.next())
      return true
    }
  }

  /// When the oldest story that is still recorded was first listed. Rows are in nearly that order.
  public func firstSighting() throws(StoreError) -> Date? {
    try database.value("SELECT min(first_at) FROM (SELECT first_at FROM stories ORDER BY id LIMIT 1000)")
  }

  /// Adds to the story's account. An event with a `subject` replaces the last one on that subject.
  public func note(_ text: String, about id: StoryID, subject: String? = nil, now: Date) throws(StoreError) {
    if let subject {
      try database.run("DELETE FROM events WHERE story = \(story: id) AND subject = \(subject)")
    }
    try database.run(
      "INSERT INTO events (story, at, subject, text) SELECT id, \(now), \(subject), \(text) FROM ids WHERE key = \(id)"
    )
  }

  public func events(about id: StoryID) throws(StoreError) -> [(time: Date, text: String)] {
    try database.rows("SELECT at, text FROM events WHERE story = \(story: id) ORDER BY rowid") {
      ($0.next(), $0.next())
    }
  }

  public func sightings(of id: StoryID) throws(StoreError) -> [Sighting] {
    try database.rows(
      """
      SELECT name, first_at, arrival = 'baseline' FROM seen JOIN feeds ON feeds.id = feed
      WHERE story = \(story: id) ORDER BY first_at, feed
      """
    ) { Sighting(feed: $0.next(), time: $0.next(), isBaseline: $0.next()) }
  }

  private static var contentColumns: StaticString {
    "link, time, score, comments, kind, title, url, discussion, authors, tags, image, publisher, secret_links, is_post, text"
  }

  private static func content(of story: Story) -> SQL {
    """
    \(story.linkKey), \(story.time), \(story.score), \(story.comments), \(story.kind), \(story.title), \(story.url),
    \(story.discussion), \(story.authors), \(story.tags), \(story.image), \(story.publisher),
    \(story.secretLinks.map(JSON.encode)), \(story.isPost), \(story.text)
    """
  }
}

extension Row {
  mutating func recordedStory() -> RecordedStory {
    var story = Story(
      id: next(), kind: next(), title: optional(), url: optional(), discussion: optional(), coauthors: next(),
      tags: next(), time: optional(), score: optional(), comments: optional(), text: optional(),
      image: optional(),
      publisher: optional())
    // Links whose pieces cannot be read still hold no secret. They only cannot be opened.
    story.secretLinks = optional(String.self).flatMap {
      try? JSON.decode(SecretLinks.self, from: Array($0.utf8))
    }
    story.answers = next()
    story.isPost = next()
    // A story does without a passage that cannot be read.
    story.passage = optional(String.self).flatMap { try? JSON.decode(Passage.self, from: Array($0.utf8)) }
    return RecordedStory(
      story: story, feed: next(), rank: optional(), firstSeen: next(), forecast: optional())
  }
}

extension Story {
  var linkKey: Fingerprint? { link.map { Fingerprint($0.identity) } }
}
