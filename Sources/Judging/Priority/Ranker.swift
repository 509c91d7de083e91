import Config
import Feeds
import FoundationEssentials
import Model
import Rules
import Store
import Text

/// Gathers what a story's priority is made from, and keeps the priorities in the inbox up to date. One lasts for one
/// transaction or command.
public final class Ranker {
  /// A new lesson moves the priorities of so many of the inbox's latest stories.
  private static let mostRetasted: Int = 2_000
  /// And an edit to the `less` rules, of so many.
  private static let mostLessened: Int = 10_000
  /// What is stored in place of a taste.
  private static let (tasteIsOff, noTaste): (String, String) = ("off", "none")

  private let store: Store
  private let configuration: Configuration
  private var habitsByFeed: [String: FeedHabits] = [:]
  /// Nil until it has been read.
  private var knownTaste: Taste??

  public init(store: Store, configuration: Configuration) {
    self.store = store
    self.configuration = configuration
  }

  /// A story that a command has come by, as it would be announced now.
  public func announcement(of matcher: RuleMatcher, from feed: String?, match: MatchInfo = MatchInfo())
    throws(StoreError) -> Announcement
  {
    let settings: FeedSettings = configuration.feed(onceNamed: feed ?? "")
    let priority = Priority(
      of: matcher.story, forecast: matcher.forecast, from: settings, habits: try habits(of: settings.name),
      match: match, taste: try tastePoints(of: matcher.story),
      lessReason: lessReason(in: settings) { $0.examine(matcher.story, rank: matcher.rank, now: matcher.now) }
    )
    return Announcement(matcher.story, feed: feed, match: match, priority: priority.value)
  }

  /// A recorded story's, whether or not it was announced.
  public func priority(of record: RecordedStory, from feed: String) throws(StoreError) -> Priority {
    if let standing = try store.standing(of: record.story.id) {
      return priority(by: standing, taste: standing.taste)
    }
    let settings: FeedSettings = configuration.feed(onceNamed: feed)
    return Priority(
      of: record.story, forecast: record.forecast, from: settings, habits: try habits(of: feed),
      taste: try tastePoints(of: record.story),
      lessReason: lessReason(in: settings) { $0.examine(record, now: record.firstSeen) })
  }

  /// Records a story as it has just been fetched, and moves its priority with its numbers. `rank` is its place in
  /// the list that it came from, if that is `top`.
  public func record(_ story: Story, from feed: FeedSettings, rank place: Int?, now: Date) throws(StoreError)
  {
    var forecast: Int?
    if feed.source.traits.scale == .hackerNews {
      let rank: Int? = if let place { place } else { try store.presentRank(of: story.id) }
      forecast = Forecast.peak(of: story, rank: rank, at: now)
    }
    try store.record(story, feed: feed.name, rank: place, forecast: forecast, now: now)
    if story.score != nil { try rank(story.id) }
  }

  /// Works out anew the priority of a story, if it is in the inbox.
  public func rank(_ id: StoryID) throws(StoreError) {
    guard let standing = try store.standing(of: id) else { return }
    let taste: Int = try tastePoints(of: standing.record.story)
    try store.setPriority(priority(by: standing, taste: taste).value, taste: taste, of: id)
  }

  /// For the inbox that a migration, a salvage or an edit to the `less` rules has left.
  func rankTheUnranked() throws(StoreError) {
    let keys: [String] = configuration.rules.lessRules.map(\.rule.key.description)
    try store.unrank(latest: Self.mostLessened, unlessUnder: keys.isEmpty ? nil : Fingerprint(keys))
    let unranked: [StoryID] = try store.unrankedStories()
    guard !unranked.isEmpty else { return }
    try store.transaction { () throws(StoreError) in
      for id in unranked { try rank(id) }
    }
  }

