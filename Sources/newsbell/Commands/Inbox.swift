import App
import Config
import FoundationEssentials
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
    let order: InboxOrder = context.arguments.has(.best) ? .best(at: now) : .newest(before: .max)
    let limit: Int = try context.listLimit(isForReading: !wantsLines)
    func scan(_ visit: (InboxEntry, Sieve.Catch) -> Void) throws(StoreError) {
      try store.searchInbox(shelf, with: sieve, in: order, limit: limit, now: now, visit)
    }
    if context.wantsJSON {
      try scan { entry, _ in context.console.print(JSON.encode(entry)) }
      return .success
    }
    if wantsLines {
      try scan { entry, _ in
        for story in [entry] + entry.followers {
          context.console.print(PickerLine(story, isFollower: story != entry).text)
        }
      }
      return .success
    }
    var shown = 0
    try context.console.print(table: StoryTable.columns(extra: ["MARKS", "FOR"])) { add in
      shown = 0
      try scan { entry, caught in
        for row in entry.rows(titled: StoryTable.title(of: caught), on: shelf, now: now) { add(row) }
        shown += 1
      }
    }
    guard shown > 0 else {
      let nothing: [Shelf: String] = [
        .unread: "Nothing is unread; --all shows what you have read.", .saved: "Nothing is saved.",
      ]
      context.console.remark(
        book.entries.isEmpty ? nothing[shelf] ?? "Nothing has been announced yet." : "No story matches.")
      return .success
    }
    if book.entries.isEmpty, case let more = try store.count(shelf) - shown, more > 0 {
      context.console.remark("And \(more.grouped) more; --limit shows them, as does `newsbell web`.")
    }
    return .success
  }
}

extension InboxEntry {
  /// Its own, and one for each story that tells the same news.
  fileprivate func rows(titled title: StyledText, on shelf: Shelf, now: Date) -> [TextTable.Row] {
    let marks: [String?] = [
      shelf != .unread && !isRead ? "unread" : nil, shelf != .saved && isSaved ? "saved" : nil,
      isLiked.map { $0 ? "liked" : "disliked" },
    ]
    let extra: [String?] = [marks.compactMap { $0 }.joined(separator: ", "), cause]
    return [StoryTable.row(story, title: title, extra: extra, showsID: true, now: now)]
      + followers.map { follower in
        let title: StyledText = StyledText("↳ ", .faint) + StoryTable.title(of: follower.story)
        return StoryTable.row(follower.story, title: title, extra: [nil, nil], showsID: true, now: now)
      }
  }
}
