import FoundationEssentials
import Model

/// When `per_day` lets the next popup through.
///
/// The *fair gap* is a day's waking hours over the limit. Popups come one a fair gap, and a few at once after a
/// lull. But none goes unless the rest of the budget still lasts, at one each `longestWait`, until it is a day old.
/// So the limit is never passed, and yet nothing ever waits longer than that.
struct DailyBudget {
  /// In fair gaps. It is under the two that are promised, to leave room for a late poll or a run from a timer.
  private static let longestWait: Double = 1.75
  /// In fair gaps. Stories that no rule matched come this far apart, which leaves some budget for matches.
  private static let digestGap: Double = 1.2

  private let limit: Int
  private let now: Date
  private let waking: WakingTime
  private let fairGap: Duration
  /// The popups of the last day, oldest first.
  private var spent: [Date]

  /// Nil if there is no limit.
  init?(policy: AttentionPolicy, spent: [Date], now: Date, zone: LocalZone) {
    guard policy.perDay > 0 else { return nil }
    limit = policy.perDay
    self.now = now
    waking = WakingTime(quiet: policy.quiet, around: now, in: zone)
    // The longer of the two days, since a quiet weekend is no reason to hurry on Friday.
    let (past, present, coming) = (
      waking.reading(at: now - .days(1)), waking.reading(at: now), waking.reading(at: now + .days(1))
    )
    fairGap = max(present - past, coming - present) / limit
    self.spent = spent.filter { $0 >= now - .days(1) }.sorted()
  }

  /// The longest that the budget can keep a story waiting, quiet hours aside.
  var longestDelay: Duration { fairGap * Self.longestWait }

  /// When a matched story may next go.
  var nextOpening: Date {
    guard let last = spent.last else { return now }
    let atOnce: Int = min(3, (limit + 1) / 2)
    let repaid: Date = spent.reduce(.distantPast) { max($0, $1) + fairGap }
    var opening: Date = min(repaid - fairGap * (atOnce - 1), last + fairGap)
    for (index, popup) in spent.suffix(limit).reversed().enumerated() {
      // So many more fit, after the next, before this one has to be a day old.
      let spare: Int = limit - index - 1
      let expiry: Date = popup + .days(1) + .seconds(1)
      let wait: Duration = longestDelay * spare
      opening = max(opening, spare == 0 ? expiry : waking.date(.zero - wait, after: expiry))
    }
    return opening
  }

  /// When stories that no rule matched may next go.
  func nextDigest(waitingSince since: Date) -> Date {
    spent.last.map { max(nextOpening, min($0, since) + fairGap * Self.digestGap) } ?? now
  }

  /// By when a story has to have gone.
  func deadline(waitingSince since: Date) -> Date {
    max(now, waking.date(longestDelay, after: since))
  }

  /// The budget after so many popups now; nil if they are more than it allows.
  func spending(_ popups: Int) -> DailyBudget? {
    var budget = self
    for _ in 0..<popups {
      guard budget.nextOpening <= now + .milliseconds(1) else { return nil }
      budget.spent.append(now)
    }
    return budget
  }
}
