import App

extension Option {
  fileprivate static let dead: Option = Option(
    name: "dead", summary: "every feed that has failed for a day while others worked")
}

extension Command {
  static let remove: Command = Command(
    name: "remove", operands: Operands(synopsis: "[NAME]", count: 0...1, completion: .names("feeds")),
    options: [.dead],
    summary: "remove a feed, or all the dead ones",
    details:
      "Takes a feed's table out of the config. What it has seen is kept for as long as the history is.",
    examples: ["remove lwn", "remove --dead"], allowsMissingConfig: true
  ) { context in
    guard context.arguments.has(.dead) == context.arguments.operands.isEmpty else {
      throw UsageError("give a feed's NAME or --dead; usage: newsbell \(context.arguments.command.synopsis)")
    }
    let names: [String] = context.arguments.operands
    let outcome: Outcome =
      try names.isEmpty ? context.actions.removeDeadFeeds() : context.actions.removeFeeds(names)
    return context.report(outcome) { FeedChange(feed: $0.name, url: nil, changed: true) }
  }
}
