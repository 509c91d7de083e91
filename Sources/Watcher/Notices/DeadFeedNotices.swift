import Feeds
import Model
import Runtime
import Store
import Timing

/// Tells the user of the feeds that have died, once each and all in one notice.
@EventLoop
struct DeadFeedNotices {
  let shared: Shared

  func raise(in timetable: inout Timetable) {
    let dead: [String] = timetable.failing()
    guard !dead.isEmpty else { return }
    let gone: [String] = dead.filter(timetable.isGone)
    if gone.contains(where: { timetable.records[$0]?.trouble?.reported != .gone }) {
      raise(about: gone, as: .gone, in: &timetable)
    }
    // Feeds that broke together reach the day's end some polls apart.
    let dying: [String] = timetable.failing(for: .hours(12)).filter {
      timetable.records[$0]?.trouble?.reported == nil
    }
    if dying.contains(where: Set(dead).contains) { raise(about: dying, as: .dead, in: &timetable) }
  }

  /// For a feed that was reported with this fate, and works again.
  func withdraw(_ fate: FeedRecord.Fate, in timetable: Timetable) {
    guard !timetable.records.values.contains(where: { $0.trouble?.reported == fate }) else { return }
    shared.notices.withdraw(topic: Notice.topic(of: fate))
  }

  func markReported(_ names: [String], as fate: FeedRecord.Fate, in timetable: inout Timetable) {
    let now = shared.environment.clock.now
    for name in names {
      timetable.markReported(name, as: fate)
      guard let record = timetable.records[name] else { continue }
      shared.state.attempt { store throws(StoreError) in try store.save(record, ofFeed: name, now: now) }
    }
  }

  private func raise(about names: [String], as fate: FeedRecord.Fate, in timetable: inout Timetable) {
    let causes: [String] = names.compactMap { timetable.records[$0]?.trouble?.message }
    if shared.notices.raise(.feeds(names, fate: fate, causes: causes)) {
      markReported(names, as: fate, in: &timetable)
    }
  }
}
