import App
import Config
import Rules
import Text

extension Command {
  private static let kinds: [String] = [
    "bash", "zsh", "fish", "man", "man5", "config", "feeds", "outputs", "topics",
  ]

  static let generate: Command = Command(
    name: "generate",
    operands: Operands(synopsis: kinds.joined(separator: "|"), count: 1...1, completion: .words(kinds)),
    summary: "print completions, a manual page or the example config",
    details:
      "Prints a shell's completion script, the manual page of the commands or of the config, the example config, or the names of the feeds, outputs or topics for a shell to complete.",
    examples: ["generate fish > ~/.config/fish/completions/newsbell.fish"]
  ) { context in
    switch context.arguments.operands[0] {
    case "bash": context.console.print(ShellCompletions.bash)
    case "zsh": context.console.print(ShellCompletions.zsh)
    case "fish": context.console.print(ShellCompletions.fish)
    case "man": context.console.print(ManualPage.text)
    case "man5": context.console.print(ConfigManualPage.text)
    case "config": context.console.print(exampleConfig.trimmed)
    case "feeds": for feed in try context.configFile.load().allFeeds { context.console.print(feed.name) }
    case "outputs": for output in try context.configFile.load().outputs { context.console.print(output.name) }
    case "topics": for topic in try context.catalog().all { context.console.print(topic.name) }
    case let other: throw UsageError("cannot generate `\(other)`; \(other.suggestion(among: kinds))")
    }
    return .success
  }
}
