import Feeds
import FoundationEssentials
import Model
import Rules
import Store
import Text

/// Judges what a poll found and stores it. Seen ids, the outbox and the source's memo change together.
extension Poll {
  /// What is kept of a baseline story's text, which nobody will be sent.
  private static let baselineTextBytes: Int = 1_000
  /// Stands in for an output when stories are printed and the config has none.
  static let printOnlyOutput: String = "standard output"

  func commit(_ diff: Diff, inquiries: [Inquiry], fetched: [StoryID: Lookup], into outcome: inout Outcome)
    throws(StoreError)
  {
    try store.transaction { () throws(StoreError) in
      let judge: Judge = try judge()
      try store.save(outcome.record, ofFeed: feed.name, now: now)
      try storeListing(diff, isBaseline: outcome.isBaseline)
      var failures: [FeedError] = []
      for inquiry in inquiries {
        if inquiry.occasion == .arrival, inquiry.followUp == nil { outcome.arrivals += 1 }
        switch inquiry.story.map(Lookup.found) ?? fetched[inquiry.id] ?? .notYet {
        case .found(let story):
          try settle(story, inquiry: inquiry, judge: judge, outcome: &outcome)
        case .gone:
          try seen.setFollowUp(nil, for: inquiry.id)
          try store.note("\(feed.name): it is dead or deleted", about: inquiry.id, now: now)
        case .notYet:
          try postpone(inquiry, because: "it is null or delayed", isOffline: false)
        case .failed(let error):
          failures.append(error)
          try postpone(inquiry, because: error.description, isOffline: error.kind == .unreachable)
        }
      }
      if let first = failures.first {
        outcome.warnings.append("some stories did not load and will be tried again: \(first)")
      }
      if let wait = failures.compactMap(\.retryAfter).max() {
        outcome.record.notBefore = now + Backoff.honouring(wait)
        try store.save(outcome.record, ofFeed: feed.name, now: now)
      }
      if feed.schedule.isLive {
        outcome.nextRetry = try seen.followUps().values.filter { $0.purpose == .arrival }.map(\.due).min()
      }
    }
  }

  private func storeListing(_ diff: Diff, isBaseline: Bool) throws(StoreError) {
    for item in diff.items where item.isChanged {
      try seen.markListed(item.entry.id, likeness: item.likeness, isBaseline: isBaseline, now: now)
    }
    for id in diff.departed { try seen.markLeft(id, now: now) }
    // A ranked list's stories come back; a tapering list's never do.
    guard feed.source.traits.review == .tapering, !diff.departed.isEmpty else { return }
    let followUps: [StoryID: FollowUp] = try seen.followUps()
    for id in diff.departed where followUps[id]?.isUnloaded == false { try seen.setFollowUp(nil, for: id) }
  }

  private func settle(_ story: Story, inquiry: Inquiry, judge: Judge, outcome: inout Outcome)
    throws(StoreError)
  {
    let isBaseline: Bool = inquiry.occasion == .baseline
    guard !isBaseline || judge.hasThresholds else {
      if inquiry.followUp != nil { try seen.setFollowUp(nil, for: story.id) }
      return try record(
        story.withText(shortenedTo: story.id.hackerNewsNumber == nil ? Self.baselineTextBytes : .max),
        inquiry: inquiry)
    }
    let examination: Examination = judge.examine(story, rank: inquiry.rank, now: now)
    var verdict: Verdict = judge.verdict(
      on: examination, occasion: inquiry.occasion, spent: try store.spentMilestones(of: story.id, in: round),
      watchedElsewhere: isBaseline ? try seen.armedElsewhere(story.id) : [],
      growth: growth(since: inquiry.since))
    outcome.runaways.formUnion(examination.runaways)

    if !inquiry.isRecalled { try record(story, inquiry: inquiry) }
    for rule in verdict.spent { try store.spend(rule, of: story.id, in: round, isBaseline: isBaseline) }
    try watch(inquiry, for: verdict.armed)
    if !verdict.triggers.isEmpty, try announce(story, verdict: &verdict) { outcome.announced += 1 }

    guard !verdict.account.isEmpty, !inquiry.isRecalled || inquiry.followUp != nil else { return }
    // Of the looks that changed nothing, only the latest is kept.
    let isRoutine: Bool = inquiry.occasion != .arrival && verdict.spent.isEmpty
    try store.note(
      verdict.account.map { "\(feed.name): \($0)" }.joined(separator: "\n"), about: story.id,
      subject: isRoutine ? "watch \(feed.name)" : nil,
      now: now)
  }

  private func record(_ story: Story, inquiry: Inquiry) throws(StoreError) {
    try store.record(story, feed: feed.name, rank: inquiry.rank, now: now)
  }

  private func watch(_ inquiry: Inquiry, for armed: Set<Fingerprint>) throws(StoreError) {
    let isTapering: Bool = feed.source.traits.review == .tapering
    let due: Date = isTapering ? FollowUpTiming.taperingReview(since: inquiry.since, now: now) : inquiry.since
    let followUp: FollowUp? =
      armed.isEmpty ? nil : FollowUp(.threshold(armed: armed), since: inquiry.since, due: due)
    if followUp != inquiry.followUp { try seen.setFollowUp(followUp, for: inquiry.id) }
  }

  /// Returns whether any output is to get the story.
  private func announce(_ story: Story, verdict: inout Verdict) throws(StoreError) -> Bool {
    let triggers: [Trigger] = verdict.triggers.map {
      isPrinting && $0.outputs.isEmpty
        ? Trigger(grounds: $0.grounds, again: $0.again, outputs: [Self.printOnlyOutput]) : $0
    }
    let routing: Routing = Routing(
      story, from: feed, triggers: triggers, precedents: try store.precedents(for: story), round: round)
    verdict.account += routing.repeats.map { precedent in
      "duplicate: \(precedent.output) already had \(precedent.story == story.id ? "it" : "its link, as \(precedent.story),") from \(precedent.feed)"
    }
    guard !routing.deliveries.isEmpty else {
      if routing.repeats.isEmpty { verdict.account.append("no enabled output is set to get it") }
      return false
    }
    try store.announce(story, from: feed.name, to: routing.deliveries, in: round, forPrinting: isPrinting)
    return true
  }

  private func postpone(_ inquiry: Inquiry, because reason: String, isOffline: Bool) throws(StoreError) {
    let purpose: FollowUp.Purpose
    switch inquiry.occasion {
    case .arrival: purpose = .arrival
    case .baseline: purpose = .baseline
    case .review(let armed):
      // A story that is being watched stays so, and is due at the next poll.
      if inquiry.followUp == nil {
        try seen.setFollowUp(
          FollowUp(.threshold(armed: armed), since: inquiry.since, due: now), for: inquiry.id)
      }
      return
    }
    let isAbandoned: Bool = !isOffline && now - inquiry.since >= FollowUpTiming.patience
    let due: Date = isOffline ? now : FollowUpTiming.retry(since: inquiry.since, now: now)
    try seen.setFollowUp(
      isAbandoned ? nil : FollowUp(purpose, since: inquiry.since, due: due), for: inquiry.id)
    try store.note(
      "\(feed.name): not loaded (\(reason)); \(isAbandoned ? "given up after a day" : "to be tried again")",
      about: inquiry.id,
      subject: "load \(feed.name)", now: now)
  }
}
