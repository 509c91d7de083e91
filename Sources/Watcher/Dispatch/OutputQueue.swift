import Config
import Delivery
import FoundationEssentials
import Model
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
      batch.stories.flatMap { entries[$0.story] ?? [] }
    }

    func attempts(of batch: Attention.Batch) -> Int {
      batch.stories.compactMap { entries[$0.story]?.first?.attempts }.min() ?? 0
    }
  }

  /// As much of a batch as makes one message.
  struct Part {
    /// Nil if all its stories were muted while they waited.
    let message: Message?
    let entries: [OutboxEntry]
    let rest: ArraySlice<Attention.Candidate>
  }

  static let longestPart: Int = 200
  private static let largestPart: Int = (512 << 10) - 100
  /// What a person is shown of a story's text in a digest.
  private static let excerptBytes: Int = 700

  let store: Store
  let assignment: Courier.Assignment
  let zone: LocalZone

  private var name: String { assignment.settings.name }

  func contents(hiding isGathering: (_ round: Int) -> Bool) throws(StoreError) -> Contents {
    let all: [OutboxEntry] = try store.outbox(
      assignment.configuration.standIn == nil ? .output(name) : .diverted
    )
    .filter { !$0.isParked }
    let waiting: [OutboxEntry] = all.filter { $0.match.urgency == .critical || !isGathering($0.round) }
    let entries: [StoryID: [OutboxEntry]] = Dictionary(grouping: waiting, by: \.story)
    let sought = Set(
      waiting.isEmpty ? [] : assignment.configuration.feeds.filter(\.source.traits.keepsPace).map(\.name))
    let candidates: [Attention.Candidate] = waiting.compactMap { entry in
      guard let all = entries[entry.story], all.first?.id == entry.id else { return nil }
      var candidate = Attention.Candidate(
        story: entry.story, match: all.map(\.match).merged ?? entry.match, queuedAt: entry.queuedAt)
      candidate.score = entry.score
      candidate.isOverBudget = all.contains(where: \.isOverBudget)
      candidate.keepsPace = all.contains { sought.contains($0.feed) }
      candidate.isGrouped = all.allSatisfy(\.isGrouped)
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

  func attention(at now: Date) throws(StoreError) -> Attention {
    Attention(
      policy: assignment.settings.attention, past: try store.interruptions(of: name), now: now, zone: zone)
  }

  /// A program gets a digest in parts, and a person gets it whole with the texts cut short. Stories whose site was
  /// muted while they waited are left out, as are those that the person at this desktop has opened meanwhile.
  func pack(
    _ stories: ArraySlice<Attention.Candidate>, of batch: Attention.Batch, atMost limit: Int,
    from contents: Contents, at now: Date
  ) throws(StoreError) -> Part {
    let mutedSites = Set(try store.mutedSites())

    let isInParts = batch.isDigest && assignment.settings.kind.wantsEveryStory
    var (announcements, packed): ([Announcement], [OutboxEntry]) = ([], [])
    var (rest, bytes): (ArraySlice<Attention.Candidate>, Int) = (stories, 0)
    while let candidate = rest.first {
      if let entries = contents.entries[candidate.story], let feed = entries.first?.feed,
        let story = try store.story(candidate.story)?.story
      {
        if !mutedSites.isEmpty, let site = mutes(ofFeed: feed, sites: mutedSites).site(of: story) {
          try cancel(entries, because: "the site \(site) was muted while it waited", at: now)
        } else if try isOpened(candidate.story, since: entries) {
          try store.transaction { () throws(StoreError) in
            for entry in entries { try store.remove(entry) }
            try store.note("not sent to \(name): it was opened while it waited", about: story.id, now: now)
          }
        } else {
          let shown: Story =
            batch.isDigest && !isInParts ? story.withText(shortenedTo: Self.excerptBytes) : story
          var announcement = Announcement(shown, feed: feed, match: candidate.match)
          if assignment.settings.attention.groups, assignment.settings.kind.wantsEveryStory {
            announcement.also = try followers(of: story.id)
          }
          if isInParts { bytes += JSON.encode(announcement).utf8.count + 1 }
          if isInParts, !packed.isEmpty, announcements.count >= limit || bytes > Self.largestPart { break }
          announcements.append(announcement)
          packed += entries
        }
      }
      rest.removeFirst()
    }
    let isAlone =
      batch.briefing == nil && announcements.count == 1 && rest.isEmpty
      && stories.count == batch.stories.count
    let id = Fingerprint([name] + packed.map { "\($0.story) \($0.round)" }.sorted())
    let message: Message? = announcements.first.map {
      Message(id: id, content: isAlone ? .story($0) : .digest(announcements, name: batch.briefing))
    }
    return Part(message: message, entries: packed, rest: rest)
  }

  private func isOpened(_ story: StoryID, since entries: [OutboxEntry]) throws(StoreError) -> Bool {
    guard assignment.settings.kind.audience == .local, let opened = try store.inboxEntry(story)?.openedAt
    else { return false }
    return entries.allSatisfy { $0.queuedAt < opened }
  }

  /// Those that are meant for this output too.
  private func followers(of story: StoryID) throws(StoreError) -> [Announcement] {
    var meant: [Announcement] = []
    for follower in try store.inboxEntry(story)?.announcement.also ?? []
    where try store.outbox(.story(follower.story.id)).contains(where: { $0.output == name }) {
      meant.append(follower)
    }
    return meant
  }

  private func mutes(ofFeed name: String, sites: Set<String>) -> Mutes {
    Mutes(
      rules: assignment.configuration.rules, sites: sites,
      feed: assignment.configuration.feed(onceNamed: name))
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

  /// The parts of a batch count as one interruption, at the last.
  func markDelivered(_ part: Part, of batch: Attention.Batch, at now: Date) throws(StoreError) {
    let entries: [OutboxEntry] = part.entries
    let manner: String? =
      switch part.message?.content {
      case .digest(_, let name?): "the briefing \"\(name)\""
      case .digest: "a digest of \(batch.stories.count)"
      default: nil
      }
    let event = "delivered to \(name)" + (manner.map { " in \($0)" } ?? "")
    try store.transaction { () throws(StoreError) in
      for entry in entries { try store.remove(entry) }
      for story in Set(entries.map(\.story)) { try store.note(event, about: story, now: now) }
      if try !store.hasParked(for: name) { try store.withdrawNotice(topic: Notice.topic(ofOutput: name)) }
      if part.rest.isEmpty { try store.record(attention(at: now).cost(of: batch), of: name) }
    }
  }

  private func cancel(_ entries: [OutboxEntry], because reason: String, at now: Date) throws(StoreError) {
    try store.transaction { () throws(StoreError) in
      for entry in entries { try store.cancel(entry) }
      for story in Set(entries.map(\.story)) {
        try store.note("not sent to \(name): \(reason)", about: story, now: now)
      }
    }
  }
}
