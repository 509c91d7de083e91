import Config
import Delivery
import Feeds
import Settings

/// The keys that none of the configs sets in a table of their own kind, each as "key in a web feed".
public func keysNotSet(in configs: [String]) throws -> [String] {
  var set: Set<String> = []
  func note(_ table: TOML?, as sections: Section?...) {
    for case let section? in sections {
      set.formUnion((table?.children ?? []).map { "\($0.key) in \(section.title)" })
    }
  }
  for text in configs {
    let (root, configuration) = (
      try TOML.parse(text, reportingTo: Problems(path: "")), try Configuration(parsing: text)
    )
    note(root, as: .top)
    note(root["desktop"], as: DesktopSettings.kind.section, .output)
    note(root["services"], as: .services)
    note(root["state"], as: .state)
    note(root["attention"], as: .attention)
    note(root["web"], as: .web)
    note(root["model"], as: .model)
    for interest in root["interest"]?.children ?? [] { note(interest, as: .interest) }
    for rule in root["rule"]?.children ?? [] { note(rule, as: .rule) }
    for briefing in root["briefing"]?.children ?? [] { note(briefing, as: .briefing) }
    for feed in root["feeds"]?.children ?? [] {
      note(feed, as: .feed, configuration.feed(named: feed.key)?.source.kind.section)
    }
    for output in root["outputs"]?.children ?? [] {
      note(
        output, as: .output, .outputType, OutputKind.all.first { $0.name == output["type"]?.string }?.section)
    }
  }
  return Section.all.flatMap { section in section.keys.map { "\($0.name) in \(section.title)" } }.filter {
    !set.contains($0)
  }
}
