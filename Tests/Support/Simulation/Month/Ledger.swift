import Feeds
import Foundation
import Model
import Runtime
import Store

/// The part of the oracle that judges keeping. Every announced story is told to each of its outputs by its
/// deadline, or has a recorded reason why not, and the inbox keeps what the reader has not finished with.
@EventLoop
struct Ledger {
  private struct Debt: Hashable {
    let story: StoryID
    let output: String
    /// The rule or briefing that announced it; empty for a feed's own doing.
    let cause: String
  }

  private(set) var faults: [String] = []
  /// What the reader has read, which excuses a story that was still waiting.
  private(set) var read: Set<StoryID> = []
  private var saved: Set<StoryID> = []
  private var announced: Set<StoryID> = []
  private var openMinutes = ["desktop": 0, "phone": 0]
  /// Each with its output's open minutes at the time that it was announced.
  private var debts: [Debt: Int] = [:]
  private var settled: Set<Debt> = []
  private var messagesSeen = ["desktop": 0, "phone": 0, "away": 0]

  mutating func pass(minutes: Int, openAt outputs: [String]) {
    for output in outputs { openMinutes[output, default: 0] += minutes }
  }

  /// Marks the story as the reader would, and remembers that.
  mutating func mark(_ entry: InboxEntry, as mark: Mark, in rig: Rig) throws {
    try rig.store.mark([entry.story.id], as: mark, now: rig.clock.now)
    if mark == .save {
      saved.insert(entry.story.id)
    } else {
      read.formUnion(([entry] + entry.followers).map(\.story.id))
    }
  }

  /// `mayBeOvertaken` says that the desktop was shut for so long that a briefing came due twice.
  mutating func audit(_ rig: Rig, mayBeOvertaken: Bool) throws {
    noteMessages(of: rig)
    try noteAnnouncements(in: rig.store)
    for (debt, start) in debts {
      let account = try rig.store.events(about: debt.story).map(\.text).joined()
      let isExcused =
        debt.output == "desktop" && account.contains("not sent to desktop")
        && (read.contains(debt.story) || debt.cause == "Briefing" && mayBeOvertaken)
      let isLate = openMinutes[debt.output, default: 0] - start > deadline(for: debt, account: account)
      guard isExcused || isLate else { continue }
      if !isExcused { faults.append("\(debt.output): \(name(debt.story)) was not told by its deadline") }
      debts[debt] = nil
      settled.insert(debt)
    }
  }

  /// What was never read, and what was saved, is still there.
  mutating func auditInbox(_ store: Store) throws {
    for story in announced.subtracting(read).union(saved) {
      guard let entry = try store.inboxEntry(story) else {
        faults.append("\(name(story)) has left the inbox, though it was unread or saved")
        continue
      }
      if entry.isSaved != saved.contains(story) || entry.isRead && !read.contains(story) {
        faults.append("the marks of \(name(story)) have changed")
      }
    }
  }

  /// In minutes for which the output could take messages, with half an hour to spare.
  private func deadline(for debt: Debt, account: String) -> Int {
    guard debt.output == "desktop" else { return 30 }
    if account.contains("grouped for desktop") || debt.cause == "Briefing" { return 12 * 60 + 30 }
    let twoFairGaps = 2 * 14 * 60 / Conduct.perDay
    // Any story may also have to wait out `per_hour`.
    return (debt.cause == "alarm" ? 0 : twoFairGaps) + 60 + 30
  }

  func hasAnnounced(_ story: StoryID) -> Bool { announced.contains(story) }

  /// The away output pays the desktop's debts.
  private mutating func noteMessages(of rig: Rig) {
    for (output, count) in messagesSeen {
      let deliveries = rig.output(output).deliveries
      messagesSeen[output] = deliveries.count
      for announcement in deliveries[count...].flatMap(\.message.announcements) {
        for cause in announcement.match.rules.isEmpty ? [""] : announcement.match.rules {
          let debt = Debt(
            story: announcement.story.id, output: output == "away" ? "desktop" : output, cause: cause)
          debts[debt] = nil
          settled.insert(debt)
        }
      }
    }
  }

  private mutating func noteAnnouncements(in store: Store) throws {
    // The newest come first, so a long run of known ones means that the rest are known too.
    var knownInARow = 0
    try store.scanAnnouncements { past in
      let (story, rules) = (past.entry.story.id, past.entry.announcement.match.rules)
      knownInARow = announced.insert(story).inserted ? 0 : knownInARow + 1
      for cause in rules.isEmpty ? [""] : rules where cause != "kept" {
        for output in cause == "Briefing" ? ["desktop"] : ["desktop", "phone"] {
          let debt = Debt(story: story, output: output, cause: cause)
          if debts[debt] == nil, !settled.contains(debt) { debts[debt] = openMinutes[output] }
        }
      }
      return knownInARow < 100
    }
  }

  private func name(_ story: StoryID) -> String { story.hackerNewsNumber.map(String.init) ?? story.rawValue }
}
