import Delivery
import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Store

/// Works out which stories a poll has to judge, and which of those it has to load.
extension Poll {
  /// Oldest first, as far as a list's order tells.
  func pendingStories(for comparison: Comparison, judge: Judge) throws(StoreError) -> [PendingStory] {
    let hasThresholds = judge.hasThresholds
    let reviewsAll = hasThresholds && hasNewThresholds
    var followUps: [StoryID: FollowUp] = try seen.followUps()
    let waiting: Set<StoryID> = try waitingStoriesToRecount()
    var pendingStories: [PendingStory] = []

    for item in comparison.diff.items {
      let followUp: FollowUp? = followUps.isEmpty ? nil : followUps.removeValue(forKey: item.entry.id)
      func pending(_ occasion: Occasion) -> PendingStory {
        PendingStory(
          id: item.entry.id, occasion: occasion, rank: traits.order == .byRank ? item.place : nil,
          since: followUp?.since ?? now,
          followUp: followUp, story: item.entry.story, isWaiting: waiting.contains(item.entry.id),
          isRecurring: comparison.recognition?.recurring.contains(item.entry.id) == true)
      }
      switch (followUp, item.novelty) {
      case (let followUp?, _) where followUp.isUnloaded:
        if isForced || isDue(followUp) { pendingStories.append(pending(followUp.occasion)) }
      case (_, .fresh) where isBaseline:
        // A ranked list's stories are fetched for their thresholds, and so that `try` has something to show.
        if item.entry.story != nil || traits.review == .eachPoll { pendingStories.append(pending(.baseline)) }
      case (_, .fresh):
        pendingStories.append(
          pending(comparison.backlog[item.entry.id] == nil ? .arrival : .baseline))
      case (_, .listed) where comparison.updated.contains(item.entry.id),
        (_, .returned) where comparison.updated.contains(item.entry.id):
        pendingStories.append(pending(.update))
      case (let followUp?, _) where followUp.isQuestion:
        break
      case (let followUp?, _) where reviewsAll || isBaseline || isDue(followUp):
        pendingStories += try review(pending(isBaseline ? .baseline : followUp.occasion), judge: judge)
      case (nil, .returned) where hasThresholds, (nil, .listed) where reviewsAll:
        pendingStories += try review(pending(.review(armed: [])), judge: judge)
      case (_, .listed) where recounts || waiting.contains(item.entry.id), (_, .returned) where recounts:
        var story: PendingStory = pending(.review(armed: []))
        story.isOnlyRecounted = true
        pendingStories.append(story)
      default:
        break
      }
    }
    // A story that has not loaded is owed its announcement even after it leaves the list.
    for (id, followUp) in followUps.sorted(by: { $0.key.rawValue > $1.key.rawValue })
    where followUp.purpose == .arrival && (isForced || isDue(followUp)) {
      pendingStories.append(
        PendingStory(id: id, occasion: .arrival, rank: nil, since: followUp.since, followUp: followUp))
    }
    return traits.order == .byRank ? pendingStories : pendingStories.reversed()
  }

  /// Priority decides when and where in a digest a story goes, unless its output has no limits. A tapering list is too
  /// long to follow more than its matches, and those less and less often.
  private func waitingStoriesToRecount() throws(StoreError) -> Set<StoryID> {
    guard traits.review != .never else { return [] }
    let limited: [OutputSettings] = configuration.outputs.filter {
      $0.attention.burst > 0 || $0.attention.perDay > 0
    }
    let isTapering = traits.review == .tapering
    var waiting: [WaitingStory] = []
    for output in limited {
      waiting += try store.waitingStories(in: feed.name, for: output.name, matchedOnly: isTapering)
    }
    return Set(
      waiting.filter {
        !isTapering || isForced || FollowUpTiming.recount(of: $0) <= now + FollowUpTiming.slack
      }.map(\.id))
  }

  /// How far a story's numbers are trusted to grow, or nil for without bound.
  func growth(since: Date) -> Int? {
    let isOnProbation = now + FollowUpTiming.slack - since >= FollowUpTiming.probation
    return traits.review == .tapering && isOnProbation ? Judge.hopefulGrowth : nil
  }

  private func isDue(_ followUp: FollowUp) -> Bool {
    // A follow-up from the future is from before the clock was set back.
    followUp.due <= now + FollowUpTiming.slack || followUp.since > now || followUp.due > now + .days(30)
  }

  /// The pending with the stored story filled in, unless a fresh one could make a rule fire.
  private func review(_ wanted: PendingStory, judge: Judge) throws(StoreError) -> [PendingStory] {
    guard wanted.story == nil, !wanted.isWaiting else { return [wanted] }
    guard let known = try store.story(wanted.id) else {
      // The baseline of a tapering list is never fetched.
      return traits.review == .tapering && wanted.followUp == nil ? [] : [wanted]
    }
    let since: Date = wanted.followUp?.since ?? known.firstSeen
    var pending = PendingStory(
      id: wanted.id, occasion: wanted.occasion, rank: wanted.rank, since: since, followUp: wanted.followUp)
    let matcher: RuleMatcher = judge.examine(
      known.story, rank: wanted.rank, firstSeen: since, mayAskModel: hasModel, now: now)
    let spent: Set<Fingerprint> = try store.spentMilestones(of: wanted.id, in: round)
    // A watched story has earned this look already; whether it earns another is for its new numbers to show.
    if !recounts,
      !judge.isWorthFetching(
        matcher, occasion: wanted.occasion, spent: spent,
        growth: wanted.followUp == nil ? growth(since: since) : nil)
    {
      pending.story = known.story
      pending.isRecalled = true
    }
    return [pending]
  }
}

extension FollowUp {
  var isUnloaded: Bool { purpose == .arrival || purpose == .baseline }

  var isQuestion: Bool { if case .question = purpose { true } else { false } }
  var isRecurring: Bool { if case .question(_, true) = purpose { true } else { false } }

  var occasion: Occasion {
    switch purpose {
    case .arrival: .arrival
    case .baseline: .baseline
    case .threshold(let armed), .question(let armed, _): .review(armed: armed)
    }
  }
}
