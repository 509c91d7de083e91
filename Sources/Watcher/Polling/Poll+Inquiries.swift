import Feeds
import FoundationEssentials
import Model
import Rules
import Store

/// Works out which stories a poll has to judge, and which of those it has to fetch.
extension Poll {
  /// Oldest first, as far as a list's order tells.
  func inquiries(for diff: Diff, judge: Judge) throws(StoreError) -> [Inquiry] {
    let traits: SourceTraits = feed.source.traits
    let isBaseline: Bool = isBaseline
    let hasThresholds: Bool = judge.hasThresholds
    let reviewsAll: Bool = hasThresholds && hasNewThresholds
    var followUps: [StoryID: FollowUp] = try seen.followUps()
    var inquiries: [Inquiry] = []

    for item in diff.items {
      let followUp: FollowUp? = followUps.isEmpty ? nil : followUps.removeValue(forKey: item.entry.id)
      func inquiry(_ occasion: Occasion) -> Inquiry {
        Inquiry(
          id: item.entry.id, occasion: occasion, rank: traits.givesRank ? item.place : nil,
          since: followUp?.since ?? now,
          followUp: followUp, story: item.entry.story)
      }
      switch (followUp, item.novelty) {
      case (let followUp?, _) where followUp.isUnloaded:
        if isForced || isDue(followUp) { inquiries.append(inquiry(followUp.occasion)) }
      case (_, .fresh) where isBaseline:
        // A ranked list's stories are fetched for their thresholds, and so that `try` has something to show.
        if item.entry.story != nil || traits.review == .eachPoll { inquiries.append(inquiry(.baseline)) }
      case (_, .fresh):
        inquiries.append(inquiry(.arrival))
      case (let followUp?, _) where reviewsAll || isBaseline || isDue(followUp):
        inquiries += try review(inquiry(isBaseline ? .baseline : followUp.occasion), judge: judge)
      case (nil, .returned) where hasThresholds, (nil, .listed) where reviewsAll:
        inquiries += try review(inquiry(.review(armed: [])), judge: judge)
      default:
        break
      }
    }
    // A story that has not loaded is owed its announcement even after it leaves the list.
    for (id, followUp) in followUps.sorted(by: { $0.key.rawValue > $1.key.rawValue })
    where followUp.purpose == .arrival && (isForced || isDue(followUp)) {
      inquiries.append(
        Inquiry(id: id, occasion: .arrival, rank: nil, since: followUp.since, followUp: followUp))
    }
    return traits.givesRank ? inquiries : inquiries.reversed()
  }

  /// How far a story's numbers are trusted to grow, or nil for without bound.
  func growth(since: Date) -> Int? {
    let isOnProbation: Bool = now + FollowUpTiming.slack - since >= FollowUpTiming.probation
    return feed.source.traits.review == .tapering && isOnProbation ? Judge.hopefulGrowth : nil
  }

  private func isDue(_ followUp: FollowUp) -> Bool {
    // A follow-up from the future is from before the clock was set back.
    followUp.due <= now + FollowUpTiming.slack || followUp.since > now
  }

  /// The inquiry with the stored story filled in, unless a fresh one could make a rule fire.
  private func review(_ wanted: Inquiry, judge: Judge) throws(StoreError) -> [Inquiry] {
    guard wanted.story == nil else { return [wanted] }
    guard let known = try store.story(wanted.id) else {
      // The baseline of a tapering list is never fetched.
      return feed.source.traits.review == .tapering && wanted.followUp == nil ? [] : [wanted]
    }
    let since: Date = wanted.followUp?.since ?? known.firstSeen
    var inquiry: Inquiry = Inquiry(
      id: wanted.id, occasion: wanted.occasion, rank: wanted.rank, since: since, followUp: wanted.followUp)
    let examination: Examination = judge.examine(known.story, rank: wanted.rank, now: now)
    let spent: Set<Fingerprint> = try store.spentMilestones(of: wanted.id, in: round)
    // A watched story has earned this look already; whether it earns another is for its new numbers to show.
    if !judge.isWorthFetching(
      examination, spent: spent, growth: wanted.followUp == nil ? growth(since: since) : nil)
    {
      inquiry.story = known.story
      inquiry.isRecalled = true
    }
    return [inquiry]
  }
}

extension FollowUp {
  var isUnloaded: Bool { purpose == .arrival || purpose == .baseline }

  fileprivate var occasion: Occasion {
    switch purpose {
    case .arrival: .arrival
    case .baseline: .baseline
    case .threshold(let armed): .review(armed: armed)
    }
  }
}
