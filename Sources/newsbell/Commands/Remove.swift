import Config
import Feeds
import Model
import Text

extension Command {
  static let remove: Command = Command(
    name: "remove", operands: Operands(synopsis: "NAME", count: 1...1, completion: .feeds),
    summary: "remove a feed",
    details:
      "Takes a feed's table out of the config. What it has seen is kept for as long as the history is.",
    examples: ["remove lwn"], writesConfig: true
  ) { context in
    let name: String = context.arguments.operands[0]
    try context.configFile.edit { editor in
      if SourceKind.all.flatMap(\.builtIn).contains(where: {
        $0.name == name && $0.isEnabled
          && $0.source.identity == editor.configuration.feed(named: name)?.source.identity
      }) {
        throw Failure("`\(name)` is built in; to turn it off, put enabled = false under [feeds.\(name)]")
      }
      guard try editor.removeFeed(named: name) else {
        throw Failure(
          "there is no feed `\(name)` in the config; \(name.suggestion(among: editor.configuration.feeds.map(\.name)))"
        )
      }
    }
    context.say("Removed \(name).", json: FeedChange(feed: name, url: nil, changed: true))
    return .success
  }
}
