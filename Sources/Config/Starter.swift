import Feeds
import Model
import Rules
import Settings
import Text

/// What a new user should have, besides their interests: what `init` writes and `init --merge` adds.
public enum Starter {
  static let perDay: Int = 12
  static let breakingName: String = "breaking"
  static let breakingRule: [String] = [
    "[[rule]]", "name = \(breakingName.tomlQuoted)", "when = \"forecast>=800\"", "again = false",
  ]
  /// A forecast is only as early as the poll that makes it.
  static let topInterval: String = "20m".tomlQuoted
  static let briefing: [String] = ["[[briefing]]", "name = \"Morning\"", "at = [\"08:00\"]"]

  /// What `init` writes: one screen.
  public static let config: String = """
    ## newsbell's settings, which take effect when you save.
    ## `newsbell generate config` shows the others, and `man 5 newsbell` every key.

    keywords = []   # such as ["swift", "open source", "postgres*", "sqlite.org"]
    topics = []     # such as ["security"]; `newsbell topics` lists them
    mute = []       # stories with one of these never reach you

    [attention]
    per_day = \(perDay)    # interruptions: the best stories alone, the rest in digests
    # quiet = ["22:00-08:00", "sat,sun 08:00-11:00"]

    ## A story or two a day on any subject, early in its rise. Delete to go without.
    \(breakingRule.joined(separator: "\n"))

    [feeds.top]
    every = \(topInterval)   # so that breaking stories are seen early

    ## The ten best stories that you have not had, in one digest.
    \(briefing.joined(separator: "\n"))

    """

  /// What a config starts from when a command other than `init` makes it.
  static let firstConfig: String = "[attention]\nper_day = \(perDay)\n"

  public static let breakingAdvice: String =
    "The rule \"breaking\" brings a story or two a day on any subject, early in its rise on Hacker News. To go without, delete its [[rule]] table, or remove it under Rules in `newsbell web`."
  public static let firstConfigAdvice: String =
    "This made your config, with a budget of \(perDay) interruptions a day. `newsbell init --merge` adds breaking news and a morning briefing."
}

extension ConfigEditor {
  /// Adds what the config lacks of the `Starter`, and returns that in words.
  public mutating func addStarter() throws(Failure) -> (added: [String], hasAddedRule: Bool) {
    var added: [String] = []
    if root["attention"]?["per_day"] == nil {
      try setDailyBudget(Starter.perDay)
      added.append("a budget of \(Starter.perDay) interruptions a day")
    }
    // Without `top` there are no forecasts.
    let top: FeedSettings? = configuration.feeds.first { $0.source.traits.order == .byRank }
    let lacksRule =
      top != nil
      && !configuration.rules.wantRules.map(\.rule).contains {
        $0.query.measures.contains(.forecast) || $0.name == Starter.breakingName && $0.isThreshold
      }
    if lacksRule {
      try append(tables: [Starter.breakingRule])
      added.append("the rule \"\(Starter.breakingName)\"")
    }
    if let top, top.ownSchedule == nil {
      try set("every", to: Starter.topInterval, at: ["feeds", top.name])
      added.append("a poll of `top` every 20 minutes")
    }
    if configuration.briefings.isEmpty {
      try append(tables: [Starter.briefing])
      added.append("a briefing at 08:00")
    }
    return (added, lacksRule)
  }
}
