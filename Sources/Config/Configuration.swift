import Delivery
import Feeds
import Model
import Rules
import Runtime
import Settings
import Text

/// A config file, validated and with every default filled in.
public struct Configuration: Sendable {
  /// Disabled feeds too.
  public let allFeeds: [FeedSettings]
  /// The feeds that are polled.
  public private(set) var feeds: [FeedSettings]
  /// The outputs in use.
  public let outputs: [OutputSettings]
  /// Those of disabled outputs too.
  public let outputNames: [String]
  /// Where stories go unless a rule or feed says otherwise; nil for every output.
  let defaultOutputs: [String]?
  public let desktop: DesktopSettings
  public let keywords: [String]
  public let mutedWords: [String]
  public let topics: [String]
  /// The points that a topic's stories need on the lists of Hacker News.
  public let topicScore: Int
  public let catalog: TopicCatalog
  public let model: ModelSettings?
  /// The interests that the model is asked about: those with an `about` that a rule or briefing names.
  public let judgedInterests: [Interest]
  public let rules: RuleBook
  public let briefings: [Briefing]
  /// Whether it says what its user cares about, so that the Hacker News lists need not announce everything.
  public let isSelective: Bool
  /// Whether what the reader likes is a part of priority.
  public let usesTaste: Bool
  public let services: Services
  public let web: WebSettings
  /// How long stories and decisions are kept.
  public let history: Duration
  /// Whether it has nothing to say but where the services are.
  public let isBlank: Bool
  public let secrets: Secrets
  /// Changes with the config's text and with each secret that it uses.
  public let revision: Fingerprint
  let textKey: Fingerprint
  private let feedIndices: [String: Int]
  /// The output that gets what is meant for any of `outputs`, as under `run --print`.
  public var standIn: OutputSettings?

  /// Throws every fault that the text has, or its first syntax error.
  public init(parsing text: String, path: String = "config.toml", secrets: Secrets = Secrets())
    throws(ConfigError)
  {
    let problems = Problems(path: path, advice: Section.advice)
    let root = Table(try TOML.parse(text, reportingTo: problems), section: .root, problems: problems)

    let attention: Table? = root.table("attention", section: .attention)
    usesTaste = attention?.boolean("taste") ?? true
    let outputs = OutputsReader(root, attention: attention)
    model = root.table("model", section: .model).flatMap(ModelSettings.init)
    catalog = TopicCatalog(interests: InterestsReader(root).interests)
    let rules = RulesReader(root, catalog: catalog, outputs: outputs)
    briefings = BriefingsReader(root, catalog: catalog, outputs: outputs).briefings
    isSelective = !briefings.isEmpty || rules.rules.contains(where: \.action.wantsStories)
    allFeeds = FeedsReader(root, outputs: outputs, isSelective: isSelective, secrets: secrets).feeds
    feeds = allFeeds.filter(\.isEnabled)
    feedIndices = Dictionary(zip(allFeeds.map(\.name), allFeeds.indices)) { first, _ in first }
    self.outputs = outputs.enabled
    outputNames = outputs.known
    desktop = outputs.desktop
    defaultOutputs = outputs.names(in: root)
    services = Services(root.table("services", section: .services), declaring: Service.all)
    web = WebSettings(root.table("web", section: .web))
    history = root.table("state", section: .state)?.duration("history") ?? .days(30)
    isBlank = root.node.children.allSatisfy { $0.key == "services" }
    try problems.throwIfAny()

    keywords = rules.keywords
    mutedWords = rules.mutedWords
    topics = rules.topics.map(\.name)
    topicScore = rules.topicScore
    self.rules = RuleBook(rules.rules)
    let named: [Topic] = self.rules.topics + briefings.flatMap(\.rule.query.topics)
    judgedInterests = named.uniqued.compactMap(\.interest).filter { $0.question != nil }
    self.secrets = secrets
    let keys: [Template] = Service.all.compactMap { [services] in
      if case .secret = $0.standard { services[$0] } else { nil }
    }
    let used: [String] = ([Template(text)] + keys).flatMap(\.names)
    textKey = Fingerprint([text])
    revision = Fingerprint([text] + used.map { secrets[$0] ?? "" })
  }

  public var usesDesktop: Bool { outputs.contains { $0.kind.audience == .local } }

  /// Changes with `[model]` and its secrets.
  public var modelSetup: Fingerprint {
    let values: [String] = model?.templates.map { $0.substituting { secrets[$0] ?? "" } } ?? []
    return Fingerprint(values + [model?.name ?? "", model?.quota.limit.requests.description ?? ""])
  }

  /// The output that stands in for the desktop.
  public var awayOutput: OutputSettings? { outputs.first(where: \.isAway) }

  /// The same config with only these feeds enabled, for a report on some of thousands.
  public func limited(to feeds: [FeedSettings]) -> Configuration {
    var limited: Configuration = self
    limited.feeds = feeds
    return limited
  }

  public func feed(named name: String) -> FeedSettings? { feedIndices[name].map { allFeeds[$0] } }

  /// The feed that a recorded story came from, even if the config no longer has it.
  public func feed(onceNamed name: String) -> FeedSettings {
    feed(named: name) ?? FeedSettings(name: name, source: UnknownSource())
  }

  /// The outputs that are delivered to.
  public var activeOutputs: [OutputSettings] { standIn.map { [$0] } ?? outputs }

  /// The outputs that a `to` list comes to, once defaults are applied and disabled ones dropped. With no list, the `away`
  /// output is among them only for a critical story, since it takes others from the desktop's queue.
  public func destinations(_ names: [String]?, isCritical: Bool = false) -> [String] {
    var chosen: [String] = outputs.map(\.name).filter { (names ?? defaultOutputs)?.contains($0) ?? true }
    if names == nil, let away = awayOutput?.name, chosen.contains(DesktopSettings.kind.name) {
      chosen = chosen.filter { $0 != away } + (isCritical ? [away] : [])
    }
    return chosen.isEmpty ? standIn.map { [$0.name] } ?? [] : chosen
  }

  /// Where a feed's requests go first.
  public func link(of feed: FeedSettings) -> Link? {
    feed.source.templates(in: services).first.flatMap {
      Link(Address($0.substituting { secrets[$0] ?? "" }).wireForm)
    }
  }

  /// By the names of the feeds that have one.
  public var secretAddresses: [String: SecretAddress] {
    allFeeds.reduce(into: [:]) { $0[$1.name] = $1.source.secretAddress(in: services, secrets: secrets) }
  }

  /// One of a story's links with its secrets filled in, for opening it on this machine.
  public func reveal(_ link: String, of story: Story, from feed: String) -> String {
    self.feed(named: feed)?.source.secretAddress(in: services, secrets: secrets)?.reveal(link, of: story)
      ?? link
  }

  public var quotas: [Quota] {
    let own: [Quota?] = feeds.map { $0.source.quota(in: services) } + [model?.quota]
    return (SourceKind.all.map { $0.quota(services) } + own).compactMap { $0 }.uniqued(by: \.name)
  }
}
