import FoundationEssentials
import Model
import Store

/// When stories are come back to.
enum FollowUpTiming {
  /// How long a story that will not load is tried for. After the first day it is tried only eight more times.
  static let patience: Duration = .days(21)
  /// How long a model that fails is asked again about a story that no words can decide.
  static let patienceWithModel: Duration = .days(3)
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

  /// For a story that waits: once its wait has doubled, and at least every half hour.
  static func recount(of story: WaitingStory) -> Date {
    story.fetchedAt + min(.minutes(30), story.fetchedAt - story.queuedAt)
  }

  /// A poll that comes a moment early should not put a story off for a whole interval.
  static let slack: Duration = .milliseconds(100)
}
