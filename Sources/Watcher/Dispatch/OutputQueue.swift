import Config
import Delivery
import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Store
import Text

/// One output's part of the state file, in the terms that a courier thinks in.
struct OutputQueue {
  struct Contents {
    let notices: [(notice: Notice, raisedAt: Date)]
    /// In order of arrival. A story that was announced twice while it waited is here once.
    let candidates: [Attention.Candidate]

    /// Whether there is more, whose round is still gathering.
    let hasHidden: Bool
    fileprivate let entries: [StoryID: [OutboxEntry]]

    var isEmpty: Bool { notices.isEmpty && candidates.isEmpty }
    var oldest: Date? { candidates.first?.queuedAt }

    func entries(of batch: Attention.Batch) -> [OutboxEntry] {
      batch.stories.flatMap(entries(of:))
    }

    func entries(of candidate: Attention.Candidate) -> [OutboxEntry] { entries[candidate.story] ?? [] }

    /// The stories that have such an entry, and no notices.
    func filter(_ isKept: (OutboxEntry) -> Bool) -> Contents {
      Contents(
        notices: [], candidates: candidates.filter { entries(of: $0).contains(where: isKept) },
        hasHidden: hasHidden,
        entries: entries)
    }

    func attempts(of batch: Attention.Batch) -> Int {
      batch.stories.compactMap { entries[$0.story]?.first?.attempts }.min() ?? 0
    }
  }

  let store: Store
  let assignment: Assignment
  let zone: LocalZone

  private var name: String { assignment.name }
  /// The output whose limits its messages count against.
  private var payer: String { assignment.settings.isAway ? DesktopSettings.kind.name : name }

  func contents(hiding isGathering: (_ round: Int) -> Bool) throws(StoreError) -> Contents {
    let all: [OutboxEntry] = try store.outbox(
      assignment.configuration.standIn == nil ? .output(name) : .diverted
    )
    .filter { !$0.isParked }
    let waiting: [OutboxEntry] = all.filter { $0.match.urgency == .critical || !isGathering($0.round) }
    let entries: [StoryID: [OutboxEntry]] = Dictionary(grouping: waiting, by: \.story)
    let sought: Set<String> = Set(waiting.map(\.feed)).filter {
      assignment.configuration.feed(named: $0)?.source.traits.keepsPace == true
    }
    let groups: Bool = assignment.settings.attention.groups
    let candidates: [Attention.Candidate] = waiting.compactMap { entry in
      guard let all = entries[entry.story], all.first?.id == entry.id else { return nil }
      let candidate = Attention.Candidate(
        story: entry.story, match: all.map(\.match).merged ?? entry.match, queuedAt: entry.queuedAt)
      candidate.priority = entry.priority
      candidate.score = entry.score
      candidate.isOverBudget = all.contains(where: \.isOverBudget)
      candidate.keepsPace = all.contains { sought.contains($0.feed) }
      if groups, all.allSatisfy({ $0.first != nil }), let first = entry.first {
        candidate.group = Attention.Group(first: first, due: entry.due ?? entry.queuedAt)
      }
      candidate.briefing = all.lazy.compactMap(\.briefing).first
      return candidate
    }
    return Contents(
      notices: try store.waitingNotices(for: name), candidates: candidates,
      hasHidden: waiting.count < all.count, entries: entries)
  }

  /// A pause or quiet hours.
  func scheduledHold(at now: Date) throws(StoreError) -> Hold? {
    switch assignment.settings.attention.obeysPause ? try store.pause(at: now) : nil {
    case .untilResumed: .paused(until: nil)
    case .until(let end): .paused(until: end)
    case nil: assignment.settings.attention.quietHold(at: now, in: zone)
    }
  }

  func plan(for contents: Contents, hold: Hold?, at now: Date) throws(StoreError) -> Attention.Plan {
    let hasBar = assignment.settings.attention.perDay > 0 && hold == nil
    let rivals: [Rival] = hasBar ? try store.rivals(at: name, since: now - Attention.memory) : []
    return try attention(at: now, among: rivals).plan(for: contents.candidates, hold: hold)
  }

  private func attention(at now: Date, among rivals: [Rival] = []) throws(StoreError) -> Attention {
    Attention(
      policy: assignment.settings.attention, past: try store.interruptions(of: payer), rivals: rivals,
      now: now, zone: zone)
  }

  /// The story as this output is to get it.
  func announcement(of candidate: Attention.Candidate, in contents: Contents, textLimit: Int)
    throws(StoreError)
    -> Announcement?
  {
    guard let story = try store.story(candidate.story)?.story else { return nil }
    let settings: OutputSettings = assignment.settings
    var announcement = Announcement(
      story.withText(shortenedTo: textLimit), feed: contents.entries(of: candidate).first?.feed,
      match: candidate.match, priority: candidate.priority)
    if settings.attention.groups, settings.kind.wantsEveryStory {
      announcement.also = try store.waitingFollowers(of: story.id, at: name).uniqued.map(store.inboxEntry)
        .compactMap(\.?.announcement)
    }
    return settings.kind.isOnThisMachine ? announcement : announcement.withoutSecretLinks
  }

