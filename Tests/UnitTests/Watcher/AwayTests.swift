import Config
import Delivery
import Foundation
import Model
import Runtime
import Settings
import Simulation
import StandIn
import Store
import Testing

/// An output with `away = true`.
struct AwayTests {
  private let away = "[outputs.push]\ntype = 'ntfy'\nurl = 'BASE/topic'\naway = true\n"

  @EventLoop
  private func start(
    _ rules: String = "keywords = 'news'\n", more: String = "", hold: Hold? = .locked, in rig: Rig
  ) async throws {
    try await rig.start(rules + onlyNew + more + away)
    rig.desktop.desktopHold = hold
  }

  @EventLoop
  private func post(_ number: Int = 1, thenWait span: Duration, in rig: Rig) async {
    rig.internet.post(Item(number, "News \(number)", time: rig.unixTime))
    await rig.poll()
    await rig.run(for: span)
  }

  /// What the desktop and the phone have had, once the user has been back for a while.
  @EventLoop
  private func shares(in rig: Rig) async -> [[String]] {
    (rig.desktop.desktopHold, rig.desktop.failure) = (nil, nil)
    await rig.run(for: .hours(6))
    return [rig.desktop.titles, rig.output("push").titles]
  }

  @Test func aBriefingForTheDesktopLeavesOutWhatThePhoneTookInItsPlace() async throws {
    try await simulate { rig in
      try await start(more: "[[briefing]]\nat = '06:00'\nto = 'desktop'\n", in: rig)
      await post(thenWait: .minutes(10), in: rig)
      rig.desktop.desktopHold = nil
      await rig.run(for: .days(1))
      #expect(await shares(in: rig) == [[], ["News 1"]])
    }
  }

  @Test func aDesktopThatIsThereKeepsItsStories() async throws {
    try await simulate { rig in
      try await start(hold: nil, in: rig)
      await post(thenWait: .hours(1), in: rig)
      #expect(await shares(in: rig) == [["News 1"], []])
    }
  }

  @Test(arguments: [(290, [["News 1"], []]), (305, [[], ["News 1"]])], [false, true])
  func thePhoneTakesAStoryAfterFiveMinutes(case: (seconds: Int, shares: [[String]]), isAbsent: Bool)
    async throws
  {
    try await simulate { rig in
      try await start(hold: isAbsent ? nil : .locked, in: rig)
      if isAbsent { rig.desktop.failure = DeliveryError("none", kind: .absent) }
      await post(thenWait: .seconds(`case`.seconds), in: rig)
      (rig.desktop.desktopHold, rig.desktop.failure) = (nil, nil)
      await rig.poll()
      #expect(await shares(in: rig) == `case`.shares)
    }
  }

  @Test func theFiveMinutesOutlastARestart() async throws {
    try await simulate { rig in
      try await start(in: rig)
      await post(thenWait: .minutes(4), in: rig)
      try await rig.start()
      await rig.run(for: .seconds(70))
      #expect(rig.output("push").titles == ["News 1"])
    }
  }

  @Test func aHighStoryDoesNotWait() async throws {
    try await simulate { rig in
      try await start(rule("news", "urgency = 'high'"), in: rig)
      await post(thenWait: .seconds(1), in: rig)
      #expect(await shares(in: rig) == [[], ["News 1"]])
    }
  }

  @Test(arguments: [nil, Hold.locked])
  func aCriticalStoryGoesToBoth(hold: Hold?) async throws {
    try await simulate { rig in
      try await start(rule("news", "urgency = 'critical'"), hold: hold, in: rig)
      await post(thenWait: .minutes(10), in: rig)
      #expect(await shares(in: rig) == [["News 1"], ["News 1"]])
    }
  }

