import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Store
import Text

/// Judges each story that a poll has come by, announces it, and notes what it is to be come back to for.
extension Poll {
  /// What is kept of a baseline story's text, which nobody will be sent.
  private static let baselineTextBytes: Int = 1_000

  func settle(_ stories: [PendingStory], loaded: [StoryID: Lookup], into outcome: inout Outcome)
    throws(StoreError)
  {
    guard !stories.isEmpty else { return }
    let judge = try judge()
    let announcer = Announcer(store: store, configuration: configuration, round: round)
    var firstFailure: FeedError?
    for pending in stories {
      if pending.occasion == .arrival, pending.followUp == nil { outcome.arrivals += 1 }
      let lookup: Lookup? = pending.story.map(Lookup.found) ?? loaded[pending.id]
      if pending.isWaiting, !isForced { outcome.isPressing = true }
      guard !pending.isOnlyRecounted else {
        if case .found(let story) = lookup { try record(story, pending: pending, with: announcer.ranker) }
        continue
      }
      switch lookup {
      case .found(let story):
        try settle(story, pending: pending, judge: judge, announcer: announcer, outcome: &outcome)
      case .gone:
        try seen.markGone(pending.id)
        try store.note("\(feed.name): it is dead or deleted", about: pending.id, now: now)
      case .notYet:
        try postpone(pending, because: "it is null or delayed", isOffline: false)
      case .failed(let error):
        if error.kind != .backingOff { firstFailure = firstFailure ?? error }
        try postpone(
          pending, because: error.description,
          isOffline: error.kind == .unreachable || error.kind == .backingOff
        )
      case nil:
        try postpone(pending, because: "it is slow to come", isOffline: true)
      }
    }
    if let firstFailure {
      outcome.warnings.append("some stories did not load and will be tried again: \(firstFailure)")
    }
  }

  private func settle(
    _ story: Story, pending: PendingStory, judge: Judge, announcer: Announcer, outcome: inout Outcome
  )
    throws(StoreError)
  {
    let isBaseline = pending.occasion == .baseline
    guard !isBaseline || judge.hasThresholds else {
      if pending.followUp != nil { try seen.setFollowUp(nil, for: story.id) }
      return try record(
        story.withText(
          shortenedTo: traits.ids == .shared || traits.announcesUpdates ? .max : Self.baselineTextBytes),
        pending: pending, with: announcer.ranker)
    }
    var verdict: Verdict = try verdict(on: story, pending: pending, judge: judge, runaways: &outcome.runaways)

    // An update asks the model nothing, so the question that the story came with stands, and so does its passage.
    let isStillAsked =
      pending.occasion == .update && pending.followUp?.isQuestion == true
      && verdict.triggers.allSatisfy(\.isSilent)
    var story: Story = story
    if !isStillAsked, pending.occasion == .update || !verdict.triggers.isEmpty || verdict.asksModel {
      story.passage = try passage(of: story, pending: pending, judge: judge) ?? story.passage
    }
    if !pending.isRecalled { try record(story, pending: pending, with: announcer.ranker) }
    for rule in verdict.spent { try store.spend(rule, of: story.id, in: round, isBaseline: isBaseline) }
    if !isStillAsked { try watch(pending, after: verdict) }
    if verdict.asksModel { outcome.hasQuestions = true }
    if !verdict.triggers.isEmpty {
      let result: Announcer.Outcome = try announcer.announce(
        story, from: feed, triggers: verdict.triggers, isRecurring: pending.isRecurring)
      verdict.account += result.account
      if result.hasHastened { outcome.isPressing = true }
      if result.isAnnounced {
        outcome.announced += 1
        if verdict.triggers.contains(where: { $0.match.urgency == .critical }) { outcome.isPressing = true }
      }
    }

    guard !verdict.account.isEmpty, !pending.isRecalled || pending.followUp != nil else { return }
    // Of the looks that changed nothing, only the latest is kept.
    let isFirstLook =
      pending.occasion == .arrival || pending.occasion == .update
      || pending.wasAsked && (verdict.armed.isEmpty || !verdict.triggers.isEmpty)
    let isRoutine = !isFirstLook && verdict.spent.isEmpty
    try store.note(
      verdict.account.map { "\(feed.name): \($0)" }.joined(separator: "\n"), about: story.id,
      subject: isRoutine ? "watch \(feed.name)" : nil,
      now: now)
  }

