import FoundationEssentials
import Model
import Text

/// Decides what of an output's queue goes now, alone or together, and what waits.
public struct Attention {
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

  public struct Candidate: Equatable, Sendable {
    public let story: StoryID
    public let match: MatchInfo
    public let queuedAt: Date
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
    var isMatched: Bool { match.isMatched }
    var isRider: Bool { group != nil && briefing == nil }
    /// Whether budgets apply to it.
    var isRoutine: Bool { !isCritical && briefing == nil && group == nil }
    var canSlow: Bool { !isMatched && !keepsPace }
  }

  /// One popup: a story, or a digest of several.
  public struct Batch: Equatable, Sendable {
    public fileprivate(set) var stories: [Candidate]
    /// The key of the briefing that it is.
    public var briefing: String?
    /// Whether it has nothing but the same news as earlier stories.
    public var isQuiet: Bool = false

    /// A briefing and a quiet digest are digests even with one story.
    public var isDigest: Bool { briefing != nil || isQuiet || stories.count > 1 }
  }

  public struct Plan: Equatable, Sendable {
    public fileprivate(set) var batches: [Batch] = []
    public fileprivate(set) var waiting: [StoryID: Hold] = [:]

    fileprivate mutating func hold(_ candidates: some Sequence<Candidate>, for hold: Hold) {
      for candidate in candidates { waiting[candidate.story] = hold }
    }

    fileprivate mutating func send(_ stories: [Candidate]) {
      batches.append(Batch(stories: stories))
      for candidate in stories { waiting[candidate.story] = nil }
    }
  }

  /// Under `per_day`, the quiet digest starts to look for room at most this long before it is due.
  private static let longestHeadStart: Duration = .hours(6)

  private let policy: AttentionPolicy
  private let past: Interruptions
  private let now: Date
  private let zone: LocalZone
  /// Popups of the last hour that spent its budget, oldest first.
  private let spent: [Date]

  public init(policy: AttentionPolicy, past: Interruptions, now: Date, zone: LocalZone) {
    self.policy = policy
    self.past = past
    self.now = now
    self.zone = zone
    spent = past.hourly.filter { $0 > now - .hours(1) }.sorted()
  }

  public func plan(for queue: [Candidate], hold: Hold?) -> Plan {
    var plan: Plan = interruptions(for: queue.filter { !$0.isRider }, hold: hold)
    var riders: [Candidate] = []
    for rider in queue where rider.isRider {
      // The same news never comes before the story that it stands under.
      if let first = rider.group?.first, let holdOfFirst = plan.waiting[first] {
        plan.hold([rider], for: holdOfFirst)
      } else {
        riders.append(rider)
      }
    }
    if hold == nil, let digest = plan.batches.firstIndex(where: \.isDigest) {
      plan.batches[digest].stories += riders
    } else {
      addQuietDigest(of: riders, to: &plan, hold: hold)
    }
    return plan
  }

  /// For the stories that found no digest to ride in. It goes once the first of them is due.
  private func addQuietDigest(of riders: [Candidate], to plan: inout Plan, hold: Hold?) {
    guard let due = riders.compactMap(\.group?.due).min() else { return }
    let day: DailyBudget? = dailyBudget
    let start: Date = due - min(day?.longestDelay ?? .zero, Self.longestHeadStart)
    guard start <= now + .milliseconds(1) else { return plan.hold(riders, for: .sameNews(until: start)) }
    if let hold { return plan.hold(riders, for: hold) }
    let quiet = Batch(stories: riders, isQuiet: true)
    guard let day else { return plan.batches.append(quiet) }

    let budgeted: [Int] = plan.batches.indices.filter {
      plan.batches[$0].stories.contains(where: \.isRoutine)
    }
    // Stories that wait for the budget come first, and the riders then go along with them.
    let holdOfOthers: Hold? = plan.waiting.values.first { if case .dailyBudget = $0 { true } else { false } }
    if holdOfOthers == nil, day.spending(budgeted.count + 1) != nil {
      plan.batches.append(quiet)
    } else if let last = budgeted.last {
      plan.batches[last].stories += riders
    } else {
      plan.hold(riders, for: holdOfOthers ?? .dailyBudget(until: day.nextOpening))
    }
  }

  private func interruptions(for queue: [Candidate], hold: Hold?) -> Plan {
    let ranked: [Candidate] = queue.sorted(by: Self.isBetter)
    let critical: [Batch] = batches(of: ranked.filter(\.isCritical))
    if let hold {
      var plan = Plan(batches: critical)
      plan.hold(queue.filter { !$0.isCritical }, for: hold)
      return plan
    }
    let briefings: [Batch] = queue.filter { !$0.isCritical && !$0.isRoutine }.grouped(by: \.briefing).map {
      Batch(stories: $0.members, briefing: $0.key)
    }
    let routine: [Candidate] = ranked.filter(\.isRoutine)
    var plan: Plan = paced(routine)
    if !plan.batches.isEmpty, let day = dailyBudget {
      plan = fit(plan, of: routine, into: day)
    }
    plan.batches = critical + briefings + plan.batches
    return plan
  }

