import Model
import Rules
import Settings

/// Reads `[[briefing]]`.
struct BriefingsReader {
  private(set) var briefings: [Briefing] = []

  init(_ root: Table, catalog: TopicCatalog, outputs: OutputsReader) {
    var twins: [Fingerprint: Int] = [:]
    for table in root.tables("briefing", section: .briefing) {
      let name: String = table.string("name") ?? Briefing.standardName
      table.require("at", example: "\"08:00\"")
      if table.isEmptyList("at") { table.report("`at` lists no time; add one such as \"08:00\"", at: "at") }
      var rule: Rule = table.rule("when", topics: catalog) ?? Rule(list: name, query: .all([]))
      rule.name = name
      rule.kind = .briefing
      let destinations: [String]? = outputs.names(in: table)
      let nature = Fingerprint([name, table.has("when") ? rule.text : ""] + (destinations ?? []))
      twins[nature, default: 0] += 1
      briefings.append(
        Briefing(
          name: name, key: "\(nature)-\(twins[nature, default: 0]) \(name)",
          times: table.list("at", WeeklyTime.init(parsing:)) ?? [], rule: rule,
          limit: table.integer("limit", atLeast: 1) ?? 10, outputs: destinations))
    }
  }
}
