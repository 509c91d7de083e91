import App
import Config
import Delivery
import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing

extension Rig {
  /// The inbox's titles, best first.
  var best: [String] {
    get throws {
      var titles: [String] = []
      try store.scanInbox(.all, in: .best(at: clock.now)) {
        titles.append($0.story.headline)
        return true
      }
      return titles
    }
  }

  /// Puts a story that is an hour old at the head of `top`.
  func front(_ id: Int, _ title: String, score: Int) {
    internet.post(Item(id, title, score: score, time: unixTime - 3_600), to: ["top"])
  }

  /// Serves a feed whose entries are the fresh titles, and then ten old ones so far apart.
  func publish(_ feed: String, every gap: Duration, fresh: [String] = []) {
    let old = (1...10).map { number in
      RSSFeed.Entry(
        "\(feed) \(number)", guid: "\(number)", time: (SimulatedClock.start - gap * number).unixTime)
    }
    internet["/\(feed)"] = RSSFeed.reply(
      fresh.map { RSSFeed.Entry($0, guid: $0, link: "https://\(feed).example/\($0.count)\($0.suffix(2))") }
        + old)
  }
}

func webFeeds(_ names: String...) -> String {
  names.map { "[feeds.\($0)]\nurl = 'http://\($0).test/\($0)'\n" }.joined()
}

struct RankingTests {
  private let top = onlyTop + "[feeds.top]\nevery = '10m'\nnotify = 'matches'\n"
  private let breaking = rule("forecast>=800", "again = false")

  @Test func aBreakingStoryComesLongBeforeItsPoints() async throws {
    try await simulate { rig in
      rig.front(1, "Log4j", score: 30)
      try await rig.start(breaking + top)
      for (id, score) in [(2, 60), (1, 550)] { rig.front(id, "Story \(id)", score: score) }
      await rig.run(for: .hours(1))
      #expect(rig.desktop.titles == ["Story 1"])
    }
  }

  @Test func aForecastIsFalseOffTheFrontPage() async throws {
    try await simulate { rig in
      rig.internet.post(Item(1, "Old"))
      try await rig.start(breaking + onlyNew)
      rig.internet.post(Item(2, "Big", score: 900, time: rig.unixTime))
      await rig.run(for: .hours(1))
      #expect(rig.desktop.titles == [] && rig.fetches(of: 2) == 1)
    }
  }

  @Test func anOldStoryFarDownThePageIsNotFetchedForItsForecast() async throws {
    try await simulate { rig in
      rig.internet.post(Item(99, "Tired", score: 40, time: rig.unixTime - 5 * 3_600), to: ["top"])
      for id in 1...12 { rig.front(id, "Story \(id)", score: 20) }
      try await rig.start(breaking + top)
      await rig.run(for: .minutes(35))
      #expect(rig.fetches(of: 99) == 1 && rig.fetches(of: 1) == 4)
    }
  }

  @Test(arguments: ["top", "new"]) func aWaitingStoryThatTakesOffGoesThen(list: String) async throws {
    try await simulate { rig in
      @EventLoop func post(_ id: Int, score: Int) {
        rig.internet.post(Item(id, "Rust \(id)", score: score, time: rig.unixTime - 600), to: [list])
      }
      post(1, score: 5)
      try await rig.start("keywords = 'rust'\nattention.per_day = 6\n" + (list == "top" ? top : onlyNew))
      for id in 2...9 {
        post(id, score: 5)
        await rig.run(for: .minutes(10))
      }
      #expect(!rig.desktop.titles.contains("Rust 8"))
      post(8, score: 500)
      await rig.run(for: .minutes(31))
      #expect(rig.desktop.deliveries.last?.message.announcements.first?.story.headline == "Rust 8")
    }
  }

  @Test func aStoryThatHasGoneIsFetchedNoMore() async throws {
    try await simulate { rig in
      rig.front(1, "Old", score: 5)
      try await rig.start("keywords = 'rust'\nattention.per_day = 6\n" + top)
      rig.front(2, "Rust", score: 5)
      await rig.run(for: .hours(2))
      #expect(rig.desktop.titles == ["Rust"] && rig.fetches(of: 2) == 1)
    }
  }

