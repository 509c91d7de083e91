import Feeds
import FoundationEssentials
import Model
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
  public var title: String?
  public var url: String?
  public var events: [Event] = []
  public private(set) var story: Story?

  private enum CodingKeys: CodingKey {
    case id, seen, title, url, events
  }

  public init(unseen id: String) {
    self.id = id
  }

  public init(of id: StoryID, in store: Store, under revision: Fingerprint?) throws(StoreError) {
    self.id = id.rawValue
    story = try store.story(id)?.story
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
    events += try store.outbox(.story(id), asUnder: revision).map { entry in
      Event(
        time: events.last?.time ?? entry.queuedAt,
        text: "\(entry.isParked ? "parked" : "still queued") for \(entry.output)"
          + (entry.waitingFor.map { ": \($0)" } ?? ""))
    }
    if let entry = try store.inboxEntry(id) {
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
          text: "in the inbox, \(entry.isRead ? "read" : "unread")" + (entry.isSaved ? " and saved" : "")))
    }
    seen = !events.isEmpty
  }
}

extension Store {
  /// The stories that a typed id, link or address of a discussion can mean; nil if it is none of those.
  func stories(meantBy typed: String) throws(StoreError) -> [StoryID]? {
    let named: [StoryID] = SourceKind.all.compactMap { $0.story(typed) }
    if let link = Link(typed: typed) { return (named + (try stories(linkingTo: link))).uniqued }
    return named.isEmpty ? nil : named + (try named.map(stories(withAlias:))).joined()
  }
}
