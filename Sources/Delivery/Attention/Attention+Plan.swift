import FoundationEssentials
import Model

/// What `Attention` is given, and what it answers.
extension Attention {
  public struct Group: Equatable, Sendable {
    /// The story that told the news first.
    public let first: StoryID
    /// When the wait for a digest has to be over.
    public let due: Date

    public init(first: StoryID, due: Date) {
      self.first = first
      self.due = due
    }
  }

  /// It is a class, since a plan holds a long queue in several orders at once.
  public final class Candidate {
    public let story: StoryID
    public let match: MatchInfo
    public let queuedAt: Date
    public var priority: Int = Announcement.ordinaryPriority
    /// Decides between equal priorities.
    public var score: Int?
    /// Whether it has had to wait for a budget.
    public var isOverBudget: Bool = false
    /// Whether it is a reply or the like, which ignored digests do not slow.
    public var keepsPace: Bool = false
    /// The key of the briefing that it is part of.
    public var briefing: String?
    /// Set if it is the same news as another story, and so only rides along in a digest.
    public var group: Group?

    public init(story: StoryID, match: MatchInfo, queuedAt: Date) {
      self.story = story
      self.match = match
      self.queuedAt = queuedAt
    }

    var isCritical: Bool { match.urgency == .critical }
    var isHigh: Bool { match.urgency == .high }
    /// Whether it comes at once, within `per_hour`, and not at the pace of digests.
    var isPrompt: Bool { match.isMatched || isHigh }
    var isRider: Bool { group != nil && briefing == nil }
    /// Whether `per_day` applies to it.
    var isRoutine: Bool { match.urgency < .high && briefing == nil && group == nil }
    var canSlow: Bool { !isPrompt && !keepsPace }

    /// What only repeats earlier news never heads a digest.
    func isBetter(than other: Candidate) -> Bool {
      guard isRider == other.isRider else { return other.isRider }
      return (priority, score ?? 0) > (other.priority, other.score ?? 0)
    }
  }

  /// One popup: a story, or a digest of several.
  public struct Batch {
    /// Best first.
    public internal(set) var stories: [Candidate]
    /// The key of the briefing that it is.
    public var briefing: String?
    /// Whether it has nothing but the same news as earlier stories.
    public var isQuiet: Bool = false

    /// A briefing and a quiet digest are digests even with one story.
    public var isDigest: Bool { briefing != nil || isQuiet || stories.count > 1 }
  }

  public struct Plan {
    public internal(set) var batches: [Batch] = []
    public internal(set) var waiting: [StoryID: Hold] = [:]

    mutating func hold(_ candidates: some Sequence<Candidate>, for hold: Hold) {
      for candidate in candidates { waiting[candidate.story] = hold }
    }

    mutating func send(_ stories: [Candidate]) {
      batches.append(Batch(stories: stories))
      for candidate in stories { waiting[candidate.story] = nil }
    }
  }
}
