import App
import Config
import Model
import Rules
import Store
import Text

extension Option {
  fileprivate static let all: Option = Option(name: "all", summary: "show read stories too")
  fileprivate static let saved: Option = Option(name: "saved", summary: "show the saved stories")
  static let best: Option = Option(name: "best", summary: "list by priority, the best first")
  fileprivate static let lines: Option = Option(
    name: "lines", summary: "one plain line a story, for dmenu, rofi or fuzzel")
}

extension Command {
  static let inbox: Command = Command(
    name: "inbox", operands: .query, options: [.all, .saved, .best, .limit, .lines],
    summary: "show the unread stories",
    details:
      "Shows the unread stories that match the query, newest first: 30 on a terminal, and otherwise all. With --best they go by priority, the last three days before the rest. A story is unread until it is opened or marked read.",
    examples: [
      "inbox", "inbox --best", "inbox --saved rust", "inbox --lines | rofi -dmenu -i | newsbell open -",
    ]
  ) { context in
    try context.arguments.requireAtMostOne(of: [.all, .saved])
    try context.arguments.requireAtMostOne(of: [.lines, .json])
    let shelf: Shelf = context.arguments.has(.all) ? .all : context.arguments.has(.saved) ? .saved : .unread
    let wantsLines = context.arguments.has(.lines)
    let configuration: Configuration = try context.configFile.load()
    let book: RuleBook = try context.arguments.query(topics: configuration.catalog) ?? RuleBook([])
    let store: Store = try context.store(rankedUnder: configuration)
    let (sieve, now) = (context.sieve(book, under: configuration), context.now)
    var rows: [(story: Story, title: StyledText, extra: [String?])] = []
    var shown = 0
    let order: InboxOrder = context.arguments.has(.best) ? .best(at: now) : .newest(before: .max)
    try store.searchInbox(
      shelf, with: sieve, in: order, limit: context.listLimit(isForReading: !wantsLines), now: now
    ) {
      entry, caught in
      guard !context.wantsJSON else { return context.console.print(JSON.encode(entry)) }
      guard !wantsLines else {
        for story in [entry] + entry.followers {
          context.console.print(PickerLine(story, isFollower: story != entry).text)
        }
        return
      }
      let marks: [String?] = [
        shelf != .unread && !entry.isRead ? "unread" : nil, shelf != .saved && entry.isSaved ? "saved" : nil,
        entry.isLiked.map { $0 ? "liked" : "disliked" },
      ]
      rows.append(
        (
          entry.story, StoryTable.title(of: caught),
          [marks.compactMap { $0 }.joined(separator: ", "), entry.cause]
        ))
      rows += entry.followers.map {
        ($0.story, StyledText("↳ ", .faint) + StoryTable.title(of: $0.story), [nil, nil])
      }
      shown += 1
    }
    guard !context.wantsJSON, !wantsLines else { return .success }
    guard !rows.isEmpty else {
      let nothing: [Shelf: String] = [
        .unread: "Nothing is unread; --all shows what you have read.", .saved: "Nothing is saved.",
      ]
      context.console.remark(
        book.entries.isEmpty ? nothing[shelf] ?? "Nothing has been announced yet." : "No story matches.")
      return .success
    }
    context.console.print(StoryTable.table(rows, extra: ["MARKS", "FOR"], showsIDs: true, now: now))
    if book.entries.isEmpty, case let more = try store.count(shelf) - shown, more > 0 {
      context.console.remark("And \(more.grouped) more; --limit shows them, as does `newsbell web`.")
    }
    return .success
  }
}
