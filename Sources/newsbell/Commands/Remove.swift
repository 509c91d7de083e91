import Config
import Feeds
import Model
import Reports
import Runtime
import Store
import Text
import Watcher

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
    examples: ["remove lwn", "remove --dead"], writesConfig: true
  ) { context in
    guard context.arguments.has(.dead) == context.arguments.operands.isEmpty else {
      throw UsageError("give a feed's NAME or --dead; usage: newsbell \(context.arguments.command.synopsis)")
    }
    let removed: [String] = try context.configFile.edit { editor in
      let configuration = editor.configuration
      let names: [String] =
        try context.arguments.operands.first.map { [$0] } ?? deadFeeds(of: configuration, in: context)
      for name in names { try editor.removeFeed(named: name) }
      return names
    }
    for name in removed {
      context.say("Removed \(name).", json: FeedChange(feed: name, url: nil, changed: true))
    }
    if removed.isEmpty { context.console.remark("No feed has failed for a day while others worked.") }
    return .success
  }

  @EventLoop
  private static func deadFeeds(of configuration: Configuration, in context: Context) throws -> [String] {
    // The editor's config has no secrets, and without them every feed that uses one would seem changed.
    let timetable = Timetable(
      try context.configFile.optional.load(), records: try context.store().feedRecords(),
      zone: context.clock.zone)
    return timetable.failing().filter { !configuration.isOnWithoutTable($0) }
  }
}
