import Config
import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Store
import Text

/// One story's path through newsbell.
public struct Account: Encodable {
  public struct Event: Encodable {
    public let time: Date
    public let text: String
  }

  public let id: String
  public var seen: Bool = false
  /// What became of it and why, in a sentence or two.
  public var answer: String?
  public var title: String?
  public var url: String?
  public var priority: Int?
  /// The priority in words, and then each of its parts.
  public var priorityAccount: [String]?
  public var events: [Event] = []
  public private(set) var story: Story?

  private enum CodingKeys: String, CodingKey {
    case id, seen, answer, title, url, priority, events
    case priorityAccount = "priority_account"
  }

  public init(unseen id: String) {
    self.id = id
  }

  /// Without a `configuration`, its priority goes unexplained.
  public init(of id: StoryID, in store: Store, configuration: Configuration?, under revision: Fingerprint?)
    throws(StoreError)
  {
    self.id = id.rawValue
    let record: RecordedStory? = try store.story(id)
    story = record?.story
    title = story?.headline
    url = story?.url
    let sightings: [Sighting] = try store.sightings(of: id)
    let decisions: [(time: Date, text: String)] = try store.events(about: id)
    events = sightings.map {
      Event(
        time: $0.time,
        text: "seen in \($0.feed)" + ($0.isBaseline ? ", in its baseline, which announces nothing" : ""))
    }
    events += decisions.flatMap { time, text in
      text.split(separator: "\n").map { Event(time: time, text: String($0)) }
    }
    events.sort { $0.time < $1.time }
    if decisions.isEmpty, let last = sightings.last(where: { !$0.isBaseline }) {
      events.append(Event(time: last.time, text: "what was decided is older than the history that is kept"))
    }
    if events.isEmpty, let record {
      events.append(Event(time: record.firstSeen, text: "not announced: no poll has come to it yet"))
    }
    let waiting: [OutboxEntry] = try store.outbox(.story(id), asUnder: revision)
    let answer: String = try Self.answer(
      of: id, events: events, waiting: waiting, away: configuration?.awayOutput?.name, in: store)
    events += waiting.map { entry in
      Event(
        time: events.last?.time ?? entry.queuedAt,
        text: "\(entry.isParked ? "parked" : "still queued") for \(entry.output)"
          + (entry.waitingFor.map { ": \($0)" } ?? ""))
    }
    let entry: InboxEntry? = try store.inboxEntry(id)
    priority = entry?.announcement.priority
    if let record, let configuration {
      let own: Priority = try Ranker(store: store, configuration: configuration).priority(
        of: record, from: record.feed)
      explain(own, isOfGroup: entry?.followers.isEmpty == false)
      if configuration.usesTaste {
        priorityAccount? += Self.neighbours(of: record.story, among: try store.lessons())
      }
    }
    if let entry {
      events += entry.followers.map {
        Event(
          time: $0.time,
          text:
            "grouped under it as the same news: \($0.story.id), \"\($0.story.headline.shortened(toBytes: 120))\""
        )
      }
      events.append(
        Event(
          time: events.last?.time ?? entry.time,
          text: "in the inbox, \(entry.isRead ? "read" : "unread")" + (entry.isSaved ? " and saved" : "")
            + (entry.isLiked.map { $0 ? ", liked" : ", disliked" } ?? "")))
    }
    seen = !events.isEmpty
    if seen { self.answer = answer }
  }

  /// Likes or dislikes are named only if they have moved the story. Likes lift many a stranger by one point.
  private static func neighbours(of story: Story, among lessons: [Lesson]) -> [String] {
    [Lesson.Signal.like, .dislike].compactMap { signal in
      let others: [Lesson] = lessons.filter { $0.signal == signal && $0.title != story.subject }
      let points: Int = Taste(others)?.points(title: story.subject, site: nil) ?? 0
      guard signal == .like ? points > 1 : points < 0 else { return nil }
      return Taste.nearest(to: story.subject, among: others).map {
        "the nearest story that you \(signal)d is \"\($0)\""
      }
    }
  }

  private mutating func explain(_ own: Priority, isOfGroup: Bool) {
    let value: Int = priority ?? own.value
    priority = value
    let basis: String =
      isOfGroup && value > own.value
      ? "as the best story of its group; by itself \(own.value)"
      : "where \(Announcement.ordinaryPriority) is ordinary"
    priorityAccount = ["priority \(value) of 100, \(basis)"] + own.account
  }
}

extension Store {
  /// The stories that a typed id, link or address of a discussion can mean; nil if it is none of those.
  func stories(meantBy typed: String) throws(StoreError) -> [StoryID]? {
    let named: [StoryID] = SourceKind.all.compactMap { $0.story(typed) }
    if let link = Link(typed: typed) {
      let direct: [StoryID] = try Link(typed: Link.direct(typed)).map(stories(linkingTo:)) ?? []
      return (named + (try stories(linkingTo: link)) + direct).uniqued
    }
    return named.isEmpty ? nil : named + (try named.map(stories(withAlias:))).joined()
  }
}