  @Test func aStoryThatIsFlaggedInMidRiseLosesItsForecast() async throws {
    try await simulate { rig in
      rig.front(1, "Old", score: 5)
      try await rig.start("keywords = 'rust'\n" + top)
      rig.front(2, "Rust", score: 60)
      await rig.poll()
      rig.internet.update { $0.lists["top"] = [1] }
      await rig.poll()
      #expect(try rig.store.inboxEntry(.hackerNews(2))?.announcement.priority == 50)
    }
  }

  @Test func aDigestIsHeadedByTheFeedThatSeldomPosts() async throws {
    try await simulate { rig in
      rig.publish("wire", every: .hours(1))
      rig.publish("rare", every: .days(8))
      try await rig.start(noLists + webFeeds("wire", "rare"))
      rig.publish("wire", every: .hours(1), fresh: ["a", "b", "c"])
      rig.publish("rare", every: .days(8), fresh: ["Essay"])
      await rig.poll()
      #expect(rig.desktop.deliveries.last?.message.title == "Essay, and 3 more")
    }
  }

  @Test func aBusyFeedCannotPassForARareOneByItsDates() async throws {
    try await simulate { rig in
      rig.publish("liar", every: .days(300))
      try await rig.start(noLists + webFeeds("liar"))
      for count in 1...4 {
        rig.publish("liar", every: .days(300), fresh: (1...count).reversed().map { "Post \($0)" })
        await rig.run(for: .hours(1))
      }
      #expect(try #require(rig.desktop.announcements.last).priority < Announcement.ordinaryPriority)
    }
  }

  @Test(arguments: [("other", 5), ("wire", 0)])
  func onlyAnotherFeedSpreadsTheNews(feed: String, gain: Int) async throws {
    try await simulate { rig in
      let title = "Acme buys Widgetco for Frobnix"
      func entry(_ site: String) -> RSSFeed.Entry {
        RSSFeed.Entry(title, guid: site, link: "https://\(site).example/")
      }
      for name in ["wire", "other"] { rig.internet["/\(name)"] = RSSFeed.reply(titles: ["Old"]) }
      try await rig.start(noLists + webFeeds("wire", "other"))
      rig.internet["/wire"] = RSSFeed.reply([entry("a")])
      await rig.poll()
      let first = try #require(rig.desktop.announcements.first)
      rig.internet["/\(feed)"] = RSSFeed.reply([entry("b")] + (feed == "wire" ? [entry("a")] : []))
      await rig.poll()
      let entry = try #require(try rig.store.inboxEntry(first.story.id))
      #expect(entry.followers.count == 1 && entry.announcement.priority == first.priority + gain)
    }
  }

  @Test func theLastThreeDaysComeBeforeBetterOlderStories() async throws {
    try await simulate { rig in
      rig.front(1, "Old", score: 5)
      try await rig.start("keywords = 'rust'\n" + onlyTop)
      for (id, score, pause) in [(2, 900, 0), (3, 10, 4), (4, 200, 0), (5, 20, 0)] {
        rig.front(id, "Rust \(id)", score: score)
        await rig.poll()
        await rig.run(for: .days(pause))
      }
      #expect(try rig.best == ["Rust 4", "Rust 5", "Rust 2", "Rust 3"])
    }
  }

  @Test(arguments: [true, false]) func aMilestoneSparesWhoeverHasOpenedTheStory(isOpened: Bool) async throws {
    try await simulate { rig in
      rig.front(1, "Old", score: 5)
      try await rig.start("keywords = 'rust'\n" + rule("score>=300") + top + phone)
      rig.front(2, "Rust", score: 5)
      await rig.poll()
      try rig.store.mark([.hackerNews(2)], as: isOpened ? .open : .save, now: rig.clock.now)
      rig.front(2, "Rust", score: 300)
      await rig.poll()
      #expect(rig.desktop.titles.count == (isOpened ? 1 : 2) && rig.output("phone").titles.count == 2)
    }
  }

