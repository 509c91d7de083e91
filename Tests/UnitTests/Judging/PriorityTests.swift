import Config
import Feeds
import Foundation
import Judging
import Model
import Rules
import Simulation
import StandIn
import Testing

struct PriorityTests {
  private static let now = SimulatedClock.start
  private static let config = """
    feeds.blog.url = "http://blog.test/"
    feeds.replies = { source = "hn-replies", user = "me" }
    feeds.search = { source = "hn-search", query = "newsbell" }
    feeds.advisories.source = "github-advisories"
    feeds.lobsters.source = "lobsters"
    """

  private func story(score: Int? = nil, age: Duration? = .hours(1), tags: [String] = []) -> Story {
    Story(
      id: .hackerNews(1), kind: .story, title: "A", tags: tags, time: age.map { Self.now - $0 }, score: score)
  }

  private func priority(
    of story: Story, from feed: String = "top", rank: Int? = nil, habits: FeedHabits = FeedHabits(),
    rules: [String] = []
  ) throws -> Priority {
    Priority(
      of: story, forecast: Forecast.peak(of: story, rank: rank, at: Self.now),
      from: try Configuration(parsing: Self.config).feed(onceNamed: feed), habits: habits,
      match: MatchInfo(rules: rules))
  }

  private func isRising(_ priorities: [Priority]) -> Bool {
    zip(priorities, priorities.dropFirst()).allSatisfy { $0.value < $1.value }
  }

  @Test func aFasterRiseIsBigger() throws {
    let looks = [(12, 20), (3, 20), (3, 2), (1, 2)]
    #expect(isRising(try looks.map { try priority(of: story(score: 100, age: .hours($0)), rank: $1) }))
  }

  @Test func aScoreCountsBesideItsOwnFeeds() throws {
    #expect(
      isRising(
        try [200, 50, 10].map {
          try priority(of: story(score: 50), from: "lobsters", habits: FeedHabits(score: $0))
        }))
  }

  @Test func aWorseAdvisoryIsBigger() throws {
    #expect(
      isRising(
        try ["low", "medium", "high", "critical"].map {
          try priority(of: story(tags: [$0]), from: "advisories")
        }))
  }

  @Test func aFeedThatSeldomPostsComesFirst() throws {
    #expect(
      isRising(
        try [1, 24, 168].map { try priority(of: story(), from: "blog", habits: FeedHabits(gap: .hours($0))) })
    )
  }

  @Test func aReplyComesBeforeAMentionAMatchAndTheRest() throws {
    let causes = [("blog", []), ("blog", ["r"]), ("search", []), ("replies", [])]
    #expect(isRising(try causes.map { try priority(of: story(), from: $0, rules: $1) }))
  }

  @Test func eachPartIsExplained() throws {
    #expect(
      try priority(of: story(score: 246, age: .days(2)), rules: ["keywords"]).account == [
        "size +18: it has 246 points, where 60 is usual on Hacker News", "cause +10: it matched keywords",
      ])
  }

  @Test(arguments: [nil, -1, .min, 1_000_000, .max] as [Int?])
  func aMissingOrAbsurdScoreIsOrdinary(score: Int?) throws {
    #expect(try priority(of: story(score: score), rank: 1).value == Announcement.ordinaryPriority)
    #expect(Forecast.peak(of: story(score: score), rank: 1, at: Self.now) == nil)
  }

  @Test(arguments: [nil, .hours(-1), .days(-40_000), .days(20_000)] as [Duration?])
  func aMissingOrAbsurdTimeForecastsNoGrowth(age: Duration?) {
    #expect(Forecast.peak(of: story(score: 400, age: age), rank: 1, at: Self.now) == 400)
  }

  @Test(arguments: [0, -1, .min, .max]) func anAbsurdRankCountsAsNone(rank: Int) {
    let story = story(score: 90)
    #expect(
      Forecast.peak(of: story, rank: rank, at: Self.now) == Forecast.peak(of: story, rank: nil, at: Self.now))
  }

  @Test func aStoryWithNoVotesOffTheFrontPageIsHeadingNowhere() {
    #expect(Forecast.peak(of: story(score: 1, age: .minutes(1)), rank: nil, at: Self.now) == 1)
  }

  @Test(arguments: 1...20) func itStaysWithinItsRange(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let numbers = [.min, -1, 0, 1, 99_999, .max]
    let habits = FeedHabits(gap: .seconds(random.pick(numbers)), score: random.pick(numbers))
    let story = story(score: random.pick(numbers), age: .minutes(random.number(in: -5...2_000)))
    let value = try priority(
      of: story, from: random.pick(["top", "lobsters", "search"]), rank: random.pick(numbers), habits: habits
    ).value
    #expect((0...100).contains(value))
  }
}
