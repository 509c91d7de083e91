import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Store
import Text

/// Judges what a poll found and stores it. Seen ids, the outbox and the source's memo change together.
extension Poll {
  /// What is kept of a baseline story's text, which nobody will be sent.
  private static let baselineTextBytes: Int = 1_000

  func commit(
    _ comparison: Comparison, pending: [PendingStory], loaded: [StoryID: Lookup],
    leaving loading: Set<StoryID>,
    into outcome: inout Outcome
  ) throws(StoreError) {
    try store.transaction { () throws(StoreError) in
      try store.save(outcome.record, ofFeed: feed.name, now: now)
      try storeListing(comparison)
      try storeIdentity(comparison)
      try settle(pending, loaded: loaded, into: &outcome)
      if feed.schedule.isLive {
        outcome.nextRetry = try seen.followUps().filter { $1.purpose == .arrival && !loading.contains($0) }
          .map(\.value.due).min()
      }
    }
  }

  /// For stories that came after their poll had ended, which noted them as follow-ups meanwhile.
  func commitLate(_ stories: [PendingStory], loaded: [StoryID: Lookup]) throws(StoreError) -> Outcome {
    var outcome = Outcome(record: record)
    try store.transaction { () throws(StoreError) in
      let followUps: [StoryID: FollowUp] = try seen.followUps()
      let owed: [PendingStory] = stories.compactMap { story in
        var story = story
        story.followUp = followUps[story.id]
        return story.followUp == nil ? nil : story
      }
      try settle(owed, loaded: loaded, into: &outcome)
    }
    return outcome
  }

  private func settle(_ stories: [PendingStory], loaded: [StoryID: Lookup], into outcome: inout Outcome)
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

  /// Keeps what entries are known by, and the reason for each that is not taken as new.
  private func storeIdentity(_ comparison: Comparison) throws(StoreError) {
    for entry in comparison.recognition?.changed ?? [] { try seen.save(entry) }
    for story in comparison.newVersions { try seen.saveVersion(of: story) }
    let twins: [(story: Story, text: String)] = comparison.diff.items.filter {
      $0.novelty == .twin && !isBaseline
    }
    .compactMap(\.entry.story).map {
      ($0, "it is not new: an entry with its link and title was listed lately")
    }
    for (story, text) in (comparison.recognition?.remarks ?? []) + twins {
      try store.record(story, feed: feed.name, rank: nil, now: now)
      try store.note("\(feed.name): \(text)", about: story.id, subject: "identity \(feed.name)", now: now)
    }
    guard let backlog = comparison.backlog else { return }
    for id in backlog.ids {
      try store.note("\(feed.name): not announced: \(backlog.reason)", about: id, now: now)
    }
  }

  private func storeListing(_ comparison: Comparison) throws(StoreError) {
    let diff: Diff = comparison.diff
    // Oldest first, as far as the list's order tells, since the history is read back in the order of these rows.
    for item in traits.order == .byRank ? diff.items : diff.items.reversed() where item.isChanged {
      let arrival: Arrival = arrival(of: item, backlog: comparison.backlog)
      try seen.markListed(item.entry.id, likeness: item.likeness, arrival: arrival, now: now)
    }
    if traits.order == .byRank { try storeRanks(diff) }
    for id in diff.departed { try seen.markLeft(id, now: now) }
    // A ranked list's stories come back; a tapering list's never do.
    guard traits.review == .tapering, !diff.departed.isEmpty else { return }
    let followUps: [StoryID: FollowUp] = try seen.followUps()
    for id in diff.departed where followUps[id]?.isUnloaded == false { try seen.setFollowUp(nil, for: id) }
  }

  /// A story that is flagged off the front page in mid-rise is heading nowhere. Of one that was last fetched hours
  /// before it left, the forecast is still the best that is known.
  private func storeRanks(_ diff: Diff) throws(StoreError) {
    for item in diff.items { try seen.setRank(item.place, of: item.entry.id) }
    let ranker = Ranker(store: store, configuration: configuration)
    for id in diff.departed {
      try store.dropForecast(of: id, ifFetchedSince: now - .minutes(70))
      try ranker.rank(id)
    }
  }

  func arrival(of item: Diff.Item, backlog: Backlog?) -> Arrival {
    if item.novelty == .twin { return .twin }
    if isBaseline { return .baseline }
    return backlog?.ids.contains(item.entry.id) == true ? .archive : .news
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
        story.withText(shortenedTo: traits.ids == .shared ? .max : Self.baselineTextBytes),
        pending: pending, with: announcer.ranker)
    }
    let matcher: RuleMatcher = judge.examine(story, rank: pending.rank, firstSeen: pending.since, now: now)
    var verdict: Verdict = judge.verdict(
      on: matcher, occasion: pending.occasion, spent: try store.spentMilestones(of: story.id, in: round),
      watchedElsewhere: isBaseline ? try seen.armedElsewhere(story.id) : [],
      growth: growth(since: pending.since))
    outcome.runaways.formUnion(matcher.runaways)

    if !pending.isRecalled { try record(story, pending: pending, with: announcer.ranker) }
    for rule in verdict.spent { try store.spend(rule, of: story.id, in: round, isBaseline: isBaseline) }
    try watch(pending, for: verdict.armed)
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
    let isRoutine = pending.occasion != .arrival && pending.occasion != .update && verdict.spent.isEmpty
    try store.note(
      verdict.account.map { "\(feed.name): \($0)" }.joined(separator: "\n"), about: story.id,
      subject: isRoutine ? "watch \(feed.name)" : nil,
      now: now)
  }

  private func record(_ story: Story, pending: PendingStory, with ranker: Ranker) throws(StoreError) {
    var forecast: Int?
    if traits.scale == .hackerNews {
      let rank: Int? = if let own = pending.rank { own } else { try store.presentRank(of: story.id) }
      forecast = Forecast.peak(of: story, rank: rank, at: now)
    }
    try store.record(story, feed: feed.name, rank: pending.rank, forecast: forecast, now: now)
    if story.score != nil { try ranker.rank(story.id) }
  }

  private func watch(_ pending: PendingStory, for armed: Set<Fingerprint>) throws(StoreError) {
    let isTapering = traits.review == .tapering
    let due: Date = isTapering ? FollowUpTiming.taperingReview(since: pending.since, now: now) : pending.since
    let followUp: FollowUp? =
      armed.isEmpty ? nil : FollowUp(.threshold(armed: armed), since: pending.since, due: due)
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
      "\(feed.name): not loaded (\(reason)); \(isAbandoned ? "given up after a day" : "to be tried again")",
      about: pending.id,
      subject: "load \(feed.name)", now: now)
  }
}