  @Test(arguments: [
    ("'desktop'", [["News 1"], []]), ("'push'", [[], ["News 1"]]),
    ("['desktop', 'push']", [["News 1"], ["News 1"]]),
  ])
  func aRulesListOfOutputsIsObeyed(to: String, expected: [[String]]) async throws {
    try await simulate { rig in
      try await start(rule("news", "to = \(to)"), in: rig)
      await post(thenWait: .hours(1), in: rig)
      #expect(await shares(in: rig) == expected)
    }
  }

  @Test func theDesktopDoesNotGetWhatARuleSendsToThePhone() async throws {
    try await simulate { rig in
      try await start("keywords = 'news'\n" + rule("news", "to = 'push'"), hold: nil, in: rig)
      await post(thenWait: .hours(1), in: rig)
      #expect(await shares(in: rig) == [[], ["News 1"]])
    }
  }

  @Test func aStoryThatThePhoneHadDoesNotComeFromAnotherFeed() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await start(more: blog, in: rig)
      await post(thenWait: .minutes(10), in: rig)
      rig.desktop.desktopHold = nil
      await rig.serveBlog(RSSFeed.reply([RSSFeed.Entry("Again", link: "https://example.org/1")]))
      #expect(await shares(in: rig) == [[], ["News 1"]])
    }
  }

  @Test(arguments: ["keywords = 'news'\n", rule("news", "to = 'push'")], ["dnd", "quiet", "pause"])
  func whatHoldsTheDesktopHoldsBoth(rules: String, hold: String) async throws {
    try await simulate { rig in
      let quiet = hold == "quiet" ? "[desktop]\nquiet = '00:00-24:00'\n" : ""
      try await start(rules, more: quiet, hold: hold == "dnd" ? .doNotDisturb : .locked, in: rig)
      if hold == "pause" { try rig.store.setPause(.untilResumed) }
      await post(thenWait: .hours(1), in: rig)
      #expect(rig.output("push").titles == [])
    }
  }

  @Test func theTwoShareOneBudget() async throws {
    try await simulate { rig in
      try await start(more: "[attention]\nper_day = 6\n", in: rig)
      for number in 1...46 {
        rig.desktop.desktopHold = number / 6 % 2 == 0 ? .locked : nil
        await post(number, thenWait: .minutes(30), in: rig)
      }
      let counts = [rig.desktop, rig.output("push")].map(\.sizes.count)
      #expect(counts.allSatisfy { $0 > 0 })
      #expect(counts.reduce(0, +) <= 6)
    }
  }

  @Test(arguments: [DeliveryError.Kind.refused, .unreachable])
  func whatThePhoneCannotTakeWaitsForTheDesktop(kind: DeliveryError.Kind) async throws {
    try await simulate { rig in
      try await start(in: rig)
      rig.output("push").failure = DeliveryError("no", kind: kind)
      await post(thenWait: .hours(1), in: rig)
      #expect(await shares(in: rig) == [["News 1"], []])
    }
  }

  @Test func aBriefingGoesToThePhoneToo() async throws {
    try await simulate { rig in
      try await start("[[briefing]]\nat = '08:00'\n", in: rig)
      await post(thenWait: .days(1), in: rig)
      #expect(await shares(in: rig) == [[], ["News 1"]])
    }
  }

  @Test func theHistoryNamesTheOutputThatHadIt() async throws {
    try await simulate { rig in
      try await start(in: rig)
      await post(thenWait: .minutes(10), in: rig)
      #expect(try rig.store.history.map(\.outputs) == [["push": "delivered"]])
    }
  }

  @Test func withTheDesktopOffItIsAnOrdinaryOutput() async throws {
    try await simulate { rig in
      try await start(more: noDesktop, in: rig)
      await post(thenWait: .zero, in: rig)
      #expect(rig.output("push").titles == ["News 1"])
    }
  }

  @Test func onlyOneOutputCanStandIn() {
    let config = (away + away.replacing("push", with: "other")).replacing("BASE", with: "https://a.example")
    #expect(
      #expect(throws: ConfigError.self) { try Configuration(parsing: config) }?.description.contains(
        "only one") == true)
  }
}
