import Delivery
import Foundation
import Model
import Simulation
import StandIn
import Testing

struct AttentionPlanTests {
  private let now = SimulatedClock.start

  private func stories(_ keys: String, rules: [String] = ["r"], urgency: Urgency = .normal) -> [Attention
    .Candidate]
  {
    keys.map {
      Attention.Candidate(
        story: StoryID(rawValue: "\($0)"), match: MatchInfo(rules: rules, urgency: urgency), queuedAt: now)
    }
  }

  private func plan(
    _ queue: [Attention.Candidate], popups minutesAgo: [Int] = [], lastUnmatched: Int? = nil,
    hold: Hold? = nil
  ) -> Attention.Plan {
    Attention(
      policy: AttentionPolicy(burst: 3, perHour: 4, digestEvery: .minutes(15)),
      past: Interruptions(
        hourly: minutesAgo.map { now - .minutes($0) }, lastUnmatched: lastUnmatched.map { now - .minutes($0) }
      ), now: now, zone: .utc
    ).plan(for: queue, hold: hold)
  }

  private func messages(_ plan: Attention.Plan) -> [String] {
    plan.batches.map { $0.stories.map(\.story.rawValue).joined() }
  }

  @Test(arguments: [("abc", ["a", "b", "c"]), ("abcd", ["abcd"])])
  func moreThanABurstIsOneDigest(keys: String, expected: [String]) {
    #expect(messages(plan(stories(keys))) == expected)
  }

  @Test func aDigestGoesByPriority() {
    let queue = stories("ab", rules: []) + stories("cd")
    for (index, priority) in [30, 70, 60, 50].enumerated() { queue[index].priority = priority }
    #expect(messages(plan(queue)) == ["bcda"])
  }

  @Test func highStoriesSkipThePaceOfDigests() {
    #expect(messages(plan(stories("a", rules: [], urgency: .high), lastUnmatched: 1)) == ["a"])
  }

  @Test func highStoriesShareTheHourWithMatchesAndComeFirst() {
    let plan = plan(stories("a") + stories("b", rules: [], urgency: .high), popups: [1, 2, 3])
    #expect(messages(plan) == ["b"] && plan.waiting.count == 1)
  }

  @Test func moreHighStoriesThanABurstAreOneDigest() {
    #expect(messages(plan(stories("abcd", urgency: .high))) == ["abcd"])
  }

  @Test func highStoriesWaitForAHold() {
    #expect(messages(plan(stories("a", urgency: .high), hold: .doNotDisturb)) == [])
  }

  @Test func whatTheBudgetCannotTakeWaitsForItsReturn() {
    let plan = plan(stories("ab"), popups: [50, 20, 10])
    #expect(
      messages(plan) == ["a"] && plan.waiting == [StoryID(rawValue: "b"): .budget(until: now + .minutes(10))])
  }

  @Test func popupsOverAnHourOldSpendNothing() {
    #expect(messages(plan(stories("a"), popups: [61, 62, 63, 64])) == ["a"])
  }

  @Test func unmatchedStoriesWaitForTheirPace() {
    #expect(
      Array(plan(stories("a", rules: []), lastUnmatched: 5).waiting.values) == [
        .pace(until: now + .minutes(10))
      ])
  }

  @Test func unmatchedStoriesNeedNoBudget() {
    #expect(messages(plan(stories("a", rules: []), popups: [1, 2, 3, 4])) == ["a"])
  }

  @Test func onlyCriticalStoriesPassAHoldAndASpentBudget() {
    let plan = plan(stories("a") + stories("b", urgency: .critical), popups: [1, 2, 3, 4], hold: .locked)
    #expect(messages(plan) == ["b"] && Array(plan.waiting.values) == [.locked])
  }

  @Test(arguments: 1...20)
  func everyStoryEitherGoesOrWaits(seed: Int) {
    var random = SeededRandom(seed: seed)
    let queue = "abcdefgh".prefix(random.number(in: 1...8)).flatMap {
      stories("\($0)", rules: random.pick([[], ["r"]]), urgency: random.pick(Urgency.allCases))
    }
    let plan = plan(
      queue, popups: Array(1..<random.number(in: 1...5)), lastUnmatched: random.number(in: 0...30),
      hold: random.pick([nil, nil, .locked]))
    #expect(
      (messages(plan).joined() + plan.waiting.keys.map(\.rawValue).joined()).sorted()
        == queue.flatMap(\.story.rawValue))
  }
}
