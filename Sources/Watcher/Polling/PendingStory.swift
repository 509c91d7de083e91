import FoundationEssentials
import Judging
import Model
import Store

/// One story that a poll has to judge.
struct PendingStory: Sendable {
  let id: StoryID
  let occasion: Occasion
  let rank: Int?
  /// When its feed first listed it, or its watch began.
  let since: Date
  /// What the feed already had noted for it.
  var followUp: FollowUp?
  /// Nil if it has to be fetched.
  var story: Story?
  /// Whether `story` is from the state file, because no fetch could change the verdict.
  var isRecalled: Bool = false
  /// Whether it is not to be judged, but only to have its numbers brought up to date.
  var isOnlyRecounted: Bool = false
  /// Whether it waits for an output, where fresh numbers may bring it on.
  var isWaiting: Bool = false
  /// Whether the model has been asked about it just now, so that the words decide what that has not.
  var wasAsked: Bool = false
  /// Whether it is known to be none of its feed's other entries, even those with its link and title.
  var isRecurring: Bool = false
}
