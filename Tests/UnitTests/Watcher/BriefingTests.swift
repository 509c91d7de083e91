import App
import Delivery
import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing
import Text

/// The simulated clock starts on a Monday at 12:00.
struct BriefingTests {
  private func briefing(_ more: String = "", at times: String = "'12:30'") -> String {
    "[[briefing]]\nname = 'Noon'\nat = \(times)\n\(more)\n"
  }

  @EventLoop
  private func post(_ scores: Int..., in rig: Rig) {
    // Too old to be heading for more points, so that the scores decide.
    let time = rig.unixTime - 20 * 3_600
    for score in scores {
      rig.internet.post(Item(score, "Story \(score)", score: score, time: time), to: ["top"])
    }
  }

  @EventLoop
  private func editions(_ rig: Rig, at output: String = "desktop") -> [[String]] {
    rig.output(output).deliveries.compactMap {
      guard case .digest(let stories, "Noon") = $0.message.content else { return nil }
      return stories.map(\.story.headline)
    }
  }

  @Test func itHasTheBestOfTheBaselineAtItsTime() async throws {
    try await simulate { rig in
      post(10, 30, 20, in: rig)
      try await rig.start(onlyTop + briefing("limit = 2"))
      await rig.run(for: .hours(2))
      #expect(editions(rig) == [["Story 30", "Story 20"]] && rig.desktop.sizes == [2])
      #expect(rig.desktop.deliveries.last?.time == SimulatedClock.start + .minutes(30))
    }
  }

  @Test func oneThatIsWrittenAboveAnotherDoesNotTakeItsPlace() async throws {
    try await simulate { rig in
      post(10, 20, in: rig)
      let first = briefing("when = 'score=10'")
      try await rig.start(onlyTop + first)
      try rig.store.setPause(.until(rig.clock.now + .hours(3)))
      await rig.run(for: .hours(1))
      try await rig.reload(onlyTop + briefing("when = 'score=20'", at: "'14:00'") + first)
      await rig.run(for: .hours(3))
      #expect(editions(rig) == [["Story 10"], ["Story 20"]])
    }
  }

  @Test func noFeedOrSiteFillsItWhileOthersHaveStories() async throws {
    try await simulate { rig in
      for id in 1...20 {
        rig.internet.post(
          Item(id, "Big \(id)", url: "https://site\(min(id, 10)).example/\(id)", score: 500 + id * 50),
          to: ["top"])
      }
      rig.publish("wire", every: .hours(1))
      try await rig.start(onlyTop + briefing() + webFeeds("wire"))
      await rig.run(for: .hours(1))
      let expected = [20, 19, 18, 9, 8, 7].map { "Big \($0)" } + (1...3).map { "wire \($0)" }
      #expect(editions(rig).first?.filter(expected.contains).count == 9)
    }
  }

