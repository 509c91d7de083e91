import Feeds
import FoundationEssentials
import Model
import Store

/// A listing held against all that the state file knows of its feed.
struct Comparison {
  let diff: Diff
  let recognition: Recognition?
  /// Why each of the entries that are new to the list, and yet no news, is not.
  var backlog: [StoryID: String] = [:]
  /// The stories whose title and text have not been seen before, and of those the ones that had others.
  var newVersions: [Story] = []
  var updated: Set<StoryID> = []
}

/// Gathers what the pure deciders need, and asks them.
extension Poll {
  /// How long an entry that has left can still be recognised under another id.
  private static let twinMemory: Duration = .days(7)

  func compare(_ listed: [Listing.Entry], with before: [StoryID: Fingerprint?], familiar: Set<StoryID>)
    throws(StoreError) -> Comparison
  {
    let known: [KnownEntry] = traits.ids == .unstable ? try knownEntries(for: listed, before: before) : []
    let recognition: Recognition? = traits.ids == .unstable ? try recognise(listed, among: known) : nil
    let entries: [Listing.Entry] = recognition?.stories.map(Listing.Entry.story) ?? listed
    var twins: Set<StoryID> = []
    if let recognition, entries.contains(where: { before[$0.id] == nil }) {
      let left: [Fingerprint] = try seen.likenesses(thatLeftAfter: now - Self.twinMemory)
      twins = recognition.twins(of: Set(left + before.values.compactMap { $0 }))
    }
    let diff = try Diff(entries, listed: before, keepsLikenesses: recognition != nil) {
      id throws(StoreError) in
      if record.lastSuccess != nil, try seen.hasEverListed(id) { return .returned }
      return twins.contains(id) ? .twin : .fresh
    }
    var comparison = Comparison(diff: diff, recognition: recognition)
    if let backlog = backlog(in: diff, known: known) {
      for id in backlog.ids { comparison.backlog[id] = backlog.reason }
    }
    for id in familiar { comparison.backlog[id] = "it stood on the page before, though not as this story" }
    guard traits.announcesUpdates else { return comparison }
    for item in diff.items {
      guard let story = item.entry.story, case let versions = try seen.versions(of: story.id),
        !versions.contains(story.version)
      else { continue }
      comparison.newVersions.append(story)
      if !versions.isEmpty, !isBaseline { comparison.updated.insert(story.id) }
    }
    return comparison
  }

  private func knownEntries(for entries: [Listing.Entry], before: [StoryID: Fingerprint?]) throws(StoreError)
    -> [KnownEntry]
  {
    guard record.lastSuccess != nil else { return [] }
    var known: [KnownEntry] = try seen.listedEntries()
    let unfamiliar: [Story] = entries.compactMap(\.story).filter { before[$0.id] != $0.likeness }
    guard !unfamiliar.isEmpty else { return known }
    known += try seen.entries(thatLeftAfter: now - Self.twinMemory)
    var ids = Set(known.map(\.id))
    for story in unfamiliar {
      known += try seen.formerEntries(called: story.id).filter { ids.insert($0.id).inserted }
    }
    // The history can make up for a missing signature. An entry that is listed just as it was needs none.
    let unchanged = Set(entries.map(\.id)).subtracting(unfamiliar.map(\.id))
    for index in known.indices where known[index].signature == nil && !unchanged.contains(known[index].id) {
      known[index].signature = try store.story(known[index].id).map { EntrySignature($0.story) }
    }
    return known
  }

  private func recognise(_ listed: [Listing.Entry], among known: [KnownEntry]) throws(StoreError)
    -> Recognition
  {
    var fault: StoreError?
    let recognition = Recognition(listed.compactMap(\.story), known: known) { id in
      do throws(StoreError) { return try store.story(id)?.story.title } catch { fault = error }
      return nil
    }
    if let fault { throw fault }
    return recognition
  }

  private func backlog(in diff: Diff, known: [KnownEntry]) -> Backlog? {
    guard !isBaseline, let least = traits.leastArchive, let lastSuccess = record.lastSuccess,
      diff.items.contains(where: { $0.novelty == .fresh })
    else { return nil }
    let entries: [Backlog.Entry] = diff.items.map {
      Backlog.Entry(id: $0.entry.id, time: $0.entry.story?.credibleTime, isKnown: $0.novelty != .fresh)
    }
    let previousPoll: Date = min(lastSuccess, now)
    guard record.baseline != nil else { return Backlog(afterEmptyPoll: previousPoll, in: entries) }
    let departed = Set(diff.departed)
    // Of an entry that left with no signature nothing is known, so any old one may be it.
    let hasLostTrack = known.contains { $0.signature == nil && departed.contains($0.id) }
    let times: [Date] =
      known.filter(\.isListed).compactMap(\.signature?.time)
      + diff.items.filter { $0.novelty == .listed }.compactMap(\.entry.story?.credibleTime)
    let isAllReplaced =
      hasLostTrack && diff.items.count { $0.novelty == .fresh } >= departed.count && departed.count > 1
    return Backlog(
      archiveIn: entries, knownTimes: isAllReplaced ? [.distantFuture] : times, hasRoom: !departed.isEmpty,
      previousPoll: previousPoll, least: least)
  }
}