  private func verdict(on fetched: Story, pending: PendingStory, judge: Judge, runaways: inout Set<String>)
    throws(StoreError) -> Verdict
  {
    var story: Story = fetched
    if hasModel { story.answers = try store.answers(about: story.id) }
    func examine(mayAskModel: Bool) -> RuleMatcher {
      judge.examine(
        story, rank: pending.rank, firstSeen: pending.since, mayAskModel: hasModel && mayAskModel, now: now)
    }
    var occasion: Occasion = pending.occasion
    var spent: Set<Fingerprint> = try store.spentMilestones(of: story.id, in: round)
    // A story that was due before its rule was edited is still due.
    if pending.wasAsked, case .review(let armed) = occasion {
      occasion = .review(armed: armed.union(judge.successors(of: armed)))
      spent.subtract(judge.successors(of: armed))
    }
    let matcher: RuleMatcher = examine(mayAskModel: !pending.wasAsked && occasion != .update)
    var verdict: Verdict = judge.verdict(
      on: matcher, occasion: occasion, spent: spent,
      watchedElsewhere: occasion == .baseline ? try seen.armedElsewhere(story.id) : [],
      growth: growth(since: pending.since))
    runaways.formUnion(matcher.runaways)
    guard pending.wasAsked, now - pending.since < FollowUpTiming.patienceWithModel else { return verdict }
    let undecided: [Fingerprint] = judge.rulesNeedingModel(examine(mayAskModel: true)).filter {
      occasion.letsFire($0) && !spent.contains($0) && !verdict.spent.contains($0)
    }
    verdict.armed.formUnion(undecided)
    if !undecided.isEmpty {
      verdict.account.append("an interest has no words, so the model will be asked again")
    }
    return verdict
  }

  private func passage(of story: Story, pending: PendingStory, judge: Judge) throws(StoreError) -> Passage? {
    guard pending.occasion == .update else {
      return judge.passage(of: judge.examine(story, rank: pending.rank, firstSeen: pending.since, now: now))
    }
    return story.isVeiled
      ? nil : try store.story(story.id).flatMap { Passage(changeFrom: $0.story, to: story) }
  }

  private func record(_ story: Story, pending: PendingStory, with ranker: Ranker) throws(StoreError) {
    try ranker.record(story, from: feed, rank: pending.rank, now: now)
  }

  private func watch(_ pending: PendingStory, after verdict: Verdict) throws(StoreError) {
    let isTapering = traits.review == .tapering
    let due: Date = isTapering ? FollowUpTiming.taperingReview(since: pending.since, now: now) : pending.since
    let armed: Set<Fingerprint> = verdict.armed
    let purpose: FollowUp.Purpose =
      verdict.asksModel ? .question(armed: armed, isRecurring: pending.isRecurring) : .threshold(armed: armed)
    let followUp: FollowUp? = armed.isEmpty ? nil : FollowUp(purpose, since: pending.since, due: due)
    if followUp != pending.followUp { try seen.setFollowUp(followUp, for: pending.id) }
  }

  private func postpone(_ pending: PendingStory, because reason: String, isOffline: Bool) throws(StoreError) {
    let purpose: FollowUp.Purpose
    switch pending.occasion {
    case .arrival, .update: purpose = .arrival
    case .baseline: purpose = .baseline
    case .review(let armed):
      // A story that is being watched stays so, and is due at the next poll.
      if pending.followUp == nil {
        try seen.setFollowUp(
          FollowUp(.threshold(armed: armed), since: pending.since, due: now), for: pending.id)
      }
      return
    }
    let isAbandoned = !isOffline && round.trustedStart - pending.since >= FollowUpTiming.patience
    let due: Date = isOffline ? now : FollowUpTiming.retry(since: pending.since, now: now)
    try seen.setFollowUp(
      isAbandoned ? nil : FollowUp(purpose, since: pending.since, due: due), for: pending.id)
    try store.note(
      "\(feed.name): not loaded (\(reason)); \(isAbandoned ? "given up after three weeks" : "to be tried again")",
      about: pending.id,
      subject: "load \(feed.name)", now: now)
  }
}
