import Config
import Delivery
import Feeds
import Model
import Settings
import Text

/// The messages that are about newsbell itself.
extension Notice {
  public static let configTopic: String = "config"

  public static func badConfig(_ error: ConfigError) -> Notice {
    let more: Int = error.entries.count - 1
    let first = String(error.entries.first?.prefix { $0 != "\n" } ?? "")
    return Notice(
      topic: configTopic, title: "newsbell: the config has an error",
      body: "\(first)\n" + (more > 0 ? "`newsbell check` lists \(more) more. " : "")
        + "The previous config stays in use.", isReply: true)
  }

  static func welcome(_ configuration: Configuration) -> Notice {
    let feeds: String = configuration.feeds.map(\.name).listed(limit: 6).nonEmpty ?? "no feed yet"
    let advice: String =
      configuration.keywords.isEmpty
      ? "To hear only of what you care about, add keywords: newsbell watch swift \"open source\""
      : "Keywords: \(configuration.keywords.listed(limit: 6)). To add more: newsbell watch PHRASE"
    return Notice(
      topic: "welcome", title: "newsbell is running", body: "Watching \(feeds).\n\(advice)", isReply: true)
  }

  /// Feeds that share a fault share its topic, and so its one popup.
  static func alert(_ title: String, about error: FeedError, under revision: Fingerprint) -> Notice {
    Notice(topic: "\(title) \(revision)", title: title, body: error.description.capitalizedFirst)
  }

  static func topic(ofFeed name: String) -> String { "feed \(name)" }

  static func topic(ofOutput name: String) -> String { "output \(name)" }

  static func parked(_ output: String, error: DeliveryError) -> Notice {
    Notice(
      topic: topic(ofOutput: output), title: "The output \(output) refuses its messages",
      body:
        "\(error.description.capitalizedFirst).\nThey are parked until the config changes or you run `newsbell resume`."
    )
  }

  static func longFailure(of feed: String, error: FeedError) -> Notice {
    Notice(
      topic: topic(ofFeed: feed), title: "The feed \(feed) has failed for a day",
      body: "\(error.description.capitalizedFirst).\nSee `newsbell status`.")
  }
}
