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
    /// A mute rule, whose stories are those that it matches.
    case mute
  }

  public struct Row: Encodable, Equatable {
    public let type: Kind
    public let name: String
    public let stories: Int
    public let perDay: Double
    public let opened: Int?
    /// From 0 to 1; nil where there is no story to tell by.
    public let shareOpened: Double?

    private enum CodingKeys: String, CodingKey {
      case type, name, stories, opened
      case perDay = "per_day"
      case shareOpened = "share_opened"
    }

    /// Whether it brings many stories, of which few are opened.
    public var isNoisy: Bool { stories >= 10 && perDay >= 3 && shareOpened ?? 1 < 0.1 }

    public var percentOpened: String? { shareOpened.map { "\(Int(($0 * 100).rounded()))%" } }
  }

  private struct Subject: Hashable {
    let kind: Kind
    let name: String

    init(_ kind: Kind, _ name: String) {
      self.kind = kind
      // A domain among the keywords is recorded as its site.
      self.name = kind == .keyword ? String(name.lowercased().trimmingPrefix("www.")) : name
    }
  }

  private struct Tally {
    var stories: Int = 0
    /// Those of which it is known whether they were opened.
    var tracked: Int = 0
    var opened: Int = 0
    var first: Date = .distantFuture
  }

  /// With this many stories, the first of them tells when a rule was added better than the history's length does.
  private static let enough: Int = 5

  /// In the order of the config.
  public private(set) var rows: [Row] = []

  public init(_ configuration: Configuration, store: Store, now: Date, countingMutes: Bool = true)
    throws(StoreError)
  {
    var tallies: [Subject: Tally] = [:]
    func count(_ reception: Reception, for names: [(Kind, [String])]) {
      for subject in Set(names.flatMap { kind, names in names.map { Subject(kind, $0) } }) {
        var tally: Tally = tallies[subject] ?? Tally()
        tally.stories += 1
        tally.tracked += reception.isOpened == nil ? 0 : 1
        tally.opened += reception.isOpened == true ? 1 : 0
        tally.first = min(tally.first, reception.time)
        tallies[subject] = tally
      }
    }
    // Format 1 did not keep which keyword it was.
    let keywords: RuleBook.Entry? = configuration.rules.wantRules.first {
      $0.rule.isList && $0.rule.name == "keywords"
    }
    var unnamed: [Reception] = []
    try store.scanReceptions { reception in
      let match: MatchInfo = reception.match
      count(
        reception,
        for: [
          (.rule, match.rules), (.keyword, match.keywords), (.topic, match.topics), (.feed, reception.feeds),
        ])
      if match.keywords.isEmpty, match.rules.contains("keywords") { unnamed.append(reception) }
    }
    for reception in unnamed {
      guard let keywords, let story = try store.story(reception.story)?.story else { continue }
      count(
        reception,
        for: [
          (
            .keyword,
            RuleMatcher(story, against: configuration.rules, now: now).matchInfo(for: keywords).keywords
          )
        ])
    }
    let start: Date = max(now - configuration.history, try store.firstSighting() ?? now)
    let subjects: [(Kind, [String])] = [
      (.rule, configuration.rules.wantRules.map(\.rule.name)), (.keyword, configuration.keywords),
      (.topic, configuration.topics + tallies.keys.filter { $0.kind == .topic }.map(\.name).sorted()),
      (.briefing, configuration.briefings.map(\.name)), (.feed, configuration.feeds.map(\.name)),
    ]
    rows = subjects.flatMap { kind, names in
      names.uniqued.map { name in
        let tally: Tally = tallies[Subject(kind == .briefing ? .rule : kind, name)] ?? Tally()
        let span: Duration = max(.days(1), now - (tally.stories >= Self.enough ? tally.first : start))
        return Row(
          type: kind, name: name, stories: tally.stories,
          perDay: Self.rounded(Double(tally.stories) * (.days(1) / span)),
          opened: tally.opened,
          shareOpened: tally.tracked == 0 ? nil : Self.rounded(Double(tally.opened) / Double(tally.tracked)))
      }
    }
    if countingMutes { rows += try Self.mutes(of: configuration, store: store, now: now) }
  }

  public func row(_ kind: Kind, _ name: String) -> Row? { rows.first { $0.type == kind && $0.name == name } }

  /// What is muted leaves no announcement, so the last week's stories are judged again.
  private static func mutes(of configuration: Configuration, store: Store, now: Date) throws(StoreError)
    -> [Row]
  {
    let rules: [Rule] = configuration.rules.muteRules.map(\.rule)
    let trials: [Trial] = rules.map { rule in
      var catching = rule
      catching.action = .notify
      return Trial(Sieve(RuleBook([catching]), configuration: configuration), now: now)
    }
    try Trial.replay(store, since: now - .days(7), in: trials)
    return zip(rules, trials).map { rule, trial in
      Row(
        type: .mute, name: rule.name, stories: trial.matches,
        perDay: rounded(trial.perDay ?? Double(trial.matches)),
        opened: nil, shareOpened: nil)
    }
  }

  private static func rounded(_ value: Double) -> Double { (value * 100).rounded() / 100 }
}
