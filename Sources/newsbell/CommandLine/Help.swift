import Model
import Platform
import Text

/// The text of `--help`.
struct Help {
  static let versionLine: String = "newsbell \(version)"
  static let tagline: String = "desktop popups for the news that you care about"
  static let examples: [String] = [
    "init", "follow security", "watch swift \"open source\"", "add https://www.swift.org",
    "try 'rust score>=50'", "web",
  ]

  private static var manualFolder: String {
    File.folder(of: File.folder(of: Process.path)) + "/share/doc/newsbell"
  }

  private let width: Int

  init(width: Int?) {
    self.width = min(width ?? 80, 100)
  }

  func text(for command: Command?) -> String {
    guard let command else {
      return join([
        "newsbell: \(Self.tagline)".wrapped(to: width), ["Usage: newsbell COMMAND [OPTIONS]"],
        commands,
        options("Options:", Option.global), examples(Self.examples),
        "`newsbell COMMAND --help` explains a command, and `man 5 newsbell` the config. The guides are in \(Self.manualFolder)/guides.md."
          .wrapped(to: width),
      ])
    }
    return join([
      "Usage: newsbell \(command.synopsis)".wrapped(to: width), command.details.wrapped(to: width),
      options("Options:", command.options + Option.global), examples(command.examples),
    ])
  }

  private var commands: [String] {
    let widest: Int = Command.all.map(\.name.count).max() ?? 0
    let groups: [[String]] = Command.byTask.map { task, commands in
      ["\(task):"] + columns(commands.map { ($0.name, $0.summary) }, atLeast: widest)
    }
    return Array(groups.joined(separator: [""]))
  }

  private func options(_ heading: String, _ options: [Option]) -> [String] {
    [heading]
      + columns(
        options.map { option in ((option.letter.map { "-\($0), " } ?? "") + option.synopsis, option.summary) }
      )
  }

  private func examples(_ examples: [String]) -> [String] {
    ["Examples:"] + examples.map { "  newsbell \($0)" }
  }

  private func columns(_ rows: [(term: String, meaning: String)], atLeast narrowest: Int = 0) -> [String] {
    let indent = 4 + max(narrowest, rows.map(\.term.count).max() ?? 0)
    return rows.flatMap { term, meaning in
      meaning.wrapped(to: max(20, width - indent)).enumerated().map { index, line in
        let start: String = index == 0 ? "  \(term)" : ""
        return start + String(repeating: " ", count: indent - start.count) + line
      }
    }
  }

  private func join(_ sections: [[String]]) -> String {
    sections.map { $0.joined(separator: "\n") }.joined(separator: "\n\n")
  }
}
