import Model
import Rules
import Settings
import Text

/// Reads `keywords`, `topics`, `mute` and `[[rule]]`.
struct RulesReader {
  let keywords: [String]
  let mutedWords: [String]
  let topics: [Topic]
  let topicScore: Int
  private(set) var rules: [Rule] = []

  init(_ root: Table, catalog: TopicCatalog, outputs: OutputsReader) {
    let wanted: [Phrase] = root.phrases("keywords") ?? []
    let unwanted: [Phrase] = root.phrases("mute") ?? []
    keywords = wanted.map(\.text)
    mutedWords = unwanted.map(\.text)
    topics = root.list("topics", catalog.topic(named:))?.uniqued ?? []
    topicScore = root.integer("topic_score", atLeast: 0) ?? 50
    if !wanted.isEmpty { rules.append(Rule(list: "keywords", query: Query(keywords: wanted))) }
    if !topics.isEmpty { rules.append(Rule(topics: topics, score: topicScore)) }
    if !unwanted.isEmpty { rules.append(Rule(list: "mute", query: Query(keywords: unwanted), action: .mute)) }
    rules += root.tables("rule", section: .rule).compactMap {
      Self.rule(in: $0, catalog: catalog, outputs: outputs)
    }
  }

  private static func rule(in table: Table, catalog: TopicCatalog, outputs: OutputsReader) -> Rule? {
    let name: String? = table.string("name")
    let action: Rule.Action? = table.choice("action")
    let urgency: Urgency? = table.choice("urgency")
    let again: Bool? = table.boolean("again")
    let sound: Bool? = table.boolean("sound")
    let destinations: [String]? = outputs.names(in: table)
    table.require("when", example: "\"rust score>=50\"")
    guard var rule = table.rule("when", topics: catalog) else { return nil }
    rule.name = name ?? rule.name
    rule.action = action ?? rule.action
    rule.urgency = urgency ?? rule.urgency
    rule.again = again ?? rule.again
    rule.sound = sound
    rule.outputs = destinations
    return rule
  }
}
