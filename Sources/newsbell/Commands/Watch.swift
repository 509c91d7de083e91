import App
import Model
import Rules
import Text

extension Option {
  fileprivate static let minScore: Option = Option(
    name: "min-score", value: "N", summary: "a rule for the phrases once they have so many points")
  fileprivate static let query: Option = Option(
    name: "query", value: "QUERY", summary: "a rule with this query")
}

extension Command {
  private static let phrases: Operands = Operands(synopsis: "[PHRASE…]", count: 0...Int.max)

  static let watch: Command = Command(
    name: "watch", operands: phrases, options: [.minScore, .query], summary: "add keywords, or a rule",
    details: """
      Adds each phrase to `keywords` in the config, and leaves the rest of the file as it is. Quote a phrase of several \
      words. Commas part phrases too, and one that reads as a query becomes a rule. A final * matches any ending, and a domain also matches links to that site.
      """,
    examples: [
      "watch swift \"open source\" 'postgres*' sqlite.org", "watch --min-score 100 rust zig",
      "watch --query 'type:ask comments>=100'",
    ], allowsMissingConfig: true
  ) { context in
    let topics: TopicCatalog = try context.catalog()
    let drafts: [RuleDraft] = try context.arguments.drafts(
      context.arguments.ruleQuery(topics: topics), topics: topics)
    return context.report(try context.actions.add(drafts, action: .notify), json: WatchChange.init)
  }

  static let unwatch: Command = Command(
    name: "unwatch", operands: phrases, options: [.minScore, .query], summary: "remove keywords, or a rule",
    details: "Takes each phrase out of `keywords` in the config, and leaves the rest of the file as it is.",
    examples: ["unwatch swift"], allowsMissingConfig: true
  ) { context in
    let topics: TopicCatalog = try context.catalog()
    let outcome: Outcome =
      try context.arguments.ruleQuery(topics: topics).map {
        try context.actions.removeRule(Rule(when: $0, topics: topics).key, action: .notify)
      }
      ?? context.actions.remove(context.arguments.operands, action: .notify)
    return context.report(outcome, json: WatchChange.init)
  }
}

private struct WatchChange: Encodable {
  let keyword: String?
  let rule: String?
  let changed: Bool

  init(_ change: Change) {
    keyword = change.subject == .keyword ? change.name : nil
    rule = change.subject == .rule ? change.name : nil
    changed = change.isNew
  }
}

extension Arguments {
  /// The query if there is one, and else the operands.
  fileprivate func drafts(_ query: String?, topics: TopicCatalog) throws -> [RuleDraft] {
    try query.map { [try RuleDraft(query: $0, topics: topics)] }
      ?? operands.map { try RuleDraft($0, topics: topics) }
  }

  /// The query that --query or --min-score makes; nil if there is neither.
  fileprivate func ruleQuery(topics: TopicCatalog) throws -> String? {
    guard has(.query) == operands.isEmpty else {
      let fault: String = has(.query) ? "give the whole query in quotes" : "PHRASE… is missing"
      throw UsageError("\(fault); usage: newsbell \(command.synopsis)")
    }
    guard let score = try count(.minScore) else { return self[.query] }
    let drafts: [RuleDraft] = try drafts(self[.query], topics: topics)
    let subject: String = drafts.map(\.query).joined(separator: " OR ")
    let isOneKeyword = drafts.count == 1 && drafts[0].keywords.count == 1
    return (isOneKeyword ? subject : "(\(subject))") + " score>=\(score)"
  }
}
