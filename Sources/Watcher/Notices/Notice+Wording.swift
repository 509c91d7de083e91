import Config
import Delivery
import Feeds
import Model
import Settings
import Store
import Text

/// The messages that are about newsbell itself.
extension Notice {
  public static let configTopic: String = "config"

  /// `isRunning` says that the daemon goes on with the config that it had.
  public static func badConfig(_ error: ConfigError, isRunning: Bool = true) -> Notice {
    let more: Int = error.entries.count - 1
    var lines: [String] = [String(error.entries.first?.prefix { $0 != "\n" } ?? "")]
    let next: String =
      isRunning ? "The previous config stays in use." : "Once it is mended: systemctl --user restart newsbell"
    lines.append(more > 0 ? "`newsbell check` lists \(more) more. \(next)" : next)
    return Notice(
      topic: configTopic,
      title: isRunning
        ? "newsbell: the config has an error" : "newsbell cannot start: the config has an error",
      body: lines.joined(separator: "\n"), isReply: true)
  }

  static func welcome(_ configuration: Configuration) -> Notice {
    let feeds: String = configuration.feeds.map(\.name).listed(limit: 6).nonEmpty ?? "no feed yet"
    let interests: [String] = configuration.topics + configuration.keywords
    let rules: [String] = configuration.rules.wantRules.map(\.rule.name)
    let advice: String =
      if !interests.isEmpty {
        "\(configuration.topics.isEmpty ? "Keywords" : "Topics and keywords"): \(interests.listed(limit: 6)). To add more: newsbell watch PHRASE"
      } else if !rules.isEmpty {
        "Rules: \(rules.listed(limit: 3)). To add keywords: newsbell watch PHRASE"
      } else if !configuration.briefings.isEmpty {
        "Hacker News comes only in briefings. To hear of something at once, open this, or: newsbell watch PHRASE"
      } else {
        "To hear only of what you care about, open this, or add keywords: newsbell watch swift \"open source\""
      }
    return Notice(
      topic: welcomeTopic, title: "newsbell is running", body: "Watching \(feeds).\n\(advice)", isReply: true)
  }

  /// Feeds that share a fault share its topic, and so its one popup.
  static func alert(_ title: String, about error: FeedError, under revision: Fingerprint) -> Notice {
    Notice(topic: "\(title) \(revision)", title: title, body: error.description.capitalizedFirst)
  }

  static func newBaseline(of feed: String, because cause: String) -> Notice {
    Notice(
      topic: "baseline of \(feed)", title: "The feed \(feed) took a new baseline",
      body:
        "\(cause.capitalizedFirst), so none was announced.\n`newsbell list \(feed)` shows what it has now.")
  }

  static func topic(of fate: FeedRecord.Fate) -> String { "\(fate.rawValue) feeds" }

  static func topic(ofOutput name: String) -> String { "output \(name)" }

  static func parked(_ output: String, error: DeliveryError) -> Notice {
    Notice(
      topic: topic(ofOutput: output), title: "The output \(output) refuses its messages",
      body:
        "\(error.description.capitalizedFirst).\nThey are parked until the config changes or you run `newsbell resume`."
    )
  }

  static func feeds(_ names: [String], fate: FeedRecord.Fate, causes: [String]) -> Notice {
    let subject: String = names.count == 1 ? "The feed \(names.joined())" : names.count.counting("feed")
    let predicate: String =
      switch fate {
      case .dead: names.count == 1 ? "has failed for a day" : "have failed for a day"
      case .gone: names.count == 1 ? "is gone, and is no longer polled" : "are gone, and are no longer polled"
      }
    let lines: [String?] = [
      names.count == 1 ? nil : names.listed(limit: 8),
      Set(causes).count == 1 ? causes.first?.capitalizedFirst : nil,
      "See `newsbell status`; `newsbell remove --dead` takes \(names.count == 1 ? "it" : "them") out",
    ]
    return Notice(
      topic: topic(of: fate), title: "\(subject) \(predicate)",
      body: lines.compactMap { $0.map { $0 + "." } }.joined(separator: "\n"))
  }

  static func salvaged(_ salvage: Salvage) -> Notice {
    Notice(
      topic: "salvage \(salvage.path)", title: "newsbell's state file was damaged",
      body: salvage.summary + ".")
  }

  static func tooManyUnread(limit: Int) -> Notice {
    Notice(
      topic: "too many unread", title: "The inbox has \(limit.grouped) unread stories",
      body:
        "From now on the oldest leave as new ones come. Saved ones stay.\nTo clear it: newsbell read --all")
  }
}
