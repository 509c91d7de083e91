import FoundationEssentials
import Model
import Text

/// Decides what of an output's queue goes now, alone or together, and what waits.
public struct Attention {
  /// Under `per_day`, the quiet digest starts to look for room at most this long before it is due.
  private static let longestHeadStart: Duration = .hours(6)

  private let policy: AttentionPolicy
  private let past: Interruptions
  private let rivals: [Rival]
  private let now: Date
  private let zone: LocalZone
  /// Popups of the last hour that spent its budget, oldest first.
  private var spent: [Date]

  /// How far back `rivals` should go.
  public static var memory: Duration { Bar.memory }

  /// `rivals` are the stories that have competed for the daily budget of late, those in the queue too.
  public init(policy: AttentionPolicy, past: Interruptions, rivals: [Rival] = [], now: Date, zone: LocalZone)
  {
    self.rivals = rivals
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
    for index in plan.batches.indices { plan.batches[index].stories.sort { $0.isBetter(than: $1) } }
    return plan
  }

  /// For the stories that found no digest to ride in. It goes once the first of them is due.
  private func addQuietDigest(of riders: [Candidate], to plan: inout Plan, hold: Hold?) {
    guard let due = riders.compactMap(\.group?.due).min() else { return }
    let day: DailyBudget? = dailyBudget
    let start: Date = due - min(day?.usualWait ?? .zero, Self.longestHeadStart)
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
      plan.hold(riders, for: holdOfOthers ?? .dailyBudget(until: day.opening()))
    }
  }

  private func interruptions(for queue: [Candidate], hold: Hold?) -> Plan {
    let ranked: [Candidate] = queue.sorted { $0.isBetter(than: $1) }
    func passesHold(_ story: Candidate) -> Bool { story.isCritical && hold != .discarding }
    let critical: [Batch] = batches(of: ranked.filter(passesHold))
    if let hold {
      var plan = Plan(batches: critical)
      plan.hold(queue.filter { !passesHold($0) }, for: hold)
      return plan
    }
    let high: Plan = paced(ranked.filter(\.isHigh))
    let briefed: [Candidate] = queue.filter { $0.match.urgency < .high && !$0.isRoutine }
    let briefings: [Batch] = briefed.grouped(by: \.briefing).map {
      Batch(stories: $0.members, briefing: $0.key)
    }
    var afterHigh: Attention = self
    afterHigh.spent += high.batches.map { _ in now }
    let routine: Plan = afterHigh.budgeted(ranked.filter(\.isRoutine))
    return Plan(
      batches: critical + high.batches + briefings + routine.batches,
      waiting: high.waiting.merging(routine.waiting) { first, _ in first })
  }

  /// What sending the batch now adds to the output's past.
  public func cost(of batch: Batch) -> Interruptions {
    let routine: [Candidate] = batch.stories.filter(\.isRoutine)
    let isHigh = batch.stories.contains { $0.isHigh && !$0.isRider }
    var cost = Interruptions()
    if policy.perHour > 0, isHigh || routine.contains(where: \.isPrompt) { cost.hourly = [now] }
    if policy.perDay > 0, !routine.isEmpty || batch.isQuiet { cost.daily = [now] }
    if policy.digestEvery > .zero, routine.contains(where: { !$0.isPrompt }) { cost.lastUnmatched = now }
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
    for story in stories where !story.isPrompt {
      if let next = pace.next(for: story), next > now {
        plan.hold([story], for: .pace(until: next))
      } else {
        unmatched.append(story)
      }
    }
    let prompt: [Candidate] = stories.filter(\.isPrompt)
    if hourlyBudget > 0, isBurst(prompt.count + unmatched.count) || prompt.contains(where: \.isOverBudget) {
      plan.send(prompt + unmatched)
      return plan
    }
    plan.batches = batches(of: Array(prompt.prefix(hourlyBudget)))
    plan.batches +=
      pace.isIgnored && policy.burst > 0 && unmatched.contains(where: \.canSlow)
      ? [Batch(stories: unmatched)] : batches(of: unmatched)
    plan.hold(prompt.dropFirst(hourlyBudget), for: .budget(until: budgetReturn))
    return plan
  }

  /// By `per_day` too. Stories that pass the bar go at once, and the rest gather for a digest. If the budget has no
  /// room for both, the best heads that digest now.
  private func budgeted(_ stories: [Candidate]) -> Plan {
    let wanted: Plan = paced(stories)
    let ready: [Candidate] = stories.filter { wanted.waiting[$0.story] == nil }
    guard let day = dailyBudget, let best = ready.first else { return wanted }
    let bar = Bar(perDay: policy.perDay, rivals: rivals, now: now)
    let passing: [Candidate] = ready.filter { bar.isPassed(by: $0.priority) }
    let gathering: [Candidate] = ready.filter { !bar.isPassed(by: $0.priority) }
    // What waits only for `digest_every` may ride in a digest that goes anyway.
    let rest: [Candidate] = gathering + stories.filter { !$0.isPrompt && wanted.waiting[$0.story] != nil }

    var plan = Plan(waiting: wanted.waiting)
    var opening: Date = day.digestTime(waitingSince: stories.map(\.queuedAt).min() ?? now)
    if !passing.isEmpty {
      opening = min(opening, day.opening(usingReserve: bar.isFarPassed(by: best.priority)))
    }
    guard opening <= now + .milliseconds(1) else {
      plan.hold(ready, for: .dailyBudget(until: opening))
      return plan
    }
    guard let after = budget(day, afterSendingAlone: passing) else {
      plan.send(passing + rest)
      return plan
    }
    if let since = rest.map(\.queuedAt).min() {
      let next: Date = after.digestTime(waitingSince: since)
      // The rest come along if they are due, or would be late for what the lone stories have spent.
      guard next > now, after.hasRoomForDigest(waitingSince: since) else {
        plan.send(passing + rest)
        return plan
      }
      plan.hold(gathering, for: .dailyBudget(until: next))
    }
    plan.batches = batches(of: passing)
    return plan
  }

  /// Nil if the stories cannot each have a popup.
  private func budget(_ day: DailyBudget, afterSendingAlone stories: [Candidate]) -> DailyBudget? {
    let areWorthOneEach = stories.count == 1 || stories.allSatisfy { $0.isPrompt || $0.priority > Bar.lowest }
    let fit = !isBurst(stories.count) && stories.count(where: \.isPrompt) <= hourlyBudget
    return !stories.isEmpty && areWorthOneEach && fit ? day.spending(stories.count) : nil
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
}