  /// Learns anew if there is a new lesson, or taste was turned on or off, and moves the priorities that this changes.
  public func catchUpWithTaste() throws(StoreError) {
    let stored: String? = try store.learnedTaste()
    guard stored == nil || (stored == Self.tasteIsOff) == configuration.usesTaste else { return }
    try store.transaction { () throws(StoreError) in
      let taste: Taste? = try taste()
      try store.setLearnedTaste(
        taste.map(JSON.encode) ?? (configuration.usesTaste ? Self.noTaste : Self.tasteIsOff))
      for (story, points) in try store.tastedStories(latest: taste == nil ? nil : Self.mostRetasted) {
        guard try tastePoints(of: story) != points else { continue }
        try rank(story.id)
        if let first = try store.first(over: story.id) { try rank(first) }
      }
    }
  }

  /// For a story that has just been announced. `others` are the earlier stories that told the same news.
  func admit(_ story: Story, from feed: FeedSettings, urgency: Urgency, besides others: [StoryID])
    throws(StoreError)
  {
    let sources: [String] = try count(story, from: feed, asSourceOf: others)
    if sources.count > 1 { try store.setSources(sources, of: story.id) }
    try note(urgency, of: story.id, from: feed)
  }

  func note(_ urgency: Urgency, of id: StoryID, from feed: FeedSettings) throws(StoreError) {
    try store.save(habits(of: feed.name), urgency: urgency, of: id)
    try rank(id)
  }

  /// Notes on each of the earlier stories that this one tells its news too. Returns all their sources.
  @discardableResult
  func count(_ story: Story, from feed: FeedSettings, asSourceOf others: [StoryID]) throws(StoreError)
    -> [String]
  {
    var all: [String] = []
    for id in others.uniqued {
      guard let standing = try store.standing(of: id) else { continue }
      let own: String = source(of: standing.record.story, in: configuration.feed(onceNamed: standing.feed))
      let known: [String] = standing.sources.isEmpty ? [own] : standing.sources
      let sources = Array((known + [source(of: story, in: feed)]).uniqued.prefix(Priority.mostSources))
      all += sources
      guard sources != known else { continue }
      try store.setSources(sources, of: id)
      try rank(id)
    }
    return Array(all.uniqued.prefix(Priority.mostSources))
  }

  /// A feed is one source however often it repeats itself. On Hacker News, where anyone may post, each site is one.
  private func source(of story: Story, in feed: FeedSettings) -> String {
    let isPosted = feed.source.traits.interest == .firehose && story.id.hackerNewsNumber != nil
    return isPosted ? "\(story.site ?? "a post") on Hacker News" : feed.name.oneLine
  }

  private func priority(by standing: Standing, taste: Int) -> Priority {
    let (record, feed) = (standing.record, configuration.feed(onceNamed: standing.feed))
    return Priority(
      of: record.story, forecast: record.forecast, from: feed, habits: standing.habits, match: standing.match,
      sources: standing.sources, taste: taste,
      lessReason: lessReason(in: feed) { $0.examine(record, now: record.firstSeen) })
  }

  private func lessReason(in feed: FeedSettings, _ examine: (Judge) -> RuleMatcher) -> String? {
    guard !configuration.rules.lessRules.isEmpty else { return nil }
    let judge = Judge(rules: configuration.rules, feed: feed)
    return judge.lessReason(for: examine(judge))
  }

  private func tastePoints(of story: Story) throws(StoreError) -> Int {
    try taste()?.points(title: story.subject, site: story.site) ?? 0
  }

  /// What is stored only saves learning it again, so one that cannot be read is learned again.
  private func taste() throws(StoreError) -> Taste? {
    guard configuration.usesTaste else { return nil }
    if let knownTaste { return knownTaste }
    let stored: String? = try store.learnedTaste()
    var taste: Taste?
    if stored != Self.noTaste {
      taste = stored.flatMap { try? JSON.decode(Taste.self, from: Array($0.utf8)) }
      if taste == nil { taste = Taste(try store.lessons()) }
    }
    knownTaste = taste
    return taste
  }

  private func habits(of feed: String) throws(StoreError) -> FeedHabits {
    if let known = habitsByFeed[feed] { return known }
    let habits: FeedHabits = try store.habits(ofFeed: feed)
    habitsByFeed[feed] = habits
    return habits
  }
}
