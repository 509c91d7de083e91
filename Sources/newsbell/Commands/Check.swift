import App
import Config
import Delivery
import Feeds
import FoundationEssentials
import Model
import Rules
import Text

extension Option {
  static let popup: Option = Option(
    name: "popup", summary: "tell of an error in a popup too, waiting up to five minutes for a desktop")
}

extension Command {
  static let check: Command = Command(
    name: "check", options: [.popup], summary: "validate the config and summarise it",
    details:
      "Lists every error in the config, or else sums up its feeds, rules, outputs and requests a day. It needs no network.",
    examples: ["check", "check --config draft.toml"]
  ) { context in
    if context.arguments.has(.popup) { await context.showPopupAboutConfig() }
    let configuration: Configuration = try context.configFile.load()
    let summary = ConfigSummary(configuration, file: context.configFile, now: context.now)
    defer { for warning in summary.warnings { context.log.warning(warning) } }
    guard !context.wantsJSON else {
      context.console.print(JSON.encode(summary))
      return .success
    }
    let console = context.console
    console.print(
      File.exists(summary.config)
        ? "\(summary.config) is valid." : "There is no \(summary.config), so the defaults apply.",
      after: StyledText(nil))
    console.print("")
    console.print(
      TextTable(
        columns: [
          TextTable.Column(heading: "FEED", narrowest: 14),
          TextTable.Column(heading: "SCHEDULE", narrowest: 14),
          TextTable.Column(heading: "ANNOUNCES"),
          TextTable.Column(heading: "REQUESTS/DAY", isRightAligned: true),
          TextTable.Column(heading: "SOURCE", narrowest: 10, isOptional: true),
        ],
        rows: summary.feeds.map { feed in
          [StyledText(feed.name, .bold)]
            + [feed.schedule, feed.notify, feed.requests.grouped, feed.url ?? feed.source].map {
              StyledText($0)
            }
        }))
    console.print("")
    console.print(
      summary.rules.map(\.line).joined(separator: "; ").nonEmpty ?? "none",
      after: StyledText("Rules:    ", .bold))
    if !summary.interests.isEmpty {
      console.print(
        summary.interests.map(\.line).joined(separator: "; "), after: StyledText("Topics:   ", .bold))
    }
    if let model = summary.model {
      let withheld: String =
        model.withheld.isEmpty ? "" : "; it is not sent \(model.withheld.listed(limit: 10))"
      console.print(
        "\(model.name), about \(model.requests.counting("request")) a day of \(model.limit.grouped)\(withheld)",
        after: StyledText("Model:    ", .bold))
    }
    for briefing in summary.briefings {
      let name: String = briefing.name == Briefing.standardName ? "" : briefing.name + ", "
      console.print("\(name)at \(briefing.at.listed())", after: StyledText("Briefing: ", .bold))
    }
    console.print(summary.outputs.listed().nonEmpty ?? "none", after: StyledText("Outputs:  ", .bold))
    console.print(
      "\(summary.requests.grouped) a day for lists, and one for each new Hacker News story",
      after: StyledText("Requests: ", .bold))
    console.flush()
    return .success
  }
}

private struct ConfigSummary: Encodable {
  struct Feed: Encodable {
    let name: String
    let source: String
    let url: String?
    let schedule: String
    let notify: String
    /// In a day.
    let requests: Int
  }

  struct RuleSummary: Encodable {
    let name: String
    let action: String
    let keywords: [String]?
    let topics: [String]?

    var line: String {
      name + ((keywords ?? topics).map { " (\($0.listed(limit: 10)))" } ?? "")
        + (action == "notify" || name == action ? "" : action == "mute" ? " (mutes)" : " (\(action))")
    }
  }

  struct InterestSummary: Encodable {
    let name: String
    /// Whether `topics`, a rule or a briefing names it.
    let used: Bool
    /// Whether a built-in topic has its name.
    let replaces: Bool

    var line: String {
      let remarks: [String?] = [replaces ? "replaces the built-in topic" : nil, used ? nil : "not followed"]
      return "the interest \(name)" + (remarks.compactMap { $0 }.listed().nonEmpty.map { " (\($0))" } ?? "")
    }
  }

  struct BriefingSummary: Encodable {
    let name: String
    let at: [String]
  }

  let config: String
  let briefings: [BriefingSummary]
  let feeds: [Feed]
  let rules: [RuleSummary]
  let interests: [InterestSummary]
  let model: ModelDemand?
  let outputs: [String]
  let requests: Int
  let warnings: [String]

  init(_ configuration: Configuration, file: ConfigFile, now: Date) {
    config = file.path
    briefings = configuration.briefings.map {
      BriefingSummary(name: $0.name, at: $0.times.map(\.description))
    }
    feeds = configuration.feeds.map { feed in
      Feed(
        name: feed.name, source: feed.source.kind.name,
        url: feed.source.endpoint?.url.description,
        schedule: feed.schedule.description, notify: feed.notify.rawValue, requests: feed.requestsPerDay)
    }
    rules = configuration.rules.rules.map {
      RuleSummary(
        name: $0.name, action: $0.action.rawValue,
        keywords: $0.cause == .keywordList ? configuration.keywords : nil,
        topics: $0.cause == .topicList ? configuration.topics : nil)
    }
    let named: [Topic] = configuration.rules.topics + configuration.briefings.flatMap(\.rule.query.topics)
    interests = configuration.catalog.interests.map(\.name).map { name in
      InterestSummary(
        name: name, used: named.contains { $0.name == name },
        replaces: Topic.builtIn.contains { $0.name == name })
    }
    model = ModelDemand(configuration, now: now)
    outputs = configuration.outputs.map { $0.name == $0.kind.name ? $0.name : "\($0.name) (\($0.kind.name))" }
    requests = feeds.reduce(0) { $0 + $1.requests }
    warnings = configuration.warnings + file.warnings + [model?.warning].compactMap { $0 }
  }
}
