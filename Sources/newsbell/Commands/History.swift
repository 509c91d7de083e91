import App
import Config
import FoundationEssentials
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
    let limit: Int = try context.listLimit(isForReading: !isDocument)
    let configuration: Configuration = try context.configFile.load()
    let book: RuleBook = try context.arguments.query(topics: configuration.catalog) ?? RuleBook([])
    let (sieve, now) = (context.sieve(book, under: configuration), context.now)
    let (store, console) = (try context.store(), context.console)
    let revision: Fingerprint? = context.comingRevision(of: configuration)
    func scan(_ visit: (PastAnnouncement, Sieve.Catch) -> Void) throws(StoreError) {
      var room: Int = limit
      try store.scanAnnouncements(asUnder: revision) { past in
        guard let caught = sieve.search(past.entry, now: now) else { return true }
        visit(past, caught)
        room -= 1
        return room > 0
      }
    }
    if context.wantsJSON {
      try scan { past, _ in console.print(JSON.encode(HistoryLine(past: past))) }
    } else if context.arguments.has(.html) {
      try StandalonePage.write(title: "History", now: now, zone: context.zone, to: console.print) { add in
        try scan { past, _ in add(past.entry) }
      }
    } else if context.arguments.has(.atom) {
      try AtomFeed.write(now: now, to: console.print) { add in try scan { past, _ in add(past.entry) } }
    } else {
      let count: Int = try console.print(table: StoryTable.columns(extra: ["ANNOUNCED", "OUTPUTS", "FOR"])) {
        add in
        try scan { past, caught in add(past.row(titled: StoryTable.title(of: caught), now: now)) }
      }
      if count == 0 {
        console.remark(
          book.entries.isEmpty ? "Nothing has been announced yet." : "Nothing that was announced matches.")
      }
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

  fileprivate func row(titled title: StyledText, now: Date) -> TextTable.Row {
    let outputs: String? = openOutputs?.sorted { $0.key < $1.key }.map { "\($0.key): \($0.value)" }.joined(
      separator: ", ")
    return StoryTable.row(
      entry.story, title: title, extra: [(now - entry.time).ago, outputs, entry.cause], now: now)
  }
}

private struct HistoryLine: Encodable {
  let past: PastAnnouncement

  func encode(to encoder: any Encoder) throws {
    try past.entry.encode(to: encoder)
    var fields = encoder.container(keyedBy: JSONKey.self)
    try fields.encodeIfPresent(past.openOutputs, forKey: "outputs")
  }
}
