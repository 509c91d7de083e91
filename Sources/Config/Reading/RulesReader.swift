import Model
import Rules
import Settings
import Text

/// Reads `keywords`, `mute` and `[[rule]]`.
struct RulesReader {
  let keywords: [String]
  private(set) var rules: [Rule] = []

  init(_ root: Table, outputs: OutputsReader) {
    let wanted: [Phrase] = root.phrases("keywords") ?? []
    let unwanted: [Phrase] = root.phrases("mute") ?? []
    keywords = wanted.map(\.text)
    if !wanted.isEmpty { rules.append(Rule(list: "keywords", query: Query(keywords: wanted))) }
    if !unwanted.isEmpty { rules.append(Rule(list: "mute", query: Query(keywords: unwanted), action: .mute)) }
    rules += root.tables("rule", section: .rule).compactMap { Self.rule(in: $0, outputs: outputs) }
  }

  var hasNotifyRule: Bool { rules.contains { $0.action == .notify } }

  private static func rule(in table: Table, outputs: OutputsReader) -> Rule? {
    let name: String? = table.string("name")
    let action: Rule.Action? = table.choice("action")
    let urgency: Urgency? = table.choice("urgency")
    let again: Bool? = table.boolean("again")
    let sound: Bool? = table.boolean("sound")
    let destinations: [String]? = outputs.names(in: table)
    table.require("when", example: "\"rust score>=50\"")
    guard let text = table.parsed("when", { $0 }), let node = table.node["when"] else { return nil }
    // TOML reads "\b" as a backspace, so the regex would load and then never match.
    guard !text.utf8.contains(0x08) else {
      table.report(
        "\\b means a backspace between double quotes; put this query in 'single quotes'", at: "when")
      return nil
    }
    do {
      var rule = try Rule(when: text)
      rule.name = name ?? rule.name
      rule.action = action ?? rule.action
      rule.urgency = urgency ?? rule.urgency
      rule.again = again ?? rule.again
      rule.sound = sound
      rule.outputs = destinations
      return rule
    } catch {
      table.problems.add(error.message, at: position(of: error, in: node), excerpt: error.excerpt)
      return nil
    }
  }

  /// The fault's own column, unless escapes or line breaks make the file's text differ from the query.
  private static func position(of error: QueryError, in node: TOML) -> TOML.Position {
    guard node.end.line == node.start.line,
      node.end.column - node.start.column == error.query.unicodeScalars.count + 2
    else { return node.start }
    let before = error.query.prefix(error.offset).unicodeScalars.count
    return TOML.Position(line: node.start.line, column: node.start.column + 1 + before)
  }
}
