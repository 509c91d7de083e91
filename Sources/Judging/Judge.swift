import Feeds
import FoundationEssentials
import Model
import Rules
import Store
import Text

/// Holds one feed's stories against the rules, for the daemon and for every command that shows what would
/// match. It decides; it neither fetches nor stores.
public struct Judge {
  /// A story with under a tenth of what it needs is not going to get there.
  public static let hopefulGrowth: Int = 10
  /// Stands for the feed's `notify = "all"` among the rules that a story is armed for.
  static let wholeFeed: Fingerprint = Fingerprint("feed")
  /// Reasons are stored for every story, so they are kept to the few nearest rules.
  private static let explainedMisses: Int = 8

  private let rules: RuleBook
  private let feed: FeedSettings
  private let labels: [String]
  private let isReviewed: Bool
  private let isFirehose: Bool
  private let mutes: Mutes

  public init(rules: RuleBook, feed: FeedSettings, mutedSites: Set<String> = []) {
    self.rules = rules
    self.feed = feed
    labels = feed.labels
    isFirehose = feed.source.traits.interest == .firehose
    isReviewed = feed.source.traits.review != .never
    mutes = Mutes(rules: rules, sites: mutedSites, feed: feed)
  }

  public var hasThresholds: Bool { isReviewed && !rules.thresholds.isEmpty }

  public func examine(_ story: Story, rank: Int?, firstSeen: Date? = nil, forecast: Int? = nil, now: Date)
    -> RuleMatcher
  {
    RuleMatcher(
      story, against: rules, feedLabels: labels, isFirehose: isFirehose, rank: rank, firstSeen: firstSeen,
      forecast: forecast, now: now)
  }

  public func examine(_ record: RecordedStory, now: Date) -> RuleMatcher {
    examine(record.story, rank: record.rank, firstSeen: record.firstSeen, forecast: record.forecast, now: now)
  }

  /// The rules that would fire if the story arrived like this: `verdict` without its account.
  public func firing(_ matcher: RuleMatcher) -> [RuleBook.Entry] {
    let matching: [RuleBook.Entry] = rules.wantRules.filter(matcher.matches)
    return matching.isEmpty || mutes.reason(for: matcher) != nil ? [] : matching
  }

  /// Why the story is muted now, if it is.
  public func muteReason(for matcher: RuleMatcher) -> String? { mutes.reason(for: matcher) }

  /// Whether fresh numbers for a story, known as of its last fetch, could make some rule fire.
  public func isWorthFetching(_ known: RuleMatcher, occasion: Occasion, spent: Set<Fingerprint>, growth: Int?)
    -> Bool
  {
    guard !mutes.hold(known, whatever: .anything) else { return false }
    let changes = PossibleChanges(changing: PossibleChanges.byFetching.changing, growth: growth)
    if rules.thresholds.contains(where: { !spent.contains($0.rule.key) && known.mayMatch($0, given: changes) }
    ) {
      return true
    }
    let isOnlyMuted =
      occasion.letsFire(Self.wholeFeed)
      || rules.wantRules.contains { !$0.rule.isThreshold && occasion.letsFire($0.rule.key) }
    return isOnlyMuted && !mutes.hold(known, whatever: .byFetching)
  }

  /// `watchedElsewhere` are the rules that another feed is watching the story for, which a baseline leaves be.
  public func verdict(
    on matcher: RuleMatcher, occasion: Occasion, spent: Set<Fingerprint> = [],
    watchedElsewhere: Set<Fingerprint> = [], growth: Int? = nil
  ) -> Verdict {
    var verdict = Verdict()
    var fired: [RuleBook.Entry] = []
    var missed: [RuleBook.Entry] = []
    for entry in rules.wantRules where entry.rule.isThreshold || occasion.letsFire(entry.rule.key) {
      let key: Fingerprint = entry.rule.key
      if !matcher.matches(entry) {
        if !spent.contains(key) { missed.append(entry) }
      } else if spent.contains(key), entry.rule.isThreshold || occasion != .update {
        verdict.account.append("\(entry.label) matches, but was settled for this story before")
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
    let isWantedByFeed = feed.notify != .matches && occasion.letsFire(Self.wholeFeed)
    fire(fired, andFeed: isWantedByFeed, for: matcher, in: &verdict)
    if occasion == .arrival, rules.wantRules.isEmpty, feed.notify == .matches {
      verdict.account.append(
        "not announced: the feed announces only matches, and there is no keyword, topic or rule")
    }
    if occasion == .update {
      verdict.account.insert("its title or text has changed", at: 0)
      verdict.triggers = verdict.triggers.map(\.asUpdate)
    }
    watch(missed, of: matcher, growth: growth, in: &verdict)
    return verdict
  }

  private func fire(
    _ fired: [RuleBook.Entry], andFeed isWantedByFeed: Bool, for matcher: RuleMatcher,
    in verdict: inout Verdict
  ) {
    guard !fired.isEmpty || isWantedByFeed else { return }
    let isFeedSilent =
      feed.notify == .inbox || rules.wantRules.contains { $0.rule.action == .inbox && matcher.matches($0) }
    if isWantedByFeed, feed.notify == .inbox || !isFeedSilent {
      verdict.account.append("the feed \(isFeedSilent ? "keeps" : "announces") all its stories")
    }
    if let reason = mutes.reason(for: matcher) {
      let mayLift = !mutes.hold(matcher, whatever: .anything)
      verdict.account.append(reason + (mayLift ? "; watching until that changes" : ""))
      if mayLift { verdict.armed = Set(fired.map(\.rule.key) + (isWantedByFeed ? [Self.wholeFeed] : [])) }
      return
    }
    var triggers: [Trigger] = fired.map { entry in
      var match: MatchInfo = matcher.matchInfo(for: entry)
      if feed.urgency > .normal { match.urgency = max(match.urgency, feed.urgency) }
      return Trigger(
        match: match, again: entry.rule.again,
        outputs: entry.rule.outputs ?? feed.outputs,
        isSilent: entry.rule.action == .inbox)
    }
    if isWantedByFeed {
      triggers.append(
        Trigger(
          match: MatchInfo(urgency: feed.urgency), again: feed.again, outputs: feed.outputs,
          isSilent: isFeedSilent))
    }
    verdict.triggers = triggers.allSatisfy(\.isSilent) ? triggers : triggers.filter { !$0.isSilent }
    verdict.spent += fired.map(\.rule).filter { $0.again || $0.isThreshold }.map(\.key)
  }

  private func watch(
    _ missed: [RuleBook.Entry], of matcher: RuleMatcher, growth: Int?, in verdict: inout Verdict
  ) {
    if isReviewed, missed.contains(where: \.rule.isThreshold), !mutes.hold(matcher, whatever: .anything) {
      let changes = PossibleChanges(changing: PossibleChanges.anything.changing, growth: growth)
      verdict.armed.formUnion(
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
}

extension RuleBook.Entry {
  var label: String { "rule \"\(rule.name.shortened(toBytes: 80))\"" }
}
