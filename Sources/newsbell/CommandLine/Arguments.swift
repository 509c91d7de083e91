import App
import Rules
import Text

/// A command's operands and options, checked against its entry in the table.
struct Arguments {
  let command: Command
  let operands: [String]
  private let values: [String: String]

  init(command: Command, operands: [String], values: [String: String]) throws(UsageError) {
    let usage = "usage: newsbell \(command.synopsis)"
    if let stray = values.keys.sorted().first(where: { name in
      !(Option.global + command.options).contains { $0.name == name }
    }) {
      throw UsageError("`\(command.name)` has no option --\(stray); \(usage)")
    }
    if let extra = operands.dropFirst(command.operands.count.upperBound).first {
      throw UsageError("unexpected `\(extra)`; \(usage)")
    }
    guard command.operands.count.contains(operands.count) else {
      throw UsageError("\(command.operands.synopsis) is missing; \(usage)")
    }
    self.command = command
    self.operands = operands
    self.values = values
  }

  subscript(option: Option) -> String? { values[option.name] }

  func has(_ option: Option) -> Bool { values[option.name] != nil }

  func count(_ option: Option) throws(UsageError) -> Int? {
    guard let text = self[option] else { return nil }
    guard let count = Int(text), count > 0 else {
      throw UsageError("--\(option.name) must be a whole number above 0, not `\(text)`")
    }
    return count
  }

  /// Throws if more than one of these is given.
  func requireAtMostOne(of options: [Option]) throws(UsageError) {
    let given: [String] = options.filter(has).map { "--\($0.name)" }
    guard given.count <= 1 else { throw UsageError("\(given.listed()) exclude each other; give one") }
  }

  /// One of the words that the option's entry lists, in any letter case.
  func choice(_ option: Option) throws(UsageError) -> String? {
    guard let text = self[option]?.lowercased(), case .words(let choices) = option.completion else {
      return nil
    }
    guard choices.contains(text) else {
      throw UsageError("--\(option.name) cannot be `\(text)`; \(text.suggestion(among: choices))")
    }
    return text
  }

  /// The operands as one query, or nil if there are none.
  func query(topics: TopicCatalog) throws(QueryError) -> RuleBook? {
    operands.isEmpty ? nil : RuleBook([try Rule(when: operands.joined(separator: " "), topics: topics)])
  }
}