  @Test(arguments: ["", "notify = 'matches'"]) func aHighFeedIsOutsideTheBudget(mode: String) async throws {
    try await simulate { rig in
      rig.publish("status", every: .days(8))
      try await rig.start(
        "keywords = 'outage'\nattention.per_day = 1\n" + noLists + webFeeds("status") + "urgency = 'high'\n"
          + mode)
      for count in 1...3 {
        rig.publish("status", every: .days(8), fresh: (1...count).reversed().map { "Outage \($0)" })
        await rig.poll()
      }
      #expect(rig.desktop.sizes == [1, 1, 1])
    }
  }

  @Test func aWaitingStoryThatAnUrgentRuleMatchesGoesThen() async throws {
    try await simulate { rig in
      rig.front(1, "Old", score: 5)
      try await rig.start(
        "keywords = 'rust'\nattention.per_day = 1\n" + rule("score>=50", "again = false\nurgency = 'high'")
          + top)
      for (id, score) in [(2, 5), (3, 5), (3, 50)] {
        rig.front(id, "Rust \(id)", score: score)
        await rig.run(for: .minutes(11))
      }
      #expect(rig.desktop.titles == ["Rust 2", "Rust 3"])
    }
  }

  @Test func anUrgentRuleThatHasHadItsSayDoesNotHastenAMilestone() async throws {
    try await simulate { rig in
      rig.front(1, "Old", score: 5)
      let rules = rule("outage", "urgency = 'high'") + rule("score>=50")
      try await rig.start(
        "attention.per_day = 1\n" + rules
          + "[feeds.best]\nevery = '10m'\nnotify = 'matches'\n[feeds.top]\nevery = '10m'\n")
      for (id, title, score) in [(2, "Big", 60), (3, "Outage", 5), (3, "Outage", 60)] {
        rig.front(id, title, score: score)
        await rig.run(for: .minutes(11))
      }
      rig.internet.update { $0.lists["new"] = [3] }
      await rig.run(for: .minutes(11))
      #expect(rig.desktop.titles == ["Big", "Outage"])
    }
  }

  @Test func aHolidayDoesNotMakeARareFeedABusyOne() async throws {
    try await simulate { rig in
      rig.publish("rare", every: .days(3))
      try await rig.start(noLists + webFeeds("rare"))
      rig.publish("rare", every: .days(3), fresh: (1...5).map { "Post \($0)" })
      rig.clock.suspend(for: .days(15))
      await rig.run(for: .minutes(5))
      #expect(rig.desktop.announcements.map(\.priority) == Array(repeating: 61, count: 5))
    }
  }

  @Test(arguments: [(900, 86_400), (900, -1_772_452_800), (90_000, -3_600)])
  func aBadTimeOrScoreMakesNoBreakingStory(score: Int, offset: Int) async throws {
    try await simulate { rig in
      rig.front(1, "Old", score: 5)
      try await rig.start(breaking + top)
      rig.internet.post(Item(2, "Odd", score: score, time: rig.unixTime + offset), to: ["top"])
      await rig.run(for: .hours(1))
      #expect(rig.desktop.titles == [] && rig.fetches(of: 2) > 0)
    }
  }

  @Test func theInboxOfAnEarlierReleaseIsRanked() async throws {
    let folder = try folder(withFixture: "0.2.0")
    try await onLoop {
      let rig = try Rig(store: Store(path: folder.state.path))
      rig.network.isOffline = true
      try await rig.start(onlyTop)
      #expect(try rig.best.first == "Risen" && rig.store.unrankedStories() == [])
    }
  }

  @Test func whyGivesThePartsOfThePriorityThatWasSent() async throws {
    try await simulate { rig in
      rig.publish("rare", every: .days(4))
      try await rig.start(noLists + webFeeds("rare"))
      rig.publish("rare", every: .days(4), fresh: ["Essay"])
      await rig.poll()
      let sent = try #require(rig.desktop.announcements.first)
      let account = try Account(
        of: sent.story.id, in: rig.store, configuration: rig.watcher?.configuration, under: nil)
      #expect(account.priority == 63 && sent.priority == 63)
      #expect(account.priorityAccount?.last == "rarity +23: its feed posts about every 4 days")
    }
  }
}