  @Test(arguments: [("", ["Rust"]), ("when = 'zig'", ["Zig"])])
  func ofAFeedSetToMatchesItTakesOnlyWhatMatches(query: String, expected: [String]) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(
        ["Rust", "Zig", "Go"].map { RSSFeed.Entry($0, time: rig.unixTime - 60) })
      try await rig.start("keywords = 'rust'\n" + noLists + briefing(query) + blog + "notify = 'matches'")
      await rig.run(for: .hours(1))
      #expect(editions(rig) == [expected])
    }
  }

  @Test func itGoesByTheScoresOfThatMoment() async throws {
    try await simulate { rig in
      post(10, 20, in: rig)
      try await rig.start(onlyTop + briefing("when = 'score>=100'"))
      rig.internet.post(Item(10, "Riser", score: 500), to: ["top"])
      await rig.run(for: .hours(1))
      #expect(editions(rig) == [["Riser"]])
    }
  }

  @Test func aStoryThatHasLeftKeepsItsLastScoreForOneBriefing() async throws {
    try await simulate { rig in
      post(10, 80, 90, in: rig)
      try await rig.start(onlyTop + briefing("limit = 1"))
      rig.internet.update { $0.lists["top"] = [10] }
      await rig.run(for: .days(2))
      #expect(editions(rig) == [["Story 90"], ["Story 10"]])
    }
  }

  @Test func eachOutputGetsOnlyWhatItHasNotHad() async throws {
    try await simulate { rig in
      try await rig.start(onlyTop + phone + briefing() + rule("20", "to = 'phone'"))
      post(10, 20, in: rig)
      await rig.run(for: .hours(1))
      #expect(editions(rig) == [["Story 20", "Story 10"]] && editions(rig, at: "phone") == [["Story 10"]])
    }
  }

  @Test func withNoToOfItsOwnItKeepsToEachFeeds() async throws {
    try await simulate { rig in
      post(10, in: rig)
      try await rig.start(onlyTop + "[feeds.top]\nto = 'desktop'\n" + phone + briefing())
      await rig.run(for: .hours(1))
      #expect(editions(rig) == [["Story 10"]] && editions(rig, at: "phone") == [])
    }
  }

  @Test func mutesApplyAndAnEmptyOneIsSkipped() async throws {
    try await simulate { rig in
      post(10, in: rig)
      try await rig.start("mute = 'story'\n" + onlyTop + briefing())
      await rig.run(for: .hours(1))
      #expect(rig.desktop.sizes == [])
    }
  }

  @Test func eachSourceHasItsShareAndTheBestComeFirst() async throws {
    try await simulate { rig in
      post(10, 20, 30, in: rig)
      rig.internet["/blog"] = RSSFeed.reply(
        [2, 1, 3].map { RSSFeed.Entry("Post \($0)", time: rig.unixTime - 100 + $0) })
      try await rig.start(onlyTop + blog + briefing("limit = 4"))
      await rig.run(for: .hours(1))
      #expect(editions(rig) == [["Story 30", "Story 20", "Post 3", "Post 2"]])
    }
  }

  @Test func ofABlogsBaselineOnlyTheLastTwoDaysAreNews() async throws {
    try await simulate { rig in
      let ages = [("Fresh", 1), ("Stale", 3), ("Future", -30)]
      rig.internet["/blog"] = RSSFeed.reply(
        ages.map { RSSFeed.Entry($0, time: rig.unixTime - $1 * 86_400) } + [RSSFeed.Entry("Undated")])
      try await rig.start(noLists + blog + briefing("limit = 1"))
      await rig.run(for: .days(3))
      #expect(editions(rig) == [["Fresh"]])
    }
  }

  @Test func itTakesNothingThatThePollRuledOut() async throws {
    try await simulate { rig in
      let known = RSSFeed.Entry("Known", guid: "1", time: rig.unixTime - 3 * 86_400)
      let archive = (4...9).map { RSSFeed.Entry("Post \($0)", time: rig.unixTime - $0 * 86_400) }
      rig.internet["/blog"] = RSSFeed.reply([known])
      try await rig.start(noLists + blog + briefing())
      await rig.serveBlog(RSSFeed.reply([known, RSSFeed.Entry("Known", guid: "2")] + archive))
      await rig.run(for: .days(2))
      #expect(rig.desktop.titles == [])
    }
  }

  @Test func twoOfOneNameAreEachTheirOwn() async throws {
    try await simulate { rig in
      post(10, 20, in: rig)
      rig.desktop.desktopHold = .locked
      try await rig.start(onlyTop + briefing("when = '10'") + briefing("when = '20'", at: "'13:00'"))
      await rig.run(for: .hours(2))
      rig.desktop.desktopHold = nil
      await rig.run(for: .minutes(2))
      #expect(editions(rig) == [["Story 10"], ["Story 20"]])
    }
  }

  @Test func whatALaterEditionLeavesOutHasItsReason() async throws {
    try await simulate { rig in
      post(10, 20, in: rig)
      rig.desktop.desktopHold = .locked
      try await rig.start(onlyTop + briefing("limit = 2"))
      await rig.run(for: .hours(2))
      post(30, in: rig)
      await rig.run(for: .days(1))
      let states = try rig.store.history.map { "\($0.entry.story.headline) \($0.outputs["desktop"] ?? "")" }
      #expect(states.sorted() == ["Story 10 replaced", "Story 20 waiting", "Story 30 waiting"])
    }
  }

  @Test func aRuleOfItsNameIsNotCreditedWithItsStories() async throws {
    try await simulate { rig in
      post(10, in: rig)
      try await rig.start(onlyTop + briefing() + rule("nothing", "name = 'Noon'"))
      await rig.run(for: .hours(1))
      let stats = try Stats(#require(rig.watcher?.configuration), store: rig.store, now: rig.clock.now)
      #expect([Cause.Kind.rule, .briefing].map { stats.row(for: Cause($0, "Noon"))?.stories } == [0, 1])
    }
  }

  @Test func oneThatIsDueWhileTheStateCannotBeReadIsStillOwed() async throws {
    let folder = try ScratchFolder()
    try await onLoop {
      let rig = try Rig(store: Store(path: folder.state.path))
      post(10, in: rig)
      try await rig.start(onlyTop + briefing())
      try folder.state.query("ALTER TABLE briefings RENAME COLUMN since TO hidden")
      await rig.run(for: .hours(1))
      try folder.state.query("ALTER TABLE briefings RENAME COLUMN hidden TO since")
      await rig.run(for: .minutes(1))
      #expect(editions(rig) == [["Story 10"]])
    }
  }

  @Test func thoseMissedAsleepGoAsOne() async throws {
    try await simulate { rig in
      post(10, 20, in: rig)
      try await rig.start(onlyTop + briefing("limit = 1"))
      rig.clock.suspend(for: .days(3) + .hours(2))
      await rig.run(for: .hours(1))
      #expect(editions(rig) == [["Story 20"]])
    }
  }

  @Test(arguments: ["'11:00'", "'sun 12:30'"])
  func timesBeforeItWasConfiguredAreNotMissed(times: String) async throws {
    try await simulate { rig in
      post(10, in: rig)
      try await rig.start(onlyTop + briefing(at: times))
      await rig.run(for: .hours(2))
      #expect(editions(rig) == [])
    }
  }

  @Test func aRestartRepeatsNone() async throws {
    try await simulate { rig in
      post(10, 20, in: rig)
      try await rig.start(onlyTop + briefing("limit = 1"))
      await rig.run(for: .hours(1))
      try await rig.start()
      await rig.run(for: .hours(1))
      #expect(editions(rig).count == 1)
    }
  }

  @Test func thoseThatWaitedForAHoldGoAsOneWithTheBestOfAll() async throws {
    try await simulate { rig in
      post(10, 20, in: rig)
      rig.desktop.desktopHold = .locked
      try await rig.start(onlyTop + briefing("limit = 2"))
      await rig.run(for: .hours(2))
      rig.internet.update { $0.lists["top"] = [] }
      post(30, in: rig)
      await rig.run(for: .days(2))
      rig.desktop.desktopHold = nil
      await rig.run(for: .minutes(2))
      #expect(editions(rig) == [["Story 30", "Story 20"]])
    }
  }

  @Test func itIsOutsideTheDailyBudget() async throws {
    try await simulate { rig in
      try await rig.start(
        "keywords = '20'\n" + onlyTop + "[desktop]\nper_day = 1\n" + briefing(at: "'14:00'"))
      post(10, 20, in: rig)
      await rig.run(for: .hours(3))
      #expect(rig.desktop.titles == ["Story 20", "Story 10"])
    }
  }

  @Test func itsJSONHasItsName() {
    #expect(
      JSON.encode(Message.Content.digest([], name: "Noon"))
        == #"{"name":"Noon","stories":[],"type":"digest"}"#)
  }
}
