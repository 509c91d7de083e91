import App
import Config
import Model
import Rules
import Store
import Text

extension Option {
  fileprivate static let all: Option = Option(
    name: "all", summary: "every unread story, or those that match the query")
}

extension Command {
  static let read: Command = marking(.read, summary: "mark stories as read", options: [.all])
  static let unread: Command = marking(.unread, summary: "mark stories as unread")
  static let save: Command = marking(.save, summary: "keep stories for good")
  static let unsave: Command = marking(
    .unsave, summary: "let saved stories go with the history, once read")

  private static func marking(_ mark: Mark, summary: String, options: [Option] = []) -> Command {
    Command(
      name: mark.rawValue,
      operands: options.isEmpty
        ? Operands(synopsis: "ID…", count: 1...Int.max)
        : Operands(synopsis: "[ID…|QUERY]", count: 0...Int.max, allowsHyphen: true),
      options: options, summary: summary,
      details:
        "\(summary.capitalizedFirst). Name each by its id, its link or its discussion page. If one is not in the inbox, none is changed.",
      examples: ["\(mark.rawValue) 8863"] + options.map { "\(mark.rawValue) --\($0.name) site:example.com" }
    ) { context in
      guard !context.arguments.has(.all) else { return try context.readAll() }
      guard !context.arguments.operands.isEmpty else {
        throw UsageError("give a story's ID or --all; usage: newsbell \(context.arguments.command.synopsis)")
      }
      let ids: [StoryID] = try context.arguments.operands.flatMap(context.actions.inboxStories).uniqued
      let outcome: Outcome = try context.actions.mark(ids.map { ($0, mark) })
      let store: Store = try context.store()
      return try context.report(outcome) { try store.inboxEntry(StoryID(rawValue: $0.name)) }
    }
  }
}

extension Context {
  fileprivate func readAll() throws -> ExitCode {
    var search: Sieve?
    // With no query it works even while the config has an error.
    if !arguments.operands.isEmpty {
      let configuration: Configuration = try configFile.load()
      search = try arguments.query(topics: configuration.catalog).map { sieve($0, under: configuration) }
    }
    let (count, outcome): (Int, Outcome) = try actions.readAll(matching: search)
    return report(outcome) { _ in ["read": count] }
  }
}
