import FoundationEssentials
import Model

/// A story as it was last fetched.
public struct RecordedStory: Equatable, Sendable {
  public let story: Story
  /// The feed that first brought it.
  public let feed: String
  /// Its best place in `top`.
  public let rank: Int?
  public let firstSeen: Date
}

public struct Sighting: Equatable, Sendable {
  public let feed: String
  public let time: Date
  public let isBaseline: Bool
}

/// The stories and decisions behind `try` and `why`.
extension Store {
  static var storyColumns: StaticString {
    """
    stories.id, kind, title, url,
    coalesce(discussion, (SELECT i.link || substr(stories.id, length(prefix) + 1) FROM implied_discussions AS i
      WHERE instr(stories.id, prefix) = 1)),
    author, (SELECT coauthors FROM story_names WHERE story = stories.id),
    (SELECT tags FROM story_names WHERE story = stories.id),
    time, score, comments, text, image, (SELECT address FROM publishers WHERE story = stories.id),
    stories.feed, rank, stories.first_at
    """
  }

  public func record(_ story: Story, feed: String, rank: Int?, now: Date) throws(StoreError) {
    try noteRewording(to: story)
    try database.run(
      """
      INSERT INTO stories (id, kind, title, url, discussion, author, time, score, comments, text, image, feed, rank,
        link, first_at, last_at)
      VALUES (\(story.id), \(story.kind), \(story.title), \(story.url),
        nullif(\(story.discussion), (SELECT link || substr(\(story.id), length(prefix) + 1) FROM implied_discussions
          WHERE instr(\(story.id), prefix) = 1)),
        \(story.author), \(story.time), \(story.score), \(story.comments), \(story.text), \(story.image),
        \(feed), \(rank), \(story.linkKey), \(now), \(now))
      ON CONFLICT DO UPDATE SET (kind, title, url, discussion, author, time, score, comments, text, image, link, last_at)
        = (excluded.kind, excluded.title, excluded.url, excluded.discussion, excluded.author, excluded.time,
          excluded.score, excluded.comments, excluded.text, excluded.image, excluded.link, excluded.last_at),
        rank = coalesce(min(rank, excluded.rank), rank, excluded.rank)
      """)
    if let publisher = story.publisher {
      try database.run(
        "INSERT OR REPLACE INTO publishers (story, address) VALUES (\(story.id), \(publisher))")
    }
    guard story.authors.count > 1 || !story.tags.isEmpty else { return }
    try database.run(
      """
      INSERT OR REPLACE INTO story_names (story, coauthors, tags)
      VALUES (\(story.id), \(Array(story.authors.dropFirst())), \(story.tags))
      """)
  }

  public func story(_ id: StoryID) throws(StoreError) -> RecordedStory? {
    try database.rows("SELECT \(sql: Self.storyColumns) FROM stories WHERE id = \(id)") { $0.recordedStory() }
      .first
  }

  public func stories(linkingTo link: Link) throws(StoreError) -> [StoryID] {
    let key = Fingerprint(link.identity)
    return try database.rows(
      "SELECT id FROM stories WHERE link = \(key) UNION SELECT story FROM told WHERE link = \(key)"
    ) {
      $0.next()
    }
  }

  /// Visits each story, oldest first, with the names of all feeds that have listed it.
  public func scanStories(
    since: Date = .distantPast, _ visit: (RecordedStory, _ feeds: [String], _ isFromBaseline: Bool) -> Void
  )
    throws(StoreError)
  {
    try database.scan(
      """
      SELECT \(sql: Self.storyColumns),
        (SELECT group_concat(name, char(10)) FROM seen JOIN feeds ON feeds.id = seen.feed WHERE story = stories.id),
        (SELECT min(in_baseline) FROM seen WHERE story = stories.id)
      FROM stories WHERE first_at >= \(since) ORDER BY rowid
      """
    ) { row in
      visit(row.recordedStory(), row.next(), row.next())
      return true
    }
  }

  /// Adds to the story's account. An event with a `subject` replaces the last one on that subject.
  public func note(_ text: String, about id: StoryID, subject: String? = nil, now: Date) throws(StoreError) {
    if let subject { try database.run("DELETE FROM events WHERE story = \(id) AND subject = \(subject)") }
    try database.run(
      "INSERT INTO events (story, subject, at, text) VALUES (\(id), \(subject), \(now), \(text))")
  }

  public func events(about id: StoryID) throws(StoreError) -> [(time: Date, text: String)] {
    try database.rows("SELECT at, text FROM events WHERE story = \(id) ORDER BY rowid") {
      ($0.next(), $0.next())
    }
  }

  public func sightings(of id: StoryID) throws(StoreError) -> [Sighting] {
    try database.rows(
      "SELECT name, first_at, in_baseline FROM seen JOIN feeds ON feeds.id = feed WHERE story = \(id) ORDER BY first_at, feed"
    ) { Sighting(feed: $0.next(), time: $0.next(), isBaseline: $0.next()) }
  }
}

extension Row {
  mutating func recordedStory() -> RecordedStory {
    let story = Story(
      id: next(), kind: next(), title: optional(), url: optional(),
      discussion: optional(),
      author: optional(), coauthors: next(), tags: next(), time: optional(), score: optional(),
      comments: optional(), text: optional(),
      image: optional(), publisher: optional())
    return RecordedStory(story: story, feed: next(), rank: optional(), firstSeen: next())
  }
}
