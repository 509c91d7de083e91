import App
import Config
import Model
import Page
import Rules
import Store
import Text

extension Option {
  fileprivate static let html: Option = Option(name: "html", summary: "write one self-contained web page")
  fileprivate static let atom: Option = Option(name: "atom", summary: "write an Atom feed")
}

extension Command {
  static let history: Command = Command(
    name: "history", operands: .query, options: [.limit, .html, .atom], summary: "show what was announced",
    details:
      "Shows the announced stories that match the query, newest first: the last 30 on a terminal, and otherwise all that are kept.",
    examples: ["history", "history 'site:github.com' --limit 10", "history --html > news.html"]
  ) { context in
    try context.arguments.requireAtMostOne(of: [.html, .atom, .json])
    let isDocument = context.arguments.has(.html) || context.arguments.has(.atom)
    var room: Int = try context.listLimit(isForReading: !isDocument)
    let configuration: Configuration = try context.configFile.load()
    let book: RuleBook = try context.arguments.query(topics: configuration.catalog) ?? RuleBook([])
    let (sieve, now) = (context.sieve(book, under: configuration), context.now)
    var found: [(past: PastAnnouncement, caught: Sieve.Catch)] = []
    try context.store().scanAnnouncements(asUnder: context.comingRevision(of: configuration)) { past in
      guard let caught = sieve.search(past.entry, now: now) else { return true }
      if context.wantsJSON {
        context.console.print(JSON.encode(HistoryLine(past: past)))
      } else {
        found.append((past, caught))
      }
      room -= 1
      return room > 0
    }
    if context.arguments.has(.html) {
      context.console.print(
        StandalonePage(title: "History", entries: found.map(\.past.entry), now: now, zone: context.zone).html)
    } else if context.arguments.has(.atom) {
      context.console.print(AtomFeed(entries: found.map(\.past.entry), now: now).xml)
    } else if !found.isEmpty {
      let rows: [(story: Story, title: StyledText, extra: [String?])] = found.map { past, caught in
        let outputs: String? = past.openOutputs?.sorted { $0.key < $1.key }.map { "\($0.key): \($0.value)" }
          .joined(separator: ", ")
        return (
          past.entry.story, StoryTable.title(of: caught),
          [(now - past.entry.time).ago, outputs, past.entry.cause]
        )
      }
      context.console.print(StoryTable.table(rows, extra: ["ANNOUNCED", "OUTPUTS", "FOR"], now: now))
    } else if !context.wantsJSON {
      context.console.remark(
        book.entries.isEmpty ? "Nothing has been announced yet." : "Nothing that was announced matches.")
    }
    return .success
  }
}

extension Context {
  /// `--limit`, or else a screenful for a person and everything for a program.
  func listLimit(isForReading: Bool) throws(UsageError) -> Int {
    try arguments.count(.limit) ?? (isForReading && console.width != nil && !wantsJSON ? 30 : .max)
  }
}

extension InboxEntry {
  /// What matched, or else the feed.
  var cause: String? { announcement.labels.joined(separator: ", ").nonEmpty ?? announcement.feed }
}

extension PastAnnouncement {
  /// How it stands at each output, unless all have had it.
  fileprivate var openOutputs: [String: String]? { isDeliveredEverywhere ? nil : outputs }
}

private struct HistoryLine: Encodable {
  let past: PastAnnouncement

  func encode(to encoder: any Encoder) throws {
    try past.entry.encode(to: encoder)
    var fields = encoder.container(keyedBy: JSONKey.self)
    try fields.encodeIfPresent(past.openOutputs, forKey: "outputs")
  }
}