  /// Drops the entries whose stories were muted or sunk while they waited, or were read by this output's only reader.
  /// Returns whether there were any.
  func dropUnwanted(_ entries: [OutboxEntry], at now: Date) throws(StoreError) -> Bool {
    guard !entries.isEmpty else { return false }
    let mutedSites = Set(try store.mutedSites())
    let rules: RuleBook = assignment.configuration.rules
    let mayBeHeldBack = !mutedSites.isEmpty || !rules.muteRules.isEmpty || !rules.lessRules.isEmpty
    var drops: [(entry: OutboxEntry, reason: DropReason, account: String)] = []
    for entry in entries {
      if mayBeHeldBack, let (reason, account) = try restraint(on: entry, mutedSites: mutedSites) {
        drops.append((entry, reason, "while it waited, it was \(account)"))
      } else if assignment.settings.kind.hasOneReader, try store.wasRead(entry) {
        drops.append((entry, .read, "it was read while it waited"))
      }
    }
    guard !drops.isEmpty else { return false }
    try store.transaction { () throws(StoreError) in
      for (entry, reason, account) in drops {
        try store.drop(entry, because: reason)
        try store.note("not sent to \(name): \(account)", about: entry.story, now: now)
      }
    }
    return true
  }

  /// Its age counts as of its announcement, or a mute of old stories would catch those that had merely waited.
  private func restraint(on entry: OutboxEntry, mutedSites: Set<String>) throws(StoreError) -> (
    DropReason, String
  )? {
    guard let record = try store.story(entry.story) else { return nil }
    let feed: FeedSettings = assignment.configuration.feed(onceNamed: entry.feed)
    let judge = Judge(rules: assignment.configuration.rules, feed: feed, mutedSites: mutedSites)
    let rank: Int? = feed.source.traits.order == .byRank ? record.rank : nil
    let matcher: RuleMatcher = judge.examine(
      record.story, rank: rank, firstSeen: record.firstSeen, forecast: record.forecast, now: entry.queuedAt)
    if let reason = judge.muteReason(for: matcher) { return (.muted, reason) }
    let output: OutputSettings =
      assignment.configuration.outputs.first { $0.name == entry.output } ?? assignment.settings
    guard entry.match.urgency <= .normal, !output.takesEveryStory else { return nil }
    return judge.lessReason(for: matcher).map { (.less, $0) }
  }

  func markHeld(_ holds: [StoryID: Hold], in contents: Contents, at now: Date) throws(StoreError) {
    let accounts: [Hold: String] = Dictionary(
      uniqueKeysWithValues: Set(holds.values).map { ($0, $0.account(at: now, in: zone)) })
    let changed: [(entry: OutboxEntry, hold: Hold)] = holds.flatMap { story, hold in
      (contents.entries[story] ?? []).filter { $0.waitingFor != accounts[hold] }.map { ($0, hold) }
    }
    guard !changed.isEmpty else { return }
    try store.transaction { () throws(StoreError) in
      for (entry, hold) in changed {
        let account: String = accounts[hold] ?? hold.reason
        try store.markWaiting(entry, for: account, isOverBudget: hold.isForBudget)
        // Nearly every unmatched story waits for a digest, and its delivery will say so.
        if case .pace = hold { continue }
        try store.note("held for \(name): \(account)", about: entry.story, subject: "hold \(name)", now: now)
      }
    }
  }

  func markUnreachable(_ contents: Contents, because reason: String) throws(StoreError) {
    let changed: [OutboxEntry] = contents.entries.values.joined().filter { $0.waitingFor != reason }
    guard !changed.isEmpty else { return }
    try store.transaction { () throws(StoreError) in
      for entry in changed { try store.markWaiting(entry, for: reason, isOverBudget: false) }
    }
  }

  func markFailed(_ entries: [OutboxEntry], with error: DeliveryError, parking: Bool)
    throws(StoreError)
  {
    try store.transaction { () throws(StoreError) in
      for entry in entries {
        // Only what may be the message's own fault counts against it.
        if !parking, error.kind != .failed {
          try store.markWaiting(entry, for: error.description, isOverBudget: false)
        } else {
          try store.markFailed(
            entry, because: error.description, parkedUnder: parking ? assignment.configuration.revision : nil)
        }
      }
    }
  }

  /// The parts of a batch count as one interruption, at the last. `other` is the output that took it in this one's place.
  func markDelivered(_ part: DigestPart, of batch: Attention.Batch, via other: String? = nil, at now: Date)
    throws(StoreError)
  {
    let entries: [OutboxEntry] = part.entries
    let manner: String? =
      switch part.message?.content {
      case .digest(_, let name?): "the briefing \"\(name)\""
      case .digest where batch.isQuiet: "a quiet digest of \(batch.stories.count)"
      case .digest: "a digest of \(batch.stories.count)"
      default: nil
      }
    let excuse: String = other == nil ? "" : ", since the \(name) could not show it"
    let event = "delivered to \(other ?? name)" + (manner.map { " in \($0)" } ?? "") + excuse
    try store.transaction { () throws(StoreError) in
      for (index, entry) in entries.enumerated() {
        try store.markDelivered(entry, via: other)
        // A story's entries stand together.
        if index == 0 || entries[index - 1].story != entry.story {
          try store.note(event, about: entry.story, now: now)
        }
      }
      if try !store.hasParked(for: name) { try store.withdrawNotice(topic: Notice.topic(ofOutput: name)) }
      if part.remainder.isEmpty { try store.record(attention(at: now).cost(of: batch), of: payer) }
    }
  }
}
