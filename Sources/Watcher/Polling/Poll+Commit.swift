import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Store
import Text

/// Stores what a poll found. Seen ids, the outbox and the source's memo change together.
extension Poll {
  func commit(
    _ comparison: Comparison, pending: [PendingStory], loaded: [StoryID: Lookup],
    leaving loading: Set<StoryID>,
    into outcome: inout Outcome
  ) throws(StoreError) {
    try store.transaction(over: pending.count) { () throws(StoreError) in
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

  /// For stories that were left waiting for the model. `fault` says why it may not have answered.
  func commitAnswered(_ ids: [StoryID], fault: String?) throws(StoreError) -> Outcome {
    var outcome = Outcome(record: record)
    try store.transaction { () throws(StoreError) in
      let followUps: [StoryID: FollowUp] = try seen.followUps()
      var stories: [PendingStory] = []
      for id in ids {
        if let fault {
          try store.note(
            "the words decide, since the model did not: \(fault)", about: id, subject: "model", now: now)
        }
        guard let followUp = followUps[id], followUp.isQuestion else { continue }
        stories.append(
          PendingStory(
            id: id, occasion: followUp.occasion,
            rank: traits.order == .byRank ? try store.presentRank(of: id) : nil,
            since: followUp.since, followUp: followUp, story: try store.story(id)?.story, isRecalled: true,
            wasAsked: true, isRecurring: followUp.isRecurring))
      }
      try settle(stories, loaded: [:], into: &outcome)
    }
    return outcome
  }

  /// Keeps what entries are known by, and the reason for each that is not taken as new.
  private func storeIdentity(_ comparison: Comparison) throws(StoreError) {
    for entry in comparison.recognition?.changed ?? [] { try seen.save(entry) }
    for story in comparison.newVersions { try seen.saveVersion(of: story) }
    var remarks: [(story: Story, text: String)] = comparison.recognition?.remarks ?? []
    for item in comparison.diff.items where item.novelty == .twin && !isBaseline {
      guard let story = item.entry.story else { continue }
      remarks.append((story, "it is not new: an entry with its link and title was listed lately"))
    }
    for (story, text) in remarks {
      try store.record(story, feed: feed.name, rank: nil, now: now)
      try store.note("\(feed.name): \(text)", about: story.id, subject: "identity \(feed.name)", now: now)
    }
    for (id, reason) in comparison.backlog {
      try store.note("\(feed.name): not announced: \(reason)", about: id, now: now)
    }
  }

  private func storeListing(_ comparison: Comparison) throws(StoreError) {
    let diff: Diff = comparison.diff
    // Oldest first, as far as the list's order tells, since the history is read back in the order of these rows.
    let changed: [Diff.Item] = diff.items.filter { $0.isChanged }
    for item in traits.order == .byRank ? changed : changed.reversed() {
      let arrival: Arrival = arrival(of: item, in: comparison)
      try seen.markListed(item.entry.id, likeness: item.likeness, arrival: arrival, now: now)
    }
    if traits.order == .byRank { try storeRanks(diff) }
    for id in diff.departed { try seen.markLeft(id, now: now) }
    // A ranked list's stories come back; a tapering list's never do.
    guard traits.review == .tapering, !diff.departed.isEmpty else { return }
    let followUps: [StoryID: FollowUp] = try seen.followUps()
    for id in diff.departed {
      if case .threshold = followUps[id]?.purpose { try seen.setFollowUp(nil, for: id) }
    }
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

  func arrival(of item: Diff.Item, in comparison: Comparison) -> Arrival {
    if item.novelty == .twin { return .twin }
    if isBaseline { return .baseline }
    return comparison.backlog[item.entry.id] == nil ? .news : .archive
  }
}
