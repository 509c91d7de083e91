/// A source's defaults, and how the watcher should treat what it lists.
public struct SourceTraits: Sendable {
  /// When a story that is short of a threshold is judged again.
  public enum Review: Sendable {
    case never
    case eachPoll
    /// After 5, 10, 20… minutes, for a list too long to fetch at each poll.
    case tapering
  }

  /// How far its stories' ids can be relied on.
  public enum IDs: Sendable {
    /// An id is made from the story's link, so one link is one story.
    case fromLink
    /// The service gives them, and other feeds may list the very same.
    case shared
    /// They mean something only in this feed, where many entries may link to one page.
    case local
    /// Local ones that the publisher may change, so that a new id with a familiar link and title is an old entry.
    case unstable
  }

  public enum Order: Sendable {
    case byDate
    /// The best stories of the moment, whose scores a briefing brings up to date.
    case byScore
    /// The same, and a story's place in the list is its `rank`.
    case byRank
  }

  /// What its stories are to the reader.
  public enum Interest: Sendable {
    /// Most go unread, so `notify` defaults to "matches" once there is a rule, and topics need points.
    case firehose
    case subscribed
    /// They were asked for by name, and keep their pace when digests are ignored.
    case sought
    /// They are sought, and have a name that the reader wants to hear of.
    case mention
    /// They are sought and addressed to the reader, so the `mute` list and muted sites pass them by.
    case personal
  }

  /// What tells how big a story is.
  public enum Scale: Sendable {
    /// Its score, if it has one, beside the usual one of its feed.
    case ownScores
    /// The points that it is heading for.
    case hackerNews
    /// Its first tag: low, medium, high or critical.
    case severity
  }

  /// The default of `every`.
  public var interval: Duration
  /// The default of `limit`.
  public var limit: Int?
  /// The default of `again`.
  public var again: Bool = false
  /// For its list alone.
  var requestsPerPoll: Int = 1

  public var review: Review = .never
  public var ids: IDs
  public var order: Order = .byDate
  public var interest: Interest = .subscribed
  public var scale: Scale = .ownScores
  /// Whether the source fills gaps by itself, for which it needs `PollContext.previous`.
  public var catchesUp: Bool = false
  /// How many old entries must turn up at once to count as its archive; nil if old ones are always news.
  public var leastArchive: Int?
  /// Whether an entry is announced again when its title or text changes.
  public var announcesUpdates: Bool = false
  /// The phrases that it searches for.
  public var sought: [String] = []
  /// The site that all its stories link to. Muting that does not silence it.
  public var ownSite: String?
  /// How much longer than others it may fail before it counts as dead.
  public var patience: Duration = .zero

  /// Whether entries with one link and different titles are different stories.
  public var sharesLinks: Bool { ids == .local || ids == .unstable }
  public var isRanked: Bool { order != .byDate }
  public var keepsPace: Bool { interest != .firehose && interest != .subscribed }
}
