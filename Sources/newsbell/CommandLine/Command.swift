import Runtime

/// One entry of the table that drives parsing, help, completions and the manual page.
struct Command: Sendable {
  /// What a command takes besides options.
  struct Operands: Sendable {
    let synopsis: String
    let count: ClosedRange<Int>
    var completion: Completion = .nothing
    /// Whether a word that starts with one hyphen is an operand, as in the query `-oracle`.
    var allowsHyphen: Bool = false

    static let none: Operands = Operands(synopsis: "", count: 0...0)
    static let query: Operands = Operands(synopsis: "[QUERY]", count: 0...Int.max, allowsHyphen: true)
  }

  static let byTask: KeyValuePairs<String, [Command]> = [
    "Start": [.initialize, .run, .status, .doctor],
    "Choose what reaches you": [
      .watch, .unwatch, .topics, .follow, .unfollow, .mute, .unmute, .like, .dislike,
    ],
    "Add sources": [.add, .mentions, .remove, .import, .export, .list, .sources],
    "Read": [.web, .inbox, .open, .read, .unread, .save, .unsave, .history, .bar],
    "Decide when and where": [.pause, .resume, .poll, .phone, .pair, .send],
    "Understand and tune": [.try, .why, .stats, .check, .generate],
  ]
  static let all: [Command] = byTask.flatMap(\.value)

  let name: String
  var operands: Operands = .none
  var options: [Option] = []
  let summary: String
  let details: String
  /// Each without the leading "newsbell".
  let examples: [String]
  var allowsMissingConfig: Bool = false
  let run: @EventLoop (Context) async throws -> ExitCode

  var synopsis: String {
    ([name, operands.synopsis] + options.map { "[\($0.synopsis)]" }).filter { !$0.isEmpty }.joined(
      separator: " ")
  }
}

/// What a shell should offer for a value.
enum Completion: Equatable, Sendable {
  case nothing
  case files
  /// What `newsbell generate` lists of the config: "feeds", "outputs" or "topics".
  case names(String)
  case words([String])
}

struct Option: Equatable, Sendable {
  let name: String
  var letter: Character?
  /// The value's placeholder; nil for a switch.
  var value: String?
  var completion: Completion = .nothing
  let summary: String
  /// Whether the values of several uses are joined by commas, rather than the last one counting.
  var repeats: Bool = false
  /// Whether the words that follow its value are more values, once the command has an operand.
  var takesMany: Bool = false

  static let config: Option = Option(
    name: "config", value: "FILE", completion: .files, summary: "use this config file")
  static let state: Option = Option(
    name: "state", value: "FILE", completion: .files, summary: "use this state file")
  static let json: Option = Option(name: "json", summary: "print one JSON object a line")
  static let verbose: Option = Option(name: "verbose", letter: "v", summary: "log each poll and delivery")
  static let help: Option = Option(name: "help", letter: "h", summary: "show help")
  static let version: Option = Option(name: "version", letter: "V", summary: "show the version")
  static let global: [Option] = [config, state, json, verbose, help, version]

  var synopsis: String { "--\(name)" + (value.map { " \($0)" } ?? "") }
}
