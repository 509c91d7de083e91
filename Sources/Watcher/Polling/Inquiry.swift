import FoundationEssentials
import Model
import Store

/// One story that a poll has to judge.
struct Inquiry: Sendable {
  let id: StoryID
  let occasion: Occasion
  let rank: Int?
  /// When its feed first listed it, or its watch began.
  let since: Date
  /// What the feed already had noted for it.
  let followUp: FollowUp?
  /// Nil if it has to be fetched.
  var story: Story?
  /// Whether `story` is from the state file, because no fetch could change the verdict.
  var isRecalled: Bool = false
}

/// When stories are come back to.
enum FollowUpTiming {
  /// How long a story that will not load is tried for.
  static let patience: Duration = .days(1)
  /// From when on a story in a tapering list must show promise.
  static let probation: Duration = .minutes(20)

  /// At the next poll, and then less and less often.
  static func retry(since: Date, now: Date) -> Date {
    now + max(.zero, now - since) / 2
  }

  /// After 5, 10, 20… minutes.
  static func taperingReview(since: Date, now: Date) -> Date {
    var wait: Duration = .minutes(5)
    while since + wait <= now + slack { wait *= 2 }
    return since + wait
  }

  /// A poll that comes a moment early should not put a story off for a whole interval.
  static let slack: Duration = .milliseconds(100)
}
