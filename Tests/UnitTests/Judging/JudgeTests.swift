import Config
import Feeds
import Foundation
import Model
import Simulation
import Testing

@testable import Judging

struct JudgeTests {
  private let fifty = Fingerprint("rule", "score>=50")
  private let fewComments = rule("comments<5", "action = 'mute'")

  private func judge(_ config: String, feed: String = "top", mutedSites: Set<String> = []) throws -> Judge {
    let configuration = try Configuration(parsing: config)
    return Judge(
      rules: configuration.rules, feed: configuration.feed(onceNamed: feed), mutedSites: mutedSites)
  }

  private func story(_ title: String = "Rust", score: Int = 1, comments: Int = 0) -> Story {
    Story(
      id: .hackerNews(1), kind: .story, title: title, url: "https://a.example/", score: score,
      comments: comments)
  }

  private func verdict(
    _ judge: Judge, _ story: Story, _ occasion: Occasion = .arrival, spent: Set<Fingerprint> = [],
    growth: Int? = nil
  ) -> Verdict {
    judge.verdict(
      on: judge.examine(story, rank: nil, now: SimulatedClock.start), occasion: occasion, spent: spent,
      growth: growth)
  }

  @Test func aKeywordFiresAtArrival() throws {
    #expect(try verdict(judge("keywords = 'rust'"), story()).triggers.map(\.match.rules) == [["keywords"]])
  }

  @Test func aKeywordDoesNotFireAtALaterLook() throws {
    #expect(try verdict(judge("keywords = 'rust'"), story(), .review(armed: [])).triggers == [])
  }

  @Test func aFeedThatAnnouncesAllFiresWithNoRule() throws {
    #expect(
      try verdict(judge(""), story()).triggers == [Trigger(match: MatchInfo(), again: true, outputs: nil)])
  }

  @Test func aStoryShortOfAThresholdIsArmedForIt() throws {
    #expect(try verdict(judge(rule("score>=50")), story()).armed == [fifty])
  }

  @Test func aHopelessStoryIsNotArmed() throws {
    #expect(try verdict(judge(rule("score>=50")), story(score: 4), growth: 10).armed == [])
  }

  @Test func anArmedThresholdFiresAndIsSpent() throws {
    let verdict = try verdict(judge(rule("score>=50")), story(score: 50), .review(armed: [fifty]))
    #expect(verdict.triggers.count == 1 && verdict.spent == [fifty])
  }

  @Test func aSpentThresholdNeverFiresAgain() throws {
    #expect(try verdict(judge(rule("score>=50")), story(score: 50), spent: [fifty]).triggers == [])
  }

  @Test(arguments: [Occasion.baseline, .review(armed: [])])
  func whatIsOverTheLineFromTheStartIsSpentInSilence(occasion: Occasion) throws {
    let verdict = try verdict(judge(rule("score>=50")), story(score: 50), occasion)
    #expect(verdict.triggers == [] && verdict.spent == [fifty])
  }

  @Test(arguments: [rule("score>=50"), "keywords = 'rust'\n", ""])
  func aMatchThatANumberMutesFiresWhenThatLifts(config: String) throws {
    let judge = try judge(config + fewComments)
    let muted = verdict(judge, story(score: 60, comments: 4))
    #expect(muted.triggers == [] && muted.spent == [])
    #expect(verdict(judge, story(score: 60, comments: 5), .review(armed: muted.armed)).triggers.count == 1)
  }

  @Test(arguments: ["rust", "score>10", "rust OR comments<5"])
  func aMatchThatIsMutedForGoodIsNotWatched(mute: String) throws {
    let verdict = try verdict(judge(rule("score>=50") + rule(mute, "action = 'mute'")), story(score: 60))
    #expect(verdict.triggers == [] && verdict.armed == [])
  }

  @Test(arguments: [("comments<5", true), ("age<1h", false)])
  func aMutedMatchIsFetchedOnlyIfItsNumbersCouldLiftTheMute(mute: String, isFetched: Bool) throws {
    let judge = try judge("keywords = 'rust'\n" + rule(mute, "action = 'mute'"))
    let fresh = Story(
      id: .hackerNews(1), kind: .story, title: "Rust", time: SimulatedClock.start, comments: 0)
    let occasion = Occasion.review(armed: verdict(judge, fresh).armed)
    let matcher = judge.examine(fresh, rank: nil, now: SimulatedClock.start)
    #expect(judge.isWorthFetching(matcher, occasion: occasion, spent: [], growth: nil) == isFetched)
  }

  @Test(arguments: [("new", 0), ("replies", 2)])
  func onlyRepliesPassTheMuteListAndMutedSites(feed: String, triggers: Int) throws {
    let config = "keywords = 'rust'\nmute = 'rust'\n[feeds.replies]\nsource = 'hn-replies'\nuser = 'me'"
    #expect(
      try verdict(judge(config, feed: feed, mutedSites: ["a.example"]), story()).triggers.count == triggers)
  }

  @Test(arguments: ["Rust", "Rust for crypto", "Zig", "Gardening"], [0, 60])
  func aPreviewAgreesWithTheVerdict(title: String, score: Int) throws {
    let judge = try judge(
      "keywords = 'rust'\nmute = 'crypto'\n" + rule("score>=50") + rule("zig score<99", "action = 'mute'"))
    let story = story(title, score: score)
    let firing = judge.firing(judge.examine(story, rank: nil, now: SimulatedClock.start))
    #expect(firing.map(\.rule.name) == verdict(judge, story).triggers.flatMap(\.match.rules))
  }
}
