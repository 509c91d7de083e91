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

  let rules: RuleBook
  let feed: FeedSettings
  let mutes: Restraint
  let less: Restraint
  private let labels: [String]
  private let isReviewed: Bool
  private let isFirehose: Bool

  public init(rules: RuleBook, feed: FeedSettings, mutedSites: Set<String> = []) {
    self.rules = rules
    self.feed = feed
    labels = feed.labels
    isFirehose = feed.source.traits.interest == .firehose
    isReviewed = feed.source.traits.review != .never
    mutes = Restraint(mutesOf: feed, sites: mutedSites)
    less = Restraint(lessRulesOf: feed)
  }

  public var hasThresholds: Bool { isReviewed && !rules.thresholds.isEmpty }

  /// With `mayAskModel`, an interest that a model could judge is left open, and its words do not decide.
  public func examine(
    _ story: Story, rank: Int?, firstSeen: Date? = nil, forecast: Int? = nil, mayAskModel: Bool = false,
    now: Date
  ) -> RuleMatcher {
    RuleMatcher(
      story, against: rules, feedLabels: labels, isFirehose: isFirehose, rank: rank, firstSeen: firstSeen,
      forecast: forecast, mayAskModel: mayAskModel && feed.allowsModel, now: now)
  }

  public func examine(_ record: RecordedStory, mayAskModel: Bool = false, now: Date) -> RuleMatcher {
    examine(
      record.story, rank: record.rank, firstSeen: record.firstSeen, forecast: record.forecast,
      mayAskModel: mayAskModel, now: now)
  }

  /// The rules that would fire if the story arrived like this: `verdict` without its account.
  public func firing(_ matcher: RuleMatcher) -> [RuleBook.Entry] {
    let matching: [RuleBook.Entry] = matcher.wanting.filter(matcher.matches)
    return matching.isEmpty || mutes.reason(for: matcher) != nil ? [] : matching
  }

  /// Why the story is muted now, if it is.
  public func muteReason(for matcher: RuleMatcher) -> String? { mutes.reason(for: matcher) }

  /// Why a `less` rule sinks the story now, if one does.
  public func lessReason(for matcher: RuleMatcher) -> String? { less.reason(for: matcher) }

  /// Whether fresh numbers for a story, known as of its last fetch, could make some rule fire.
  public func isWorthFetching(_ known: RuleMatcher, occasion: Occasion, spent: Set<Fingerprint>, growth: Int?)
    -> Bool
  {
    guard !mutes.holds(known, whatever: .anything) else { return false }
    let changes = PossibleChanges(changing: PossibleChanges.byFetching.changing, growth: growth)
    let hopeful: [RuleBook.Entry] = known.wanting.filter {
      $0.rule.isThreshold && !spent.contains($0.rule.key)
    }
    if hopeful.contains(where: { known.mayMatch($0, given: changes) }) { return true }
    let isOnlyMuted =
      occasion.letsFire(Self.wholeFeed)
      || rules.wantRules.contains { !$0.rule.isThreshold && occasion.letsFire($0.rule.key) }
    return isOnlyMuted && !mutes.holds(known, whatever: .byFetching)
  }

  /// `watchedElsewhere` are the rules that another feed is watching the story for, which a baseline leaves be.
  public func verdict(
    on matcher: RuleMatcher, occasion: Occasion, spent: Set<Fingerprint> = [],
    watchedElsewhere: Set<Fingerprint> = [], growth: Int? = nil
  ) -> Verdict {
    var verdict = Verdict()
    var fired: [RuleBook.Entry] = []
    var open: [RuleBook.Entry] = []
    var notMissed: Set<Int> = []
    for entry in matcher.wanting where entry.rule.isThreshold || occasion.letsFire(entry.rule.key) {
      let key: Fingerprint = entry.rule.key
      let isOpen: Bool = matcher.awaitsModel(for: entry)
      guard isOpen || matcher.matches(entry) else { continue }
      if !spent.contains(key) { notMissed.insert(entry.place) }
      if spent.contains(key), entry.rule.isThreshold || occasion != .update {
        if !isOpen { verdict.account.append("\(entry.label) matches, but was settled for this story before") }
      } else if occasion.letsFire(key) {
        if isOpen { open.append(entry) } else { fired.append(entry) }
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
    fire(fired, andFeed: isWantedByFeed, leaving: open, for: matcher, in: &verdict)
    if occasion == .arrival, rules.wantRules.isEmpty, feed.notify == .matches {
      verdict.account.append(
        "not announced: the feed announces only matches, and there is no keyword, topic or rule")
    }
    if occasion == .update {
      verdict.account.insert("its title or text has changed", at: 0)
      verdict.triggers = verdict.triggers.map(\.asUpdate)
    }
    let watched: [RuleBook.Entry] = thresholdsInReach(of: matcher, growth: growth).filter {
      !notMissed.contains($0.place) && !spent.contains($0.rule.key)
    }
    verdict.armed.formUnion(watched.map(\.rule.key))
    verdict.account += misses(
      of: matcher, among: openRules(on: occasion, spent: spent), notMissed: notMissed, watched: watched)
    return verdict
  }

  private func thresholdsInReach(of matcher: RuleMatcher, growth: Int?) -> [RuleBook.Entry] {
    guard hasThresholds, !mutes.holds(matcher, whatever: .anything) else { return [] }
    let changes = PossibleChanges(changing: PossibleChanges.anything.changing, growth: growth)
    return matcher.wanting.filter { $0.rule.isThreshold && matcher.mayMatch($0, given: changes) }
  }

  /// The rules that a story is held against. For most stories that is a list which the book has ready.
  private func openRules(on occasion: Occasion, spent: Set<Fingerprint>) -> [RuleBook.Entry] {
    let all: [RuleBook.Entry] =
      switch occasion {
      case .arrival, .update: rules.wantRules
      case .baseline: rules.thresholds
      case .review(let armed): rules.wantRules.filter { $0.rule.isThreshold || armed.contains($0.rule.key) }
      }
    return spent.isEmpty ? all : all.filter { !spent.contains($0.rule.key) }
  }

  /// Why each rule did not match, the `watched` thresholds first. `notMissed` has the places of the rules that did,
  /// or that a model has yet to decide.
  private func misses(
    of matcher: RuleMatcher, among all: [RuleBook.Entry], notMissed: Set<Int>, watched: [RuleBook.Entry]
  ) -> [String] {
    let passedOver: Set<Int> = notMissed.union(watched.map(\.place))
    let others: [RuleBook.Entry] = all.prefix(Self.explainedMisses + passedOver.count).filter {
      !passedOver.contains($0.place)
    }
    let reasons: [String] = (watched + others).prefix(Self.explainedMisses).enumerated().map { index, entry in
      "\(entry.label) did not match: \(matcher.reason(for: entry))"
        + (index < watched.count ? "; watching" : "")
    }
    let rest: Int = all.count - notMissed.count - reasons.count
    return reasons + (rest > 0 ? ["\(rest.counting("other rule")) did not match"] : [])
  }
}

extension RuleBook.Entry {
  var label: String { "rule \"\(rule.name.shortened(toBytes: 80))\"" }
}
