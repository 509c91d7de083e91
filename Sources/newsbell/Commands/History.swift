import Config
import Delivery
import FoundationEssentials
import Model
import Rules
import Store
import Text
import Watcher

extension Option {
  fileprivate static let html: Option = Option(name: "html", summary: "write one self-contained web page")
}

extension Command {
  static let history: Command = Command(
    name: "history", operands: .query, options: [.limit, .html], summary: "show what was announced",
    details:
      "Shows the announced stories that match the query, newest first: the last 30 on a terminal, and otherwise all that are kept.",
    examples: ["history", "history 'site:github.com' --limit 10", "history --html > news.html"]
  ) { context in
    let wantsPage = context.arguments.has(.html)
    guard !(wantsPage && context.wantsJSON) else {
      throw UsageError("--html and --json exclude each other; give one")
    }
    let book: RuleBook = try context.arguments.query() ?? RuleBook([])
    let limit: Int =
      try context.arguments.count(.limit)
      ?? (context.console.width == nil || context.wantsJSON || wantsPage ? .max : 30)
    let configuration: Configuration = try context.configFile.load()
    let now = context.clock.now

    var found: [(past: PastAnnouncement, title: StyledText)] = []
    try context.store().scanAnnouncements(asUnder: context.comingRevision(of: configuration)) { past in
      let judge = Judge(rules: book, feed: configuration.feed(onceNamed: past.announcement.feed ?? ""))
      let matcher: RuleMatcher = judge.examine(
        past.record.story, rank: past.record.rank, firstSeen: past.record.firstSeen, now: now)
      if book.entries.isEmpty || !judge.firing(matcher).isEmpty {
        found.append(
          (past, StoryTable.title(of: past.record.story, matcher: matcher, matching: book.entries)))
      }
      context.warnOnce(ofRunawaysIn: matcher)
      return found.count < limit
    }

    if wantsPage {
      context.console.print(
        DigestPage(
          title: "History", announcements: found.map(\.past.announcement), now: now, zone: context.clock.zone
        ).html)
    } else if context.wantsJSON {
      for (past, _) in found { context.console.print(JSON.encode(HistoryLine(past: past))) }
    } else if found.isEmpty {
      context.console.remark(
        book.entries.isEmpty ? "Nothing has been announced yet." : "Nothing that was announced matches.")
    } else {
      let rows: [(story: Story, title: StyledText, extra: [String?])] = found.map { past, title in
        let cause: String? =
          past.announcement.match.rules.joined(separator: ", ").nonEmpty ?? past.announcement.feed
        return (
          past.record.story, title,
          [
            (now - past.time).ago,
            past.outputs?.sorted { $0.key < $1.key }.map { "\($0.key): \($0.value)" }.joined(separator: ", "),
            cause,
          ]
        )
      }
      context.console.print(StoryTable.table(rows, extra: ["ANNOUNCED", "OUTPUTS", "FOR"], now: now))
    }
    return .success
  }
}

extension PastAnnouncement {
  /// How it stands at each output, unless all have had it.
  fileprivate var outputs: [String: String]? {
    guard !waiting.isEmpty || !parked.isEmpty else { return nil }
    let states: [(String, String)] = [(delivered, "delivered"), (waiting, "waiting"), (parked, "parked")]
      .flatMap { names, state in
        names.filter { !$0.isEmpty }.map { ($0, state) }
      }
    return Dictionary(states) { first, _ in first }
  }
}

private struct HistoryLine: Encodable {
  let past: PastAnnouncement

  func encode(to encoder: any Encoder) throws {
    try past.announcement.encode(to: encoder)
    var fields = encoder.container(keyedBy: JSONKey.self)
    try fields.encodeIfPresent(past.outputs, forKey: "outputs")
  }
}
