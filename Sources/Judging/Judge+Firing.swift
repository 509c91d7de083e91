import Feeds
import Model
import Rules
import Text

/// What comes of the rules that match, once mutes, `less` rules and a model have had their say.
extension Judge {
  /// Whether a model's answer could change what becomes of a story that arrives like this.
  public func awaitsModel(_ matcher: RuleMatcher, isWantedByFeed: Bool = false) -> Bool {
    let wanting: [RuleBook.Entry] = matcher.wanting.filter { matcher.mayMatch($0, given: .nothing) }
    guard !wanting.isEmpty || isWantedByFeed, !mutes.holds(matcher, whatever: .nothing),
      !less.holds(matcher, whatever: .nothing)
    else { return false }
    return wanting.contains(where: matcher.awaitsModel) || mutes.awaitsModel(matcher)
      || less.awaitsModel(matcher)
  }

  /// The rules that only a model could make fire, since one of their interests has no words to stand in for it.
  public func rulesNeedingModel(_ matcher: RuleMatcher) -> [Fingerprint] {
    matcher.wanting.filter { entry in
      entry.rule.query.topics.contains { $0.interest?.words.isEmpty == true }
        && matcher.awaitsModel(for: entry)
    }.map(\.rule.key)
  }

  /// The rules that stand for those of `armed` that have been edited since: all that name an interest.
  public func successors(of armed: Set<Fingerprint>) -> Set<Fingerprint> {
    guard !armed.isSubset(of: rules.wantRules.map(\.rule.key) + [Self.wholeFeed]) else { return [] }
    return Set(
      rules.wantRules.map(\.rule).filter { $0.query.topics.contains { $0.interest != nil } }.map(\.key))
  }

  /// `open` are the rules that fire or not as a model says.
  func fire(
    _ fired: [RuleBook.Entry], andFeed isWantedByFeed: Bool, leaving open: [RuleBook.Entry],
    for matcher: RuleMatcher, in verdict: inout Verdict
  ) {
    guard !fired.isEmpty || !open.isEmpty || isWantedByFeed else { return }
    let keys = Set((fired + open).map(\.rule.key) + (isWantedByFeed ? [Self.wholeFeed] : []))
    let feedTrigger: Trigger? = isWantedByFeed ? feedTrigger(for: matcher) : nil
    if let feedTrigger, feed.notify == .inbox || !feedTrigger.isSilent {
      verdict.account.append("the feed \(feedTrigger.isSilent ? "keeps" : "announces") all its stories")
    }
    if let reason = mutes.reason(for: matcher) {
      let mayLift = !mutes.holds(matcher, whatever: .anything)
      verdict.account.append(reason + (mayLift ? "; watching until that changes" : ""))
      if mayLift { verdict.armed = keys }
      return
    }
    let all: [Trigger] = fired.map { trigger(for: $0, matcher: matcher) } + [feedTrigger].compactMap { $0 }
    let triggers: [Trigger] = all.allSatisfy(\.isSilent) ? all : all.filter { !$0.isSilent }
    if mustWait(triggers, for: open, matcher: matcher) {
      verdict.account.append("it waits for the model")
      (verdict.armed, verdict.asksModel) = (keys, true)
      return
    }
    (verdict.armed, verdict.asksModel) = (Set(open.map(\.rule.key)), !open.isEmpty)
    verdict.triggers = triggers
    let milestones: [Rule] = fired.map(\.rule).filter { $0.again || $0.isThreshold }
    guard !triggers.allSatisfy(\.isUrgent), let reason = less.reason(for: matcher) else {
      verdict.spent += milestones.map(\.key)
      return
    }
    let mayLift = !less.holds(matcher, whatever: .anything) && !triggers.contains(where: \.isUrgent)
    verdict.account.append(reason + (mayLift ? "; watching until that changes" : ""))
    verdict.triggers = triggers.map { $0.lessened(isWatched: mayLift) }
    if mayLift { verdict.armed = keys } else { verdict.spent += milestones.map(\.key) }
  }

  /// A story that is sure to interrupt goes at once, unless the model could still keep it from that or repeat it.
  private func mustWait(_ triggers: [Trigger], for open: [RuleBook.Entry], matcher: RuleMatcher) -> Bool {
    if mutes.awaitsModel(matcher) { return true }
    if triggers.contains(where: \.isUrgent) { return false }
    if less.awaitsModel(matcher) || open.contains(where: \.rule.again) { return true }
    return !open.isEmpty && !triggers.contains { $0.match.isMatched && !$0.isSilent }
  }

  private func trigger(for entry: RuleBook.Entry, matcher: RuleMatcher) -> Trigger {
    var match: MatchInfo = matcher.matchInfo(for: entry)
    if feed.urgency > .normal { match.urgency = max(match.urgency, feed.urgency) }
    return Trigger(
      match: match, again: entry.rule.again, outputs: entry.rule.outputs ?? feed.outputs,
      isSilent: entry.rule.action == .inbox)
  }

  private func feedTrigger(for matcher: RuleMatcher) -> Trigger {
    let isKept = matcher.wanting.contains {
      $0.rule.action == .inbox && matcher.mustMatch($0, given: .nothing)
    }
    return Trigger(
      match: MatchInfo(urgency: feed.urgency), again: feed.again, outputs: feed.outputs,
      isSilent: feed.notify == .inbox || isKept)
  }
}
