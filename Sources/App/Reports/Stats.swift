import Config
import FoundationEssentials
import Model
import Rules
import Store
import Text

/// How many stories each rule, keyword, topic and feed brings, and how many of those get opened.
public struct Stats {
  public enum Kind: String, Encodable, Sendable {
    case rule, keyword, topic, briefing, feed
    /// A mute or `less` rule, whose stories are those that it matches.
    case mute, less
  }

  public struct Row: Encodable, Equatable {
    public let type: Kind
    public let name: String
    public let stories: Int
    public let perDay: Double
    public let opened: Int?
    /// From 0 to 1; nil where there is no story to tell by.
    let shareOpened: Double?

    private enum CodingKeys: String, CodingKey {
      case type, name, stories, opened
      case perDay = "per_day"
      case shareOpened = "share_opened"
    }

    /// Whether it brings many stories, of which few are opened.
    public var isNoisy: Bool { stories >= 10 && perDay >= 3 && shareOpened ?? 1 < 0.1 }

    public var percentOpened: String? { shareOpened.map { "\(Int(($0 * 100).rounded()))%" } }
  }

  private struct Tally {
    var stories: Int = 0
    /// Those of which it is known whether they were opened.
    var tracked: Int = 0
    var opened: Int = 0
    var first: Date = .distantFuture
    /// Where the sample starts, if there is more history before it.
    var sampleStart: Date?

    mutating func add(_ reception: Reception) {
      stories += 1
      if reception.isOpened != nil { tracked += 1 }
      if reception.isOpened == true { opened += 1 }
      first = min(first, reception.time)
    }
  }

  /// How much of the history is read. A sample keeps a view quick, however long the history is.
  public enum Scope: Sendable {
    case all
    /// The latest announcements of all feeds, and for mutes the latest stories. It has no rows for feeds.
    case latest(Int)
    /// Only the rows of the feeds, each from its latest announcements.
    case eachFeed(latest: Int)

    var hasFeeds: Bool { if case .latest = self { false } else { true } }
  }

  /// With this many stories, the first of them tells when a rule was added better than the history's length does.
  private static let enough: Int = 5
  private static let largeSample: Int = 1_000

  /// In the order of the config.
  public private(set) var rows: [Row] = []
  private var rowsByCause: [Cause: Row] = [:]

  public init(_ configuration: Configuration, store: Store, now: Date, scope: Scope = .all) throws(StoreError)
  {
    let tallies: [Cause: Tally] = try Self.tallies(
      in: scope, of: configuration, store: store, since: now - configuration.history, now: now)
    let start: Date = max(now - configuration.history, try store.firstSighting() ?? now)
    let foundTopics: [String] = tallies.keys.filter { $0.kind == .topic }.map(\.name).sorted()
    let subjects: [(Kind, [Cause])] = [
      (.rule, configuration.rules.wantRules.map(\.rule.cause)),
      (.keyword, configuration.keywords.map { Cause(.keyword, $0) }),
      (
        .topic,
        (configuration.topics + configuration.catalog.interests.map(\.name) + foundTopics).map {
          Cause(.topic, $0)
        }
      ),
      (.briefing, configuration.briefings.map(\.rule.cause)),
      (.feed, scope.hasFeeds ? configuration.feeds.map { Cause(.feed, $0.name) } : []),
    ]
    for (kind, causes) in subjects {
      if case .eachFeed = scope, kind != .feed { continue }
      for cause in causes.uniqued {
        let tally: Tally = tallies[cause.normalised] ?? Tally()
        let span: Duration =
          tally.sampleStart.map { max(.hours(1), now - $0) }
          ?? max(.days(1), now - (tally.stories >= Self.enough ? tally.first : start))
        let row = Row(
          type: kind, name: cause.name, stories: tally.stories,
          perDay: Self.rounded(Double(tally.stories) * (.days(1) / span)), opened: tally.opened,
          shareOpened: tally.tracked == 0 ? nil : Self.rounded(Double(tally.opened) / Double(tally.tracked)))
        rows.append(row)
        rowsByCause[cause] = row
      }
    }
    switch scope {
    case .all: rows += try Self.mutes(of: configuration, store: store, now: now, latest: nil)
    case .latest(let count): rows += try Self.mutes(of: configuration, store: store, now: now, latest: count)
    case .eachFeed: break
    }
  }

  public func row(for cause: Cause) -> Row? { rowsByCause[cause] }

  public func row(forRestraint rule: Rule) -> Row? {
    rows.last { $0.type.rawValue == rule.action.rawValue && $0.name == rule.name }
  }

  private static func tallies(
    in scope: Scope, of configuration: Configuration, store: Store, since: Date, now: Date
  )
    throws(StoreError) -> [Cause: Tally]
  {
    func sample(feed: String?, latest: Int?) throws(StoreError) -> [Cause: Tally] {
      var (tallies, whole): ([Cause: Tally], Tally) = ([:], Tally())
      try store.scanReceptions(since: since, feed: feed, latest: latest) { reception in
        whole.add(reception)
        for cause in Set(reception.causes.map(\.normalised)) {
          tallies[cause, default: Tally()].add(reception)
        }
      }
      // Some stories are announced twice, so a full sample has somewhat fewer.
      guard let latest, whole.stories > latest * 3 / 4 else { return tallies }
      // A feed may post a day's stories at once, so a small sample of less than a day tells nothing of its pace.
      if feed != nil, latest < Self.largeSample, now - whole.first < .days(1) {
        return try sample(feed: feed, latest: Self.largeSample)
      }
      for cause in tallies.keys { tallies[cause]?.sampleStart = whole.first }
      return tallies
    }
    switch scope {
    case .all: return try sample(feed: nil, latest: nil)
    case .latest(let count): return try sample(feed: nil, latest: count)
    case .eachFeed(let count):
      var all: [Cause: Tally] = [:]
      for feed in configuration.feeds {
        all[Cause(.feed, feed.name)] = try sample(feed: feed.name, latest: count)[Cause(.feed, feed.name)]
      }
      return all
    }
  }

  /// What is muted leaves no announcement, so the last week's stories are judged again.
  private static func mutes(of configuration: Configuration, store: Store, now: Date, latest: Int?)
    throws(StoreError)
    -> [Row]
  {
    let rules: [Rule] = configuration.rules.rules.filter { !$0.action.wantsStories }
    guard !rules.isEmpty else { return [] }
    let book = RuleBook(
      rules.map { rule in
        var catching = rule
        catching.action = .notify
        return catching
      })
    var counts: [Int] = rules.map { _ in 0 }
    let trial = Trial(Sieve(book, configuration: configuration), now: now) { caught, _ in
      for entry in caught.rules { counts[entry.place] += 1 }
    }
    try trial.replay(store, since: now - .days(7), latest: latest)
    return zip(rules, book.entries).map { rule, entry in
      Row(
        type: rule.action == .mute ? .mute : .less, name: rule.name, stories: counts[entry.place],
        perDay: rounded(trial.perDay(of: entry) ?? Double(counts[entry.place])), opened: nil, shareOpened: nil
      )
    }
  }

  private static func rounded(_ value: Double) -> Double { (value * 100).rounded() / 100 }
}
