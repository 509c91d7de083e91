import Delivery
import Foundation
import Model
import Simulation
import StandIn
import Testing

struct DailyBudgetTests {
  /// Feeds stories to `Attention` and does as it says.
  private struct Days {
    var policy = AttentionPolicy(burst: 3, perHour: 12, digestEvery: .minutes(15))
    var popups: [(time: Date, stories: [Attention.Candidate])] = []
    var queue: [Attention.Candidate] = []
    var now = SimulatedClock.start
    private var past = Interruptions()
    private var rivals: [Rival] = []
    private var count = 0

    init(perDay: Int, quiet: String? = nil) throws {
      policy.perDay = perDay
      policy.quiet = try quiet.map { [try QuietHours(parsing: $0)] } ?? []
    }

    mutating func step(
      _ span: Duration = .minutes(5), matched: Int = 0, unmatched: Int = 0, urgency: Urgency = .normal,
      priority: Int = 50
    ) {
      now = now + span
      for index in 0..<matched + unmatched {
        count += 1
        let match = MatchInfo(rules: index < matched ? ["r"] : [], urgency: urgency)
        queue.append(Attention.Candidate(story: StoryID(rawValue: "\(count)"), match: match, queuedAt: now))
        queue[queue.count - 1].priority = priority
        if urgency < .high { rivals.append(Rival(time: now, priority: priority)) }
      }
      let attention = Attention(policy: policy, past: past, rivals: rivals.suffix(300), now: now, zone: .utc)
      let plan = attention.plan(for: queue, hold: policy.quietHold(at: now, in: .utc))
      for batch in plan.batches {
        let cost = attention.cost(of: batch)
        past = Interruptions(
          hourly: past.hourly + cost.hourly, daily: past.daily + cost.daily,
          lastUnmatched: cost.lastUnmatched ?? past.lastUnmatched)
        popups.append((now, batch.stories))
      }
      queue = queue.filter { plan.waiting[$0.story] != nil }
      for index in queue.indices where plan.waiting[queue[index].story]?.isForBudget == true {
        queue[index].isOverBudget = true
      }
    }

    var mostInADay: Int {
      popups.map { first in popups.count { (first.time...first.time + .days(1)).contains($0.time) } }.max()
        ?? 0
    }
    var longestWait: Duration {
      popups.flatMap { time, stories in stories.map { time - $0.queuedAt } }.max() ?? .zero
    }
  }

  private func randomDays(seed: Int, quiet: String? = nil) throws -> Days {
    var random = SeededRandom(seed: seed)
    var days = try Days(perDay: random.pick([1, 2, 3, 6, 10, 12, 30]), quiet: quiet)
    for _ in 0..<30 {
      let (matched, unmatched) = (random.pick([0, 0, 1, 5, 40]), random.pick([0, 0, 5, 40]))
      for _ in 0..<random.number(in: 6...70) {
        days.step(
          matched: random.number(in: 1...100) <= matched ? random.number(in: 1...4) : 0,
          unmatched: random.number(in: 1...100) <= unmatched ? 1 : 0,
          priority: random.pick([30, 40, 50, 50, 55, 60, 70, 95]))
      }
    }
    return days
  }

  @Test(arguments: 1...25, [nil, "22:00-08:00", "sat,sun"])
  func theLimitIsNeverPassed(seed: Int, quiet: String?) throws {
    let days = try randomDays(seed: seed, quiet: quiet)
    #expect((1...days.policy.perDay).contains(days.mostInADay))
  }

  @Test(arguments: 1...50)
  func nothingWaitsOverTwiceTheFairGap(seed: Int) throws {
    let days = try randomDays(seed: seed)
    // The queue is looked at every five minutes.
    #expect(days.longestWait <= .days(2) / days.policy.perDay + .minutes(5))
  }

  @Test func afterALullAFewMatchesGoAtOnce() throws {
    var days = try Days(perDay: 10)
    for _ in 1...6 { days.step(matched: 1) }
    #expect(days.popups.map(\.stories.count) == [1, 1, 1, 1, 1] && days.queue.count == 1)
  }

  @Test func aBusyMorningCannotSpendItAll() throws {
    var days = try Days(perDay: 10)
    for _ in 1...48 { days.step(matched: 1) }
    #expect(days.popups.count <= 5)
  }

  @Test func aFewMatchesEachGoAtOnce() throws {
    var days = try Days(perDay: 12)
    for index in 1...40 { days.step(.hours(3), matched: 1, priority: 35 + index % 7 * 5) }
    #expect(days.popups.count == 40 && days.longestWait == .zero)
  }

  @Test(arguments: [(1, 0), (0, 1)])
  func aSteadyStreamOfEqualsComesInDigests(matched: Int, unmatched: Int) throws {
    var days = try Days(perDay: 10)
    for _ in 1...864 { days.step(matched: matched, unmatched: unmatched) }
    #expect(days.popups.suffix(10).map(\.stories.count) == Array(repeating: 49, count: 10))
  }

  @Test func itIsSpreadOverTheHoursThatAreNotQuiet() throws {
    var days = try Days(perDay: 12, quiet: "20:00-08:00")
    for _ in 1...864 { days.step(matched: 1) }
    #expect(days.popups.count >= 22 && days.mostInADay <= 12)
  }

  @Test func aStoryAmongTheBestGoesAloneAtOnce() throws {
    var days = try Days(perDay: 10)
    for _ in 1...500 { days.step(matched: 1) }
    days.step(matched: 1, priority: 55)
    #expect(days.popups.last?.time == days.now && days.popups.last?.stories.map(\.priority) == [55])
  }

  @Test(arguments: [4, 6, 8, 10, 12, 30], [3, 20, 150, 700])
  func someIsLeftForAStoryFarAboveTheUsual(perDay: Int, steps: Int) throws {
    var days = try Days(perDay: perDay)
    for step in 1...steps { days.step(matched: 1, priority: 45 + step * 7 % 20) }
    days.step(matched: 1, priority: 90)
    #expect(days.popups.last?.time == days.now && days.popups.last?.stories.first?.priority == 90)
  }

  @Test func highStoriesAreOutsideIt() throws {
    var days = try Days(perDay: 1)
    for urgency in [Urgency.high, .normal, .high] { days.step(matched: 1, urgency: urgency) }
    #expect(days.popups.count == 3)
  }

  @Test func criticalStoriesAreOutsideIt() throws {
    var days = try Days(perDay: 1)
    for urgency in [Urgency.critical, .normal, .critical] { days.step(matched: 1, urgency: urgency) }
    #expect(days.popups.count == 3)
  }
}