  /// What sending the batch now adds to the output's past.
  public func cost(of batch: Batch) -> Interruptions {
    let routine: [Candidate] = batch.stories.filter(\.isRoutine)
    var cost = Interruptions()
    if policy.perHour > 0, routine.contains(where: \.isMatched) { cost.hourly = [now] }
    if policy.perDay > 0, !routine.isEmpty || batch.isQuiet { cost.daily = [now] }
    if policy.digestEvery > .zero, routine.contains(where: { !$0.isMatched }) { cost.lastUnmatched = now }
    if policy.slowsWhenIgnored, routine.contains(where: \.canSlow) {
      cost.neglect = pace(of: routine).neglect(afterPopupAt: now)
    }
    return cost
  }

  /// By `burst`, `per_hour` and `digest_every`.
  private func paced(_ stories: [Candidate]) -> Plan {
    var plan = Plan()
    let pace: DigestPace = pace(of: stories)
    var unmatched: [Candidate] = []
    for story in stories where !story.isMatched {
      if let next = pace.next(for: story), next > now {
        plan.hold([story], for: .pace(until: next))
      } else {
        unmatched.append(story)
      }
    }
    let matched: [Candidate] = stories.filter(\.isMatched)
    if hourlyBudget > 0, isBurst(matched.count + unmatched.count) || matched.contains(where: \.isOverBudget) {
      plan.send(matched + unmatched)
      return plan
    }
    plan.batches = batches(of: Array(matched.prefix(hourlyBudget)))
    plan.batches +=
      pace.isIgnored && policy.burst > 0 && unmatched.contains(where: \.canSlow)
      ? [Batch(stories: unmatched)] : batches(of: unmatched)
    plan.hold(matched.dropFirst(hourlyBudget), for: .budget(until: budgetReturn))
    return plan
  }

  /// By `per_day`. Matches go alone if the budget has room for that and for what they would leave waiting.
  private func fit(_ wanted: Plan, of stories: [Candidate], into day: DailyBudget) -> Plan {
    var plan = Plan(waiting: wanted.waiting)
    let ready: [Candidate] = wanted.batches.flatMap(\.stories)
    let (pressing, rest) = (ready.filter { !$0.canSlow }, stories.filter(\.canSlow))
    let since: Date = rest.map(\.queuedAt).min() ?? now
    let opening: Date = pressing.isEmpty ? day.nextDigest(waitingSince: since) : day.nextOpening
    guard opening <= now + .milliseconds(1) else {
      plan.hold(ready, for: .dailyBudget(until: opening))
      return plan
    }
    guard !pressing.isEmpty, !isBurst(pressing.count), !pressing.contains(where: \.isOverBudget),
      pressing.count(where: \.isMatched) <= hourlyBudget, let after = day.spending(pressing.count),
      case let next = after.nextDigest(waitingSince: since),
      rest.isEmpty || next <= day.deadline(waitingSince: since)
    else {
      plan.send(pressing + rest)
      return plan
    }
    plan.batches = batches(of: pressing)
    let others: [Candidate] = ready.filter(\.canSlow)
    if next <= now, !others.isEmpty {
      plan.send(others)
    } else {
      plan.hold(others, for: .dailyBudget(until: next))
    }
    return plan
  }

  private func pace(of stories: [Candidate]) -> DigestPace {
    DigestPace(
      policy: policy, past: past, waitingSince: stories.lazy.filter(\.canSlow).map(\.queuedAt).min(), now: now
    )
  }

  private var dailyBudget: DailyBudget? {
    DailyBudget(policy: policy, spent: past.daily, now: now, zone: zone)
  }

  private var hourlyBudget: Int { policy.perHour == 0 ? .max : max(0, policy.perHour - spent.count) }

  /// When the popup that fills the hour's budget will be an hour old.
  private var budgetReturn: Date { (spent.suffix(policy.perHour).first ?? now) + .hours(1) }

  private func isBurst(_ count: Int) -> Bool { policy.burst > 0 && count > policy.burst }

  private func batches(of stories: [Candidate]) -> [Batch] {
    isBurst(stories.count) ? [Batch(stories: stories)] : stories.map { Batch(stories: [$0]) }
  }

  private static func isBetter(_ first: Candidate, _ second: Candidate) -> Bool {
    if first.isMatched != second.isMatched { return first.isMatched }
    return (first.match.urgency, first.score ?? 0) > (second.match.urgency, second.score ?? 0)
  }
}
