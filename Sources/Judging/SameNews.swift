import Config
import Delivery
import Feeds
import FoundationEssentials
import Model
import Rules
import Store
import Text

/// Finds the recent story that an announced one repeats. It keeps what it has read and parsed, so that a poll of
/// thousands of entries reads each earlier title once.
final class SameNews {
  private final class Recent {
    let story: Story
    let headline: Headline
    let feed: String
    let site: String?
    let isLogEntry: Bool

    init?(_ story: Story, from feed: String, isLog: Bool) {
      guard let headline = Headline(story) else { return nil }
      self.story = story.withText(shortenedTo: 0)
      self.headline = headline
      self.feed = feed
      site = story.site
      isLogEntry = story.kind == .article && (isLog || story.link?.isOfReleasesOrIncidents == true)
    }

    /// A publisher does not tell the same news twice, and two projects' releases or incidents are each their own,
    /// however alike the titles are.
    func canRepeat(_ other: Recent) -> Bool {
      let isSibling = story.kind == .article && feed == other.feed && site == other.site
      return !isSibling && !(isLogEntry && other.isLogEntry)
    }
  }

  /// So many resembling titles are compared word by word, which bounds the cost of a feed whose titles are all alike.
  private static let mostCompared: Int = 12
  /// A poll that announces more is a flood, which makes one digest however it is grouped.
  private static let mostAdmitted: Int = 10_000

  private let store: Store
  private let configuration: Configuration
  private let now: Date
  private let groupingOutputs: Set<String>
  private var stories: [StoryID: Recent?] = [:]
  private var admitted: Int = 0
  private var logFeeds: [String: Bool] = [:]

  init(store: Store, configuration: Configuration, now: Date) {
    self.store = store
    self.configuration = configuration
    self.now = now
    let outputs: [OutputSettings] = configuration.standIn == nil ? configuration.outputs : []
    groupingOutputs = Set(outputs.filter(\.attention.groups).map(\.name))
  }

  /// Returns the story that it stands under at each output where there is one. Later stories can then stand under it.
  func admit(_ story: Story, from feed: FeedSettings, deliveries: [Routing.Delivery]) throws(StoreError)
    -> [String: Story]
  {
    admitted += 1
    guard admitted <= Self.mostAdmitted,
      deliveries.contains(where: { $0.output.map(groupingOutputs.contains) == true }),
      let new = Recent(story, from: feed.name, isLog: isLog(feed.name))
    else { return [:] }
    let alike: [Recent] = try storiesAlike(to: new)
    var firsts: [String: Story] = [:]
    for delivery in deliveries where delivery.match.urgency != .critical && !delivery.match.isUpdate {
      guard let output = delivery.output, groupingOutputs.contains(output) else { continue }
      firsts[output] = try first(for: new, among: alike, at: output, milestones: delivery.milestones)
    }
    stories[story.id] = new
    try store.index(story.id, by: new.headline.keys, sketch: new.headline.sketch, at: now)
    return firsts
  }

  private func storiesAlike(to new: Recent) throws(StoreError) -> [Recent] {
    var resembling: [Recent] = []
    var met: Set<StoryID> = [new.story.id]
    for key in new.headline.keys where resembling.count < Self.mostCompared {
      for id in try store.headlines(with: key, at: now, where: new.headline.mayResemble) {
        guard resembling.count < Self.mostCompared, met.insert(id).inserted, let other = try recent(id) else {
          continue
        }
        if new.canRepeat(other), other.headline.resembles(new.headline) { resembling.append(other) }
      }
    }
    return resembling.filter { $0.headline.isSameNews(as: new.headline) }
  }

  private func first(for new: Recent, among alike: [Recent], at output: String, milestones: [MatchInfo])
    throws(StoreError) -> Story?
  {
    for other in alike {
      guard let id = try store.firstOfGroup(other.story.id, at: output, now: now),
        try hasHad(milestones, from: new.feed, with: other.story.id)
      else { continue }
      if id == new.story.id { return other.story }
      // A chain must not join what a direct comparison would keep apart.
      if let first = try recent(id), new.canRepeat(first), !first.headline.contradicts(new.headline) {
        return first.story
      }
    }
    return nil
  }

  /// Whether each milestone has announced the other story too.
  private func hasHad(_ milestones: [MatchInfo], from feed: String, with other: StoryID) throws(StoreError)
    -> Bool
  {
    guard !milestones.isEmpty else { return true }
    let had = Set(try store.causes(of: other))
    return milestones.allSatisfy { milestone in
      let causes: [Cause] = milestone.isMatched ? milestone.causes.filter(\.isRule) : [Cause(.feed, feed)]
      return !had.isDisjoint(with: causes)
    }
  }

  private func recent(_ id: StoryID) throws(StoreError) -> Recent? {
    if let known = stories[id] { return known }
    let found: Recent? = try store.story(id).flatMap {
      Recent($0.story, from: $0.feed, isLog: isLog($0.feed))
    }
    stories[id] = found
    return found
  }

  /// Whether the feed is one project's list of releases or incidents.
  private func isLog(_ name: String) -> Bool {
    if let known = logFeeds[name] { return known }
    let feed: FeedSettings = configuration.feed(onceNamed: name)
    let isLog =
      feed.source.traits.announcesUpdates || configuration.link(of: feed)?.isOfReleasesOrIncidents == true
    logFeeds[name] = isLog
    return isLog
  }
}

extension Link {
  /// The words by which forges, package indexes and status pages name those lists and their entries.
  private static let logWords: Set<Substring> = [
    "release", "releases", "changelog", "commit", "commits", "incident", "incidents", "status", "statuspage",
  ]
  private static let logFiles: Set<String> = ["tags.atom", "history.atom", "history.rss"]

  fileprivate var isOfReleasesOrIncidents: Bool {
    let labels: [Substring] = host.split(separator: ".")
    let stems: [Substring] = path.split(separator: "/").map { $0.prefix { $0 != "." } }
    return labels.contains { $0.hasSuffix("status") || Self.logWords.contains($0) }
      || stems.contains(where: Self.logWords.contains) || steps.last.map(Self.logFiles.contains) == true
  }
}
