import Model
import Rules
import Text

/// A config file, validated and with every default filled in.
public struct Configuration: Sendable {
  /// Disabled feeds too.
  public let allFeeds: [FeedSettings]
  /// The feeds that are polled.
  public let feeds: [FeedSettings]
  /// The outputs in use.
  public let outputs: [OutputSettings]
  /// Where stories go unless a rule or feed says otherwise; nil for every output.
  public let defaultOutputs: [String]?
  public let desktop: DesktopSettings
  public let keywords: [String]
  public let rules: RuleBook
  public let services: Services
  /// How long stories and decisions are kept.
  public let history: Duration
  public let secrets: Secrets
  /// Changes with the config's text and with each secret that it uses.
  public let revision: Fingerprint

  /// Throws every fault that the text has, or its first syntax error.
  public init(parsing text: String, path: String = "config.toml", secrets: Secrets = Secrets())
    throws(ConfigError)
  {
    let problems = Problems(path: path, text: text)
    let root = Table(try TOML.parse(text, reportingTo: problems), section: .top, problems: problems)

    let outputs = OutputsReader(root)
    let rules = RulesReader(root, outputs: outputs)
    allFeeds = FeedsReader(root, outputs: outputs, hasNotifyRule: rules.hasNotifyRule).feeds
    feeds = allFeeds.filter(\.isEnabled)
    self.outputs = outputs.enabled
    desktop = outputs.desktop
    defaultOutputs = outputs.names(in: root)
    services = Services(root.table("services", section: .services))
    history = root.table("state", section: .state)?.duration("history") ?? .days(30)
    try problems.throwIfAny()

    keywords = rules.keywords
    self.rules = RuleBook(rules.rules)
    self.secrets = secrets
    let used: [String] = Template(text).names + services.newsAPIKey.names
    revision = Fingerprint([text] + used.map { secrets[$0] ?? "" })
  }

  public func feed(named name: String) -> FeedSettings? { allFeeds.first { $0.name == name } }

  /// The outputs that a `to` list comes to, once defaults are applied and disabled ones dropped.
  public func destinations(_ names: [String]?) -> [String] {
    outputs.map(\.name).filter { (names ?? defaultOutputs)?.contains($0) ?? true }
  }
}

extension Services {
  fileprivate init(_ table: Table?) {
    self.init()
    guard let table else { return }
    hackerNews = table.address("hn") ?? hackerNews
    hackerNewsSearch = table.address("hn_search") ?? hackerNewsSearch
    newsAPI = table.address("newsapi") ?? newsAPI
    newsAPIKey = table.secret("newsapi_key") ?? newsAPIKey
    newsAPIRequestsPerDay = table.integer("newsapi_requests_per_day", atLeast: 1) ?? newsAPIRequestsPerDay
  }
}
