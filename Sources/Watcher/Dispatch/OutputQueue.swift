import Config
import Delivery
import FoundationEssentials
import Model
import Store

/// One output's part of the state file, in the terms that a courier thinks in.
struct OutputQueue {
  struct Contents {
    let notices: [(notice: Notice, raisedAt: Date)]
    /// In order of arrival. A story that was announced twice while it waited is here once.
    let candidates: [Attention.Candidate]

    fileprivate let entries: [StoryID: [OutboxEntry]]

    var isEmpty: Bool { notices.isEmpty && candidates.isEmpty }
    var oldest: Date? { candidates.first.flatMap { entries[$0.story]?.first?.queuedAt } }

    func attempts(of batch: Attention.Batch) -> Int {
      batch.stories.compactMap { entries[$0.story]?.first?.attempts }.min() ?? 0
    }
  }

  let store: Store
  let assignment: Courier.Assignment

  private var name: String { assignment.settings.name }

  func contents() throws(StoreError) -> Contents {
    let all: [OutboxEntry] = try store.outbox(
      assignment.configuration.standIn == nil ? .output(name) : .diverted)
    let waiting: [OutboxEntry] = all.filter { !$0.isParked }
    let entries: [StoryID: [OutboxEntry]] = Dictionary(grouping: waiting, by: \.story)
    let candidates: [Attention.Candidate] = waiting.compactMap { entry in
      guard let all = entries[entry.story], all.first?.id == entry.id else { return nil }
      return Attention.Candidate(
        story: entry.story, match: all.reduce(MatchInfo()) { $0.merging($1.match) }, score: entry.score,
        isOverBudget: all.contains(where: \.isOverBudget))
    }
    return Contents(notices: try store.waitingNotices(for: name), candidates: candidates, entries: entries)
  }

  /// A pause or quiet hours.
  func scheduledHold(at now: Date, in zone: LocalZone) throws(StoreError) -> Hold? {
    switch assignment.settings.attention.obeysPause ? try store.pause(at: now) : nil {
    case .untilResumed: .paused(until: nil)
    case .until(let end): .paused(until: end)
    case nil: assignment.settings.attention.quietHold(at: now, in: zone)
    }
  }

  func plan(for contents: Contents, hold: Hold?, at now: Date) throws(StoreError) -> Attention.Plan {
    let (matched, lastUnmatched): ([Date], Date?) = try store.interruptions(of: name)
    return Attention(
      policy: assignment.settings.attention, matchedPopups: matched, lastUnmatched: lastUnmatched, now: now
    )
    .plan(for: contents.candidates, hold: hold)
  }

  /// The batch's stories, without those whose site was muted while they waited. Nil if none is left.
  func pack(_ batch: Attention.Batch, from contents: Contents, at now: Date) throws(StoreError) -> (
    message: Message, entries: [OutboxEntry]
  )? {
    let mutedSites: Set<String> = Set(try store.mutedSites())
    var announcements: [Announcement] = []
    var packed: [OutboxEntry] = []
    for candidate in batch.stories {
      guard let entries = contents.entries[candidate.story], let feed = entries.first?.feed,
        let story = try store.story(candidate.story)?.story
      else { continue }
      if !mutedSites.isEmpty, let site = mutes(ofFeed: feed, sites: mutedSites).site(of: story) {
        try remove(
          entries, noting: "not sent to \(name): the site \(site) was muted while it waited", at: now)
      } else {
        announcements.append(Announcement(story, feed: feed, match: candidate.match))
        packed += entries
      }
    }
    guard let first = announcements.first else { return nil }
    let id = Fingerprint([name] + packed.map { "\($0.story) \($0.round)" }.sorted())
    return (
      Message(id: id, content: announcements.count == 1 ? .story(first) : .digest(announcements)), packed
    )
  }

  private func mutes(ofFeed name: String, sites: Set<String>) -> Mutes {
    Mutes(
      rules: assignment.configuration.rules, sites: sites,
      feed: assignment.configuration.feed(onceNamed: name))
  }

  func markHeld(_ holds: [StoryID: Hold], in contents: Contents, at now: Date) throws(StoreError) {
    let changed: [(entry: OutboxEntry, hold: Hold)] = holds.flatMap { story, hold in
      (contents.entries[story] ?? []).filter { $0.waitingFor != hold.reason }.map { ($0, hold) }
    }
    guard !changed.isEmpty else { return }
    try store.transaction { () throws(StoreError) in
      for (entry, hold) in changed {
        let isOverBudget: Bool = if case .budget = hold { true } else { false }
        try store.markWaiting(entry, for: hold.reason, isOverBudget: isOverBudget)
        // Nearly every unmatched story waits for a digest, and its delivery will say so.
        if case .pace = hold { continue }
        try store.note(
          "held for \(name): \(hold.reason)", about: entry.story, subject: "hold \(name)", now: now)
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

  func markFailed(_ entries: [OutboxEntry], with error: DeliveryError, parking: Bool, at now: Date)
    throws(StoreError)
  {
    try store.transaction { () throws(StoreError) in
      for entry in entries {
        if error.kind == .absent || error.kind == .unreachable {
          try store.markWaiting(entry, for: error.description, isOverBudget: false)
        } else {
          try store.markFailed(
            entry, because: error.description, parkedUnder: parking ? assignment.configuration.revision : nil)
        }
      }
    }
  }

  func markDelivered(_ entries: [OutboxEntry], as batch: Attention.Batch, at now: Date) throws(StoreError) {
    let policy: AttentionPolicy = assignment.settings.attention
    try store.transaction { () throws(StoreError) in
      try remove(
        entries,
        noting: "delivered to \(name)"
          + (batch.stories.count > 1 ? " in a digest of \(batch.stories.count)" : ""), at: now)
      if try !store.hasParked(for: name) { try store.withdrawNotice(topic: Notice.topic(ofOutput: name)) }
      try store.recordInterruption(
        of: name, matched: batch.spendsBudget && policy.perHour > 0,
        unmatched: batch.carriesUnmatched && policy.digestEvery > .zero, now: now)
    }
  }

  private func remove(_ entries: [OutboxEntry], noting event: String, at now: Date) throws(StoreError) {
    try store.transaction { () throws(StoreError) in
      for entry in entries { try store.remove(entry) }
      for story in Set(entries.map(\.story)) { try store.note(event, about: story, now: now) }
    }
  }
}
