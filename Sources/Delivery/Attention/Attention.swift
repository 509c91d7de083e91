import FoundationEssentials
import Model

/// Decides what of an output's queue goes now, alone or together, and what waits.
public struct Attention {
  public struct Candidate: Equatable, Sendable {
    public let story: StoryID
    public let match: MatchInfo
    public let score: Int?
    /// Whether it has had to wait for the hourly budget.
    public let isOverBudget: Bool

    public init(story: StoryID, match: MatchInfo, score: Int? = nil, isOverBudget: Bool = false) {
      self.story = story
      self.match = match
      self.score = score
      self.isOverBudget = isOverBudget
    }

    var isCritical: Bool { match.urgency == .critical }
    var isMatched: Bool { !match.rules.isEmpty }
  }

  /// One popup: a story, or a digest of several.
  public struct Batch: Equatable, Sendable {
    public let stories: [Candidate]

    public var spendsBudget: Bool { stories.contains { $0.isMatched && !$0.isCritical } }
    public var carriesUnmatched: Bool { stories.contains { !$0.isMatched } }
  }

  public struct Plan: Equatable, Sendable {
    public fileprivate(set) var batches: [Batch] = []
    public fileprivate(set) var waiting: [StoryID: Hold] = [:]

    fileprivate mutating func hold(_ candidates: some Sequence<Candidate>, for hold: Hold) {
      for candidate in candidates { waiting[candidate.story] = hold }
    }
  }

  private let policy: AttentionPolicy
  private let now: Date
  /// Popups of the last hour that spent budget, oldest first.
  private let spent: [Date]
  private let lastUnmatched: Date?

  /// Times in the future are from before the clock was set back, and would hold stories for too long.
  public init(policy: AttentionPolicy, matchedPopups: [Date], lastUnmatched: Date?, now: Date) {
    self.policy = policy
    self.now = now
    spent = matchedPopups.filter { $0 > now - .hours(1) && $0 < now + .hours(1) }.sorted()
    self.lastUnmatched = lastUnmatched.flatMap { $0 < now + .minutes(1) ? $0 : nil }
  }

  public func plan(for queue: [Candidate], hold: Hold?) -> Plan {
    let ranked: [Candidate] = queue.sorted(by: Self.isBetter)
    var plan = Plan(batches: batches(of: ranked.filter(\.isCritical)))
    let ordinary: [Candidate] = ranked.filter { !$0.isCritical }
    if let hold {
      plan.hold(ordinary, for: hold)
      return plan
    }

    var unmatched: [Candidate] = ordinary.filter { !$0.isMatched }
    if policy.digestEvery > .zero, let next = lastUnmatched.map({ $0 + policy.digestEvery }), next > now {
      plan.hold(unmatched, for: .pace(until: next))
      unmatched = []
    }

    let matched: [Candidate] = ordinary.filter(\.isMatched)
    let budget: Int = policy.perHour == 0 ? .max : max(0, policy.perHour - spent.count)
    if budget > 0, isBurst(matched.count + unmatched.count) || matched.contains(where: \.isOverBudget) {
      plan.batches.append(Batch(stories: matched + unmatched))
    } else {
      plan.batches += batches(of: Array(matched.prefix(budget))) + batches(of: unmatched)
      plan.hold(matched.dropFirst(budget), for: .budget(until: budgetReturn))
    }
    return plan
  }

  /// When the popup that fills the budget will be an hour old.
  private var budgetReturn: Date {
    (spent.suffix(policy.perHour).first ?? now) + .hours(1)
  }

  private func isBurst(_ count: Int) -> Bool { policy.burst > 0 && count > policy.burst }

  private func batches(of stories: [Candidate]) -> [Batch] {
    isBurst(stories.count) ? [Batch(stories: stories)] : stories.map { Batch(stories: [$0]) }
  }

  private static func isBetter(_ first: Candidate, _ second: Candidate) -> Bool {
    if first.isMatched != second.isMatched { return first.isMatched }
    return (first.match.urgency, first.score ?? 0) > (second.match.urgency, second.score ?? 0)
  }
}
