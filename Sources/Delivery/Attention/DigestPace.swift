import FoundationEssentials
import Model

/// When stories that no rule matched may next interrupt: after `digest_every`, or later while they are ignored.
struct DigestPace {
  private static let longestGap: Duration = .hours(3)
  /// With nothing to send for so long, the user has had peace, and is owed no more.
  private static let lull: Duration = .hours(6)

  private let gap: Duration
  private let lastUnmatched: Date?
  private let neglect: Interruptions.Neglect?

  /// `waitingSince` is when the first of the stories that can be slowed came.
  init(policy: AttentionPolicy, past: Interruptions, waitingSince: Date?, now: Date) {
    gap = policy.digestEvery
    lastUnmatched = policy.digestEvery > .zero ? past.lastUnmatched : nil
    neglect = past.neglect.flatMap { neglect in
      let isCurrent = (waitingSince ?? now) - neglect.last < Self.lull
      return policy.slowsWhenIgnored && isCurrent ? neglect : nil
    }
  }

  /// Whether the last popup has gone unopened, so that the next should be one, however few its stories.
  var isIgnored: Bool { neglect != nil }

  func next(for story: Attention.Candidate) -> Date? {
    let steady: Date? = lastUnmatched.map { $0 + gap }
    guard !story.keepsPace, let neglect else { return steady }
    let slowed: Date = neglect.last + min(Self.longestGap, gap * (1 << min(max(0, neglect.popups - 1), 10)))
    return max(steady ?? slowed, slowed)
  }

  func neglect(afterPopupAt now: Date) -> Interruptions.Neglect {
    Interruptions.Neglect(popups: min(neglect?.popups ?? 0, 100) + 1, last: now)
  }
}
