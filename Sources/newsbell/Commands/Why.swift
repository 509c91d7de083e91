import Config
import Feeds
import FoundationEssentials
import Model
import Store
import Text

extension Command {
  static let why: Command = Command(
    name: "why", operands: Operands(synopsis: "ID|URL", count: 1...1),
    summary: "tell what happened to a story",
    details: """
      Tells where and when a story was seen, which rule matched or failed on what, and whether it was muted, a duplicate, \
      held or delivered. Name it by its id, its link or its discussion page.
      """,
    examples: ["why 8863", "why https://example.org/post"]
  ) { context in
    let typed = context.arguments.operands[0].trimmed
    let store: Store = try context.store()
    // A config with an error takes nothing from the account.
    let revision: Fingerprint? = context.comingRevision(of: try? context.configFile.load())
    let accounts: [Account] = try ids(meantBy: typed, in: store).map {
      try Account(of: $0, in: store, under: revision)
    }
    .filter(\.seen)
    if accounts.isEmpty {
      context.say(
        "\(typed): never seen. No watched feed has listed it lately; a story in a Hacker News baseline is known only by its id.",
        json: Account(unseen: typed))
    }
    for (index, account) in accounts.enumerated() {
      guard !context.wantsJSON else {
        context.console.print(JSON.encode(account))
        continue
      }
      if index > 0 { context.console.print("") }
      context.console.print(
        [account.title, "(\(account.id))"].compactMap { $0 }.joined(separator: " "), after: StyledText(nil))
      if let url = account.url { context.console.print(StyledText(url, .faint)) }
      for event in account.events {
        context.console.print(
          event.text, after: StyledText("  \(context.clock.zone.stamp(event.time))  ", .faint))
      }
    }
    return .success
  }

  private static func ids(meantBy text: String, in store: Store) throws -> [StoryID] {
    let named: [StoryID] = SourceKind.all.compactMap { $0.story(text) }
    guard let link = Link(typed: text) else {
      if !named.isEmpty { return try named + named.flatMap(store.stories(withAlias:)) }
      throw UsageError(
        "`\(text)` is neither a story's id nor a link; give one such as 8863 or https://example.org/post")
    }
    return named + (try store.stories(linkingTo: link)).filter { !named.contains($0) }
  }
}

/// One story's path through newsbell.
private struct Account: Encodable {
  struct Event: Encodable {
    let time: Date
    let text: String
  }

  let id: String
  var seen: Bool = false
  var title: String?
  var url: String?
  var events: [Event] = []

  init(unseen id: String) {
    self.id = id
  }

  init(of id: StoryID, in store: Store, under revision: Fingerprint?) throws(StoreError) {
    self.id = id.rawValue
    let story: Story? = try store.story(id)?.story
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
    seen = !events.isEmpty
  }
}
