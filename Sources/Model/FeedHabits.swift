import FoundationEssentials
import Text

/// What is usual for a feed, which its stories are measured against.
public struct FeedHabits: Equatable, Sendable {
  /// The usual time between two of its posts.
  public var gap: Duration?
  /// The usual score of what it lists.
  public var score: Int?

  public init(gap: Duration? = nil, score: Int? = nil) {
    self.gap = gap
    self.score = score
  }
}

/// When a feed last posted, oldest first. It starts from the dates that the feed gives. From then on only our own
/// clock adds to it, so that a few posts overrule dates that flatter.
public struct PostingLog: Equatable, Sendable {
  private static let length: Int = 7

  public let times: [Date]

  public init(_ times: [Date]) {
    self.times = times.sorted().suffix(Self.length)
  }

  /// The median, which neither one long holiday nor one busy day moves.
  public var usualGap: Duration? { zip(times, times.dropFirst()).map { $1 - $0 }.median }

  /// The posts that one poll has found are spread over the time `since` the poll before, which may be a holiday.
  public func adding(_ posts: Int, since: Date, at now: Date) -> PostingLog {
    let step: Duration = max(.zero, now - since) / max(1, posts)
    return PostingLog(times.filter { $0 <= now } + (0..<min(posts, Self.length)).map { now - step * $0 })
  }
}
