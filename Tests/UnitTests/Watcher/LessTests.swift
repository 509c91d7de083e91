import Foundation
import Judging
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing

/// `action = "less"`.
struct LessTests {
  private let less = rule("senate", "action = 'less'")

  @EventLoop
  private func announce(_ titles: String..., score: Int = 1, under config: String, in rig: Rig) async throws {
    try await rig.start(config)
    for (index, title) in titles.enumerated() {
      rig.internet.post(Item(index + 1, title, score: score, time: rig.unixTime))
    }
    await rig.run(for: .hours(1))
  }

  @EventLoop
  private func priority(of id: Int, in rig: Rig) throws -> Int? {
    try rig.store.inboxEntry(.hackerNews(id))?.announcement.priority
  }

  @Test func itBeatsAKeywordAndKeepsTheStoryInTheInbox() async throws {
    try await simulate { rig in
      try await announce(
        "Rust in the Senate", "Rust 2", under: "keywords = 'rust'\n" + onlyNew + less, in: rig)
      #expect(rig.desktop.titles == ["Rust 2"])
      #expect(try rig.store.count(.unread) == 2)
    }
  }

  @Test func evenTheBiggestStorySinksBelowAnOrdinaryOne() async throws {
    try await simulate { rig in
      try await announce("Senate", score: 2_000, under: "keywords = 'senate'\n" + onlyNew + less, in: rig)
      #expect(try #require(try priority(of: 1, in: rig)) <= 25)
    }
  }

  @Test(arguments: ["high", "critical"])
  func anUrgentRuleBeatsIt(urgency: String) async throws {
    try await simulate { rig in
      try await announce("Senate", under: onlyNew + less + rule("senate", "urgency = '\(urgency)'"), in: rig)
      #expect(rig.desktop.titles == ["Senate"])
      #expect(try #require(try priority(of: 1, in: rig)) > Announcement.ordinaryPriority)
    }
  }

  @Test func itAnnouncesNothingByItself() async throws {
    try await simulate { rig in
      try await announce("Senate", under: "keywords = 'rust'\n" + onlyNew + less + phone, in: rig)
      #expect(try rig.store.count(.all) == 0)
    }
  }

  @Test func itDoesNotTurnTheListsToMatchesOnly() async throws {
    try await simulate { rig in
      try await announce("Senate", "Gardens", under: onlyNew + less, in: rig)
      #expect(rig.desktop.titles == ["Gardens"])
    }
  }

  @Test(arguments: [("", ["Senate"]), ("per_day = 5\n", [])])
  func aWebhookGetsTheStoryUnlessItHasLimits(limits: String, expected: [String]) async throws {
    try await simulate { rig in
      try await announce("Senate", under: onlyNew + less + phone + limits, in: rig)
      #expect(rig.output("phone").titles == expected)
    }
  }

  @Test func itSparesRepliesToYou() async throws {
    try await simulate { rig in
      var mine = Item(1, "Mine", time: rig.unixTime)
      mine.by = "me"
      rig.internet.post(mine)
      try await rig.start(noLists + less + "[feeds.replies]\nsource = 'hn-replies'\nuser = 'me'")
      rig.internet.post(Item(comment: 2, "The senate disagrees", under: 1, time: rig.unixTime + 60))
      await rig.run(for: .hours(1))
      #expect(rig.desktop.announcements.map(\.story.id) == [.hackerNews(2)])
    }
  }

  @Test func aBriefingLeavesTheStoryOut() async throws {
    try await simulate { rig in
      try await announce("Senate", "Gardens", under: onlyNew + less + "[[briefing]]\nat = '08:00'\n", in: rig)
      await rig.run(for: .days(1))
      #expect(rig.desktop.titles == ["Gardens"])
    }
  }

  @Test func aNewRuleSinksWhatIsInTheInboxAndItsRemovalLiftsIt() async throws {
    try await simulate { rig in
      try await announce("Senate", under: onlyNew, in: rig)
      let before = try #require(try priority(of: 1, in: rig))
      try await rig.reload(onlyNew + less)
      #expect(try #require(try priority(of: 1, in: rig)) < before / 2)
      try await rig.reload(onlyNew)
      #expect(try priority(of: 1, in: rig) == before)
    }
  }

  @Test func aNewRuleKeepsAWaitingStoryFromInterrupting() async throws {
    try await simulate { rig in
      try rig.store.setPause(.untilResumed)
      try await announce("Senate", under: onlyNew, in: rig)
      try await rig.reload(onlyNew + less)
      try rig.store.setPause(nil)
      await rig.poll()
      #expect(try rig.store.history.map(\.outputs) == [["desktop": "less"]])
    }
  }

  @Test func aStoryInterruptsOnceItOutgrowsTheRule() async throws {
    try await simulate { rig in
      try await rig.start(
        "keywords = 'senate'\n" + onlyTop + phone + rule("senate score<500", "action = 'less'"))
      for (score, expected) in [(60, []), (70, []), (600, ["Senate"]), (700, ["Senate"])] {
        rig.internet.post(Item(1, "Senate", score: score, time: rig.unixTime), to: ["top"])
        await rig.poll()
        #expect(rig.desktop.titles == expected)
        #expect(rig.output("phone").titles == ["Senate"])
      }
    }
  }
}
