import Feeds
import Foundation
import Model
import Simulation
import Store
import Testing

@testable import Judging

struct RoutingTests {
  private let story = Story(
    id: StoryID(rawValue: "a:1"), kind: .article, title: "Title", url: "https://a.example/")
  private let round = Round(start: SimulatedClock.start)

  private func trigger(_ rule: String = "r", again: Bool = false, to outputs: [String]? = nil) -> Trigger {
    Trigger(match: MatchInfo(rules: [rule]), again: again, outputs: outputs)
  }

  private func precedent(id: String = "a:1", feed: String = "other", daysAgo: Int = 1, round: Int = 0)
    -> Precedent
  {
    Precedent(
      story: StoryID(rawValue: id), output: "desktop", feed: feed, likeness: Fingerprint("another title"),
      time: SimulatedClock.start - .days(daysAgo), round: round)
  }

  private func route(_ triggers: Trigger..., after precedents: [Precedent] = []) -> Routing {
    let feed = FeedSettings(
      name: "blog", source: WebFeedSource(Endpoint(url: Template("https://a.example/feed"))))
    return Routing(story, from: feed, triggers: triggers, precedents: precedents, round: round) {
      $0.outputs ?? ["desktop", "phone"]
    }
  }

  @Test func eachOutputGetsTheRulesThatNameIt() {
    let deliveries = route(trigger("a"), trigger("b", to: ["phone"])).deliveries
    #expect(deliveries.map { [$0.output] + $0.match.rules } == [["desktop", "a"], ["phone", "a", "b"]])
  }

  @Test func anOutputThatHadTheStoryIsPassedOver() {
    let routing = route(trigger(), after: [precedent(daysAgo: 50)])
    #expect(routing.deliveries.map(\.output) == ["phone"] && routing.repeats.map(\.output) == ["desktop"])
  }

  @Test(arguments: [(6, 1), (7, 2)])
  func aLinkCountsForSevenDays(daysAgo: Int, outputs: Int) {
    #expect(route(trigger(), after: [precedent(id: "b:1", daysAgo: daysAgo)]).deliveries.count == outputs)
  }

  @Test func aMilestoneComesWhateverCameBefore() {
    let deliveries = route(trigger("plain"), trigger("big", again: true), after: [precedent()]).deliveries
    #expect(deliveries.map(\.match.rules) == [["big"], ["plain", "big"]])
  }

  @Test func theSameRoundIsNoRepeat() {
    #expect(route(trigger(), after: [precedent(round: round.id)]).repeats == [])
  }

  @Test func entriesOfOneFeedMayShareALink() {
    #expect(route(trigger(), after: [precedent(id: "a:2", feed: "blog")]).repeats == [])
  }

  @Test func aMatchForNoOutputIsStillRecorded() {
    #expect(route(trigger(to: [])).match?.rules == ["r"])
  }

  @Test func aRepeatForNoOutputIsNotRecordedTwice() {
    #expect(route(trigger(to: []), after: [precedent()]).match == nil)
  }
}
