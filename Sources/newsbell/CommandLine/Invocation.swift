import App
import Text

/// What a command line asks for.
enum Invocation {
  case version
  case help(Command?)
  case run(Command, Arguments)

  init(parsing words: [String]) throws(UsageError) {
    var command: Command?
    var operands: [String] = []
    var values: [String: String] = [:]
    var rest: ArraySlice<String> = words[...]
    var takesOptions = true
    while let word = rest.popFirst() {
      if takesOptions, word == "--" {
        takesOptions = false
      } else if takesOptions, let option = try Self.option(word, of: command) {
        let earlier: String? = option.repeats ? values[option.name].map { $0 + "," } : nil
        values[option.name] = (earlier ?? "") + (try Self.value(of: option, in: word, before: &rest))
        while option.takesMany, !operands.isEmpty, let more = rest.first, !more.hasPrefix("-") {
          values[option.name, default: ""] += "," + rest.removeFirst()
        }
      } else if command != nil {
        operands.append(word)
      } else if word == "help" {
        values[Option.help.name] = ""
      } else {
        command = try Self.command(named: word)
      }
    }

    if values[Option.version.name] != nil {
      self = .version
    } else if values[Option.help.name] != nil {
      self = .help(command)
    } else if let command {
      self = .run(command, try Arguments(command: command, operands: operands, values: values))
    } else {
      throw UsageError(
        "no command given; `newsbell run` starts watching, and `newsbell --help` lists the rest")
    }
  }

  private static func command(named name: String) throws(UsageError) -> Command {
    if let command = Command.all.first(where: { $0.name == name }) { return command }
    let synonyms: [String: String] = [
      "start": "run", "ls": "list", "rm": "remove", "search": "try", "log": "history", "unpause": "resume",
    ]
    let near: String? = synonyms[name] ?? name.nearest(among: Command.all.map(\.name))
    throw UsageError(
      "unknown command `\(name)`; " + (near.map { "did you mean `\($0)`?" } ?? "`newsbell --help` lists them")
    )
  }

  /// Nil for a word that is no option.
  private static func option(_ word: String, of command: Command?) throws(UsageError) -> Option? {
    guard word.hasPrefix("-"), word != "-" else { return nil }
    let known: [Option] = Option.global + (command?.options ?? Command.all.flatMap(\.options))
    let name: String = word.cut(at: "=")?.before ?? word
    if let option = known.first(where: { "--\($0.name)" == name || $0.letter.map { "-\($0)" } == word }) {
      return option
    }
    if !word.hasPrefix("--"), command?.operands.allowsHyphen == true { return nil }
    let near: String? = String(name.drop { $0 == "-" }).nearest(among: known.map(\.name))
    let help: String = ["newsbell", command?.name, "--help"].compactMap { $0 }.joined(separator: " ")
    throw UsageError(
      "unknown option `\(name)`; " + (near.map { "did you mean `--\($0)`?" } ?? "see `\(help)`"))
  }

  private static func value(of option: Option, in word: String, before rest: inout ArraySlice<String>)
    throws(UsageError) -> String
  {
    let attached: String? = word.cut(at: "=")?.after
    guard option.value != nil else {
      guard attached == nil else {
        throw UsageError("--\(option.name) takes no value; leave out the = and what follows")
      }
      return ""
    }
    guard let value = (attached ?? rest.popFirst())?.nonEmpty else {
      throw UsageError("--\(option.name) needs a value: \(option.synopsis)")
    }
    return value
  }
}
