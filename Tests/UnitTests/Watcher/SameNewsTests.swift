import Delivery
import Foundation
import Model
import Rules
import Runtime
import Simulation
import StandIn
import Store
import Testing
import Text

struct SameNewsTests {
  private let first = "Acme buys Widgetco for $4B"
  private let second = "Acme to buy Widgetco"
  private let watching = "keywords = 'acme'\n" + onlyNew

  @EventLoop
  private func post(_ titles: String..., in rig: Rig) async {
    for title in titles {
      rig.internet.post(Item(rig.internet.update { $0.items.count } + 1, title))
      await rig.run(for: .minutes(1))
    }
  }

  @Test func theSameNewsDoesNotInterruptAgainAndSaysWhy() async throws {
    try await simulate { rig in
      try await rig.start(watching)
      await post(first, second, in: rig)
      #expect(try rig.desktop.titles == [first] && rig.account(of: 2).contains("the same news as hn:1"))
    }
  }

  @Test func itStandsUnderTheFirstAndMakesThatUnreadAgain() async throws {
    try await simulate { rig in
      try await rig.start(watching)
      await post(first, "Acme opens an office", in: rig)
      try rig.store.readAll()
      await post(second, in: rig)
      var top: InboxEntry?
      try rig.store.scanInbox(.all) { entry in
        top = entry
        return false
      }
      #expect(top?.story.title == first && top?.announcement.also.map(\.story.title) == [second])
      #expect(try rig.store.count(.unread) == 1 && rig.store.count(.all) == 2)
    }
  }

  @Test func itRidesInTheNextDigest() async throws {
    try await simulate { rig in
      try await rig.start(watching)
      await post(first, second, in: rig)
      for id in 11...14 { rig.internet.post(Item(id, "Acme \(id)")) }
      await rig.run(for: .minutes(1))
      #expect(rig.desktop.sizes == [1, 5] && rig.desktop.titles.last == second)
    }
  }

  @Test func itRidesInTheNextBriefing() async throws {
    try await simulate { rig in
      try await rig.start(watching + "[[briefing]]\nat = '13:00'")
      await post(first, second, "Other matters", in: rig)
      await rig.run(for: .hours(1))
      #expect(rig.desktop.titles == [first, "Other matters", second])
    }
  }

  @Test(arguments: [("", 2), ("group = true", 1)])
  func aWebhookGroupsOnlyIfAsked(setting: String, count: Int) async throws {
    try await simulate { rig in
      try await rig.start(watching + phone + setting)
      await post(first, second, in: rig)
      #expect(rig.output("phone").titles.count == count)
    }
  }

  @Test func aProgramThatGroupsGetsBothOfOneRoundAsOne() async throws {
    try await simulate { rig in
      try await rig.start(watching + phone + "group = true")
      rig.internet.post(Item(1, first), Item(2, second))
      await rig.poll()
      #expect(rig.output("phone").announcements.map { $0.also.map(\.story.title) } == [[second]])
    }
  }

  @Test func afterThreeDaysItIsNewsAgain() async throws {
    try await simulate { rig in
      try await rig.start(watching)
      await post(first, in: rig)
      rig.clock.suspend(for: .hours(73))
      await post(second, in: rig)
      #expect(rig.desktop.titles == [first, second])
    }
  }

  @Test(arguments: ["urgency = 'critical'", "again = true"])
  func aCriticalStoryOrAnotherRulesMilestoneIsNotGrouped(setting: String) async throws {
    try await simulate { rig in
      try await rig.start(watching + rule("=buy", setting))
      await post(first, second, in: rig)
      #expect(rig.desktop.titles == [first, second])
    }
  }

