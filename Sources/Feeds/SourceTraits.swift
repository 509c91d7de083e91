import Model

/// How the watcher should treat what a source lists.
public struct SourceTraits: Sendable {
  /// When a story that is short of a threshold is judged again.
  public enum Review: Sendable {
    case never
    case eachPoll
    /// After 5, 10, 20… minutes, for a list too long to fetch at each poll.
    case tapering
  }

  public var review: Review = .never
  /// Whether the source fills gaps by itself, for which it needs `PollContext.previous`.
  public var catchesUp: Bool = false
  /// Whether a story's place in the list is its `rank`.
  public var givesRank: Bool = false
  /// Whether a new id with a familiar link and title is an old entry.
  public var hasUnstableIDs: Bool = false
  /// Whether entries with one link and different titles are different stories.
  public var sharesLinks: Bool = false
  /// Whether the `mute` list and muted sites pass it by.
  public var isPersonal: Bool = false
}

extension SourceSettings {
  public var traits: SourceTraits {
    switch self {
    case .hackerNews(.new): SourceTraits(review: .tapering, catchesUp: true)
    case .hackerNews(let list): SourceTraits(review: .eachPoll, givesRank: list == .top)
    case .search: SourceTraits(review: .eachPoll)
    case .json: SourceTraits(review: .eachPoll, sharesLinks: true)
    case .web: SourceTraits(hasUnstableIDs: true, sharesLinks: true)
    case .replies: SourceTraits(isPersonal: true)
    case .thread, .newsAPI: SourceTraits()
    }
  }
}
