import Config
import Feeds
import FoundationEssentials
import Model
import Rules
import Text

/// Holds one feed's stories against the rules. It decides; it neither fetches nor stores.
struct Judge {
  /// A story with under a tenth of what it needs is not going to get there.
  static let hopefulGrowth: Int = 10
  /// Reasons are stored for every story, so they are kept to the few nearest rules.
  private static let explainedMisses: Int = 8
  private static let everyMeasure: Set<Measure> = Set(Measure.allCases)

  let configuration: Configuration
  let feed: FeedSettings
  let mutedSites: Set<String>

  private var thresholds: [RuleBook.Entry] { configuration.rules.thresholds }

  var hasThresholds: Bool { feed.source.traits.review != .never && !thresholds.isEmpty }

  func examine(_ story: Story, rank: Int?, now: Date) -> RuleMatcher {
    RuleMatcher(story, against: configuration.rules, feedLabels: feed.labels, rank: rank, now: now)
  }

  /// Whether fresh numbers for a story, known as of its last fetch, could make some rule fire.
  func isWorthFetching(_ known: RuleMatcher, spent: Set<Fingerprint>, growth: Int?) -> Bool {
    let changes = PossibleChanges(changing: [.score, .comments], growth: growth)
    return !isMutedForGood(known)
      && thresholds.contains { !spent.contains($0.rule.key) && known.mayMatch($0, given: changes) }
  }

  /// `watchedElsewhere` are the rules that another feed is watching the story for, which a baseline leaves be.
  func verdict(
    on matcher: RuleMatcher, occasion: Occasion, spent: Set<Fingerprint>,
    watchedElsewhere: Set<Fingerprint> = [], growth: Int? = nil
  ) -> Verdict {
    var verdict = Verdict()
    var fired: [RuleBook.Entry] = []
    var missed: [RuleBook.Entry] = []
    for entry in occasion == .arrival ? configuration.rules.notifyRules : thresholds {
      let key: Fingerprint = entry.rule.key
      if !matcher.matches(entry) {
        if !spent.contains(key) { missed.append(entry) }
      } else if spent.contains(key) {
        verdict.account.append("\(entry.label) matches, but has had its turn for this story")
      } else if occasion.letsFire(key) {
        fired.append(entry)
      } else if occasion != .baseline || !watchedElsewhere.contains(key) {
        verdict.spent.append(key)
        let moment: String = occasion == .baseline ? "at the baseline" : "when the rule was added or edited"
        verdict.account.append(
          "\(entry.label) stays silent, as it was already over the line \(moment): \(matcher.reason(for: entry))"
        )
      }
    }

    verdict.account += fired.map { "\($0.label) matched: \(matcher.reason(for: $0))" }
    let isWantedByFeed = occasion == .arrival && feed.notify == .all
    if isWantedByFeed { verdict.account.append("the feed announces all its stories") }
    if !fired.isEmpty || isWantedByFeed, let reason = muteReason(for: matcher) {
      verdict.account.append(reason)
    } else {
      verdict.triggers = fired.map { trigger(for: $0.rule) } + (isWantedByFeed ? [feedTrigger] : [])
      verdict.spent += fired.map(\.rule).filter { $0.again || $0.isThreshold }.map(\.key)
    }
    watch(missed, of: matcher, growth: growth, in: &verdict)
    return verdict
  }

  private func watch(
    _ missed: [RuleBook.Entry], of matcher: RuleMatcher, growth: Int?, in verdict: inout Verdict
  ) {
    let changes = PossibleChanges(changing: Self.everyMeasure, growth: growth)
    if feed.source.traits.review != .never, missed.contains(where: \.rule.isThreshold),
      !isMutedForGood(matcher)
    {
      verdict.armed = Set(
        missed.filter { $0.rule.isThreshold && matcher.mayMatch($0, given: changes) }.map(\.rule.key))
    }
    let watched: [RuleBook.Entry] = missed.filter { verdict.armed.contains($0.rule.key) }
    let nearestFirst: [RuleBook.Entry] = watched + missed.filter { !verdict.armed.contains($0.rule.key) }
    verdict.account += nearestFirst.prefix(Self.explainedMisses).map { entry in
      "\(entry.label) did not match: \(matcher.reason(for: entry))"
        + (verdict.armed.contains(entry.rule.key) ? "; watching" : "")
    }
    if missed.count > Self.explainedMisses {
      verdict.account.append("\((missed.count - Self.explainedMisses).counting("other rule")) did not match")
    }
  }

  private func trigger(for rule: Rule) -> Trigger {
    Trigger(
      match: MatchInfo(rules: [rule.name], urgency: rule.urgency, sound: rule.sound), again: rule.again,
      outputs: configuration.destinations(rule.outputs ?? feed.outputs))
  }

  private var feedTrigger: Trigger {
    Trigger(match: MatchInfo(), again: feed.again, outputs: configuration.destinations(feed.outputs))
  }

  private var muteRules: [RuleBook.Entry] {
    let all: [RuleBook.Entry] = configuration.rules.muteRules
    return feed.source.traits.isPersonal ? all.filter { !$0.rule.isList } : all
  }

  private func muteReason(for matcher: RuleMatcher) -> String? {
    if let site = feed.mutedSite(of: matcher.story, among: mutedSites) {
      return "muted, because the site \(site) is"
    }
    return muteRules.first(where: matcher.matches).map {
      "muted by \($0.label): \(matcher.reason(for: $0))"
    }
  }

  private func isMutedForGood(_ matcher: RuleMatcher) -> Bool {
    feed.mutedSite(of: matcher.story, among: mutedSites) != nil
      || muteRules.contains { matcher.mustMatch($0, given: PossibleChanges(changing: Self.everyMeasure)) }
  }
}

extension RuleBook.Entry {
  fileprivate var label: String { "rule \"\(rule.name.shortened(toBytes: 80))\"" }
}

extension FeedSettings {
  func mutedSite(of story: Story, among sites: Set<String>) -> String? {
    sites.isEmpty || source.traits.isPersonal ? nil : story.link?.domains.first(where: sites.contains)
  }
}