  @Test func aMilestoneIsGroupedWithOneOfTheSameRule() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + rule("acme", "again = true"))
      await post(first, second, in: rig)
      #expect(rig.desktop.titles == [first])
    }
  }

  @Test(arguments: [("https://blog.example/2", 2), ("https://other.example/2", 1)])
  func twoEntriesOfOneFeedAreGroupedOnlyIfTheirPublishersDiffer(link: String, count: Int) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(noLists + blog + unpaced)
      await rig.serveBlog(RSSFeed.reply([RSSFeed.Entry(first), RSSFeed.Entry(second, link: link)]))
      #expect(rig.desktop.titles.count == count)
    }
  }

  @Test func aChainDoesNotJoinTwoVersions() async throws {
    try await simulate { rig in
      try await rig.start(watching)
      await post("Acme Frobnix 1 released", "Acme Frobnix released", "Acme Frobnix 2 released", in: rig)
      #expect(rig.desktop.titles == ["Acme Frobnix 1 released", "Acme Frobnix 2 released"])
    }
  }

  @Test func aStoryGoesByItselfIfTheFirstWasMutedWhileItWaited() async throws {
    try await simulate { rig in
      try await rig.start(watching)
      rig.desktop.desktopHold = .locked
      rig.internet.post(Item(1, first, url: "https://a.example/"), Item(2, second))
      await rig.poll()
      try rig.store.setMuted(true, site: "a.example")
      rig.desktop.desktopHold = nil
      await rig.run(for: .minutes(2))
      #expect(rig.desktop.titles == [second])
    }
  }

  @Test func withNoDigestItComesQuietlyAfterTwelveHours() async throws {
    try await simulate { rig in
      try await rig.start(watching)
      await post(first, second, in: rig)
      await rig.run(for: .hours(11) + .minutes(55))
      #expect(rig.desktop.titles == [first])
      await rig.run(for: .minutes(6))
      let message = try #require(rig.desktop.deliveries.last?.message)
      #expect(message.announcements.map(\.story.title) == [second])
      #expect(JSON.encode(message).contains(#""quiet":true"#))
      #expect(message.urgency == .low)
    }
  }

  @Test func theQuietDigestWaitsForHolds() async throws {
    try await simulate { rig in
      try await rig.start(watching + "[desktop]\nquiet = '22:00-08:00'")
      await post(first, second, in: rig)
      await rig.run(for: .days(1))
      #expect(rig.desktop.deliveries.last?.time == SimulatedClock.start + .hours(20))
    }
  }

  @Test(arguments: [(1, 24), (12, 12)])
  func theQuietDigestCountsAgainstTheDailyBudget(perDay: Int, hours: Int) async throws {
    try await simulate { rig in
      try await rig.start(watching + "[desktop]\nper_day = \(perDay)")
      await post(first, second, in: rig)
      await rig.run(for: .hours(hours - 4))
      #expect(rig.desktop.titles == [first])
      await rig.run(for: .hours(4))
      #expect(try rig.store.interruptions(of: "desktop").daily.count == 2)
    }
  }

  @Test func openingTheFirstDoesNotSilenceWhatWasGroupedUnderIt() async throws {
    try await simulate { rig in
      try await rig.start(watching)
      await post(first, second, in: rig)
      try rig.store.mark([.hackerNews(1)], as: .open, now: rig.clock.now)
      await rig.run(for: .hours(12))
      #expect(rig.desktop.titles == [first, second])
    }
  }

  @Test(arguments: [0, 1])
  func aStoryGoesByItselfIfTheFirstIsParked(minutesApart: Int) async throws {
    try await simulate { rig in
      try await rig.start(watching)
      rig.desktop.rejection = {
        $0.announcements.first?.story.title == first ? DeliveryError("400", kind: .refused) : nil
      }
      rig.internet.post(Item(1, first))
      await rig.run(for: .minutes(minutesApart))
      await post(second, in: rig)
      #expect(rig.desktop.titles == [second])
    }
  }

  @Test(arguments: [("releases.atom", "", 2), ("feed", "updates = true", 2), ("feed", "", 1)])
  func entriesOfTwoFeedsOfReleasesOrIncidentsAreNeverGrouped(name: String, setting: String, count: Int)
    async throws
  {
    try await simulate { rig in
      let paths = ["/a/" + name, "/b/" + name]
      for path in paths { rig.internet[path] = RSSFeed.reply(titles: ["Old"]) }
      try await rig.start(
        noLists + unpaced
          + paths.enumerated().map { "[feeds.f\($0)]\nurl = 'BASE\($1)'\n\(setting)\n" }.joined())
      for (index, path) in paths.enumerated() {
        rig.internet[path] = RSSFeed.reply([
          RSSFeed.Entry("Kubernetes Frobnix support", link: "https://s\(index).example/")
        ])
      }
      await rig.poll()
      #expect(rig.desktop.titles.count == count)
    }
  }

  @Test func aCrowdedIndexOffersOnlyAFewToCompare() throws {
    let (store, key, now) = (try Store.inMemory(), Fingerprint("word"), SimulatedClock.start)
    for id in 1...5_000 {
      try store.index(
        .hackerNews(id), by: [key], sketch: HeadlineSketch(high: 0, low: 0), at: now - .seconds(id))
    }
    #expect(try store.headlines(with: key, at: now, where: { _ in true }) == (1...24).map(StoryID.hackerNews))
  }
}
