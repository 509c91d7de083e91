import FoundationEssentials
import Model

/// When `per_day` lets the next popup through.
///
/// The *fair gap* is a day's waking hours over the limit. No popup goes unless the rest of the budget still lasts, at
/// one each two fair gaps, until that popup is a day old. So the limit is never passed, and yet nothing ever waits for
/// longer than that. A sixth of the budget is kept in reserve, for stories far above the usual.
struct DailyBudget {
  /// In fair gaps: how long stories gather for a digest, and the longest wait that is promised.
  private static let usualWait: Double = 1.65
  private static let longestWait: Double = 2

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

  /// How long stories gather for a digest.
  var usualWait: Duration { fairGap * Self.usualWait }
  private var longestWait: Duration { fairGap * Self.longestWait }

  /// When the next popup may go.
  func opening(usingReserve: Bool = false) -> Date {
    let usable: Int = usingReserve ? limit : max(1, limit - max(1, limit / 6))
    var opening: Date = now
    for (index, popup) in spent.suffix(usable).reversed().enumerated() {
      // So many more fit before this one has to be a day old.
      let spare: Int = usable - index - 1
      let expiry: Date = popup + .days(1)
      opening = max(
        opening, spare == 0 ? expiry + .seconds(1) : waking.date(.zero - longestWait * spare, after: expiry))
    }
    return opening
  }

  /// When the digest goes whose first story came at `since`. It takes the reserve rather than come late.
  func digestTime(waitingSince since: Date) -> Date {
    let latest: Date = max(waking.date(longestWait, after: since), opening(usingReserve: true))
    return max(since + usualWait, min(opening(), latest))
  }

  /// Whether a digest whose first story came at `since` will find room after the usual wait.
  func hasRoomForDigest(waitingSince since: Date) -> Bool {
    opening() <= waking.date(usualWait, after: since)
  }

  /// The budget after so many popups now; nil if they are more than it allows.
  func spending(_ popups: Int) -> DailyBudget? {
    var budget = self
    for _ in 0..<popups {
      guard budget.opening() <= now + .milliseconds(1) else { return nil }
      budget.spent.append(now)
    }
    return budget
  }
}
