import Model
import Simulation
import StandIn
import Testing

struct AnnouncingTests {
  @Test func aBaselineIsSilentAndEachNewStoryComesOnce() async throws {
    try await simulate { rig in
      rig.internet.post(Item(1, "Old"))
      try await rig.start(onlyNew + unpaced)
      rig.internet.post(Item(3, "Three"), Item(2, "Two"))
      await rig.run(for: .minutes(1))
      rig.internet.post(Item(3, "Three, retitled"))
      for list in [[1], [2, 1, 3]] {
        rig.internet.update { $0.lists["new"] = list }
        try await rig.start()
        await rig.run(for: .minutes(5))
      }
      #expect(rig.desktop.titles == ["Three", "Two"])
      #expect([1, 2, 3].map(rig.fetches) == [0, 1, 1])
    }
  }

  @Test func aNullItemIsRetriedLessAndLessWithoutDelayingItsNeighbours() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + unpaced)
      var dead = Item(4, "Dead")
      dead.isDead = true
      rig.internet.post(Item(1, "Late"), Item(2, "Prompt"), Item(3, "Never"), dead)
      rig.internet.update { $0.nulls = [1, 3] }
      await rig.run(for: .minutes(2))
      #expect(rig.desktop.titles == ["Prompt"])
      rig.internet.update { $0.nulls = [3] }
      await rig.run(for: .days(2))
      #expect(rig.desktop.titles == ["Prompt", "Late"])
      #expect((10...22).contains(rig.fetches(of: 3)))
    }
  }

  @Test(arguments: [(4, ["Late"]), (30, [])])
  func aStoryThatWillNotLoadIsWaitedForThreeWeeks(days: Int, titles: [String]) async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + unpaced + "[feeds.new]\nevery = '1h'")
      rig.internet.post(Item(1, "Late"))
      rig.internet.update { $0.nulls = [1] }
      await rig.run(for: .days(days))
      rig.internet.update { $0.nulls = [] }
      await rig.run(for: .days(3))
      #expect(rig.desktop.titles == titles)
      #expect(try rig.account(of: 1).contains("given up") == titles.isEmpty)
    }
  }

  @Test func aStoryDueInTwoFeedsIsOneFetchAndOneAnnouncement() async throws {
    try await simulate { rig in
      try await rig.start("keywords = 'rust'\n" + rule("score>=5"))
      rig.internet.post(Item(1, "Rust", score: 9, time: rig.unixTime - 4 * 86_400), to: ["new", "top"])
      await rig.poll()
      #expect(rig.desktop.announcements.map(\.match.rules) == [["keywords", "score>=5"]])
      #expect(rig.fetches(of: 1) == 1)
    }
  }

  @Test func thresholdsAnnounceCrossingsAndFetchOnlyWhatCouldCross() async throws {
    try await simulate { rig in
      rig.internet.post(
        Item(1, "Rust rising", score: 3), Item(2, "Rust already", score: 300), Item(3, "Gardening"),
        to: ["top"])
      try await rig.start(rule("rust score>=200") + onlyTop)
      await rig.run(for: .hours(1))
      #expect(try rig.account(of: 1).contains("score 3, needs 200"))
      rig.internet.post(Item(1, "Rust rising", score: 210), Item(3, "Gardening", score: 500), to: ["top"])
      await rig.run(for: .hours(5))
      #expect([1, 2, 3].map(rig.fetches) == [3, 1, 1])
      try await rig.reload(rule("score>=100") + onlyTop)
      await rig.run(for: .hours(2))
      #expect(rig.desktop.titles == ["Rust rising"])
    }
  }

  @Test func newLooksAgainLessAndLessAndGivesUpOnTheHopeless() async throws {
    try await simulate { rig in
      try await rig.start(rule("score>=200") + onlyNew)
      rig.internet.post(Item(1, "Hopeless", score: 19), Item(2, "Hopeful", score: 20))
      await rig.run(for: .minutes(90))
      #expect([1, 2].map(rig.fetches) == [4, 6])
      rig.internet.post(Item(2, "Hopeful", score: 200))
      await rig.run(for: .hours(9))
      #expect(rig.desktop.titles == ["Hopeful"])
    }
  }

  @Test func milestonesComeWhateverCameBefore() async throws {
    try await simulate { rig in
      try await rig.start("keywords = 'rust'\nto = 'desktop'\n" + rule("score>=300", "to = 'phone'") + phone)
      rig.internet.post(Item(1, "Rust", url: "https://a.example/x"))
      await rig.run(for: .days(3))
      rig.internet.post(
        Item(2, "Rust again", url: "http://www.a.example/x/?utm_source=rss"), to: ["new", "top"])
      await rig.run(for: .hours(1))
      rig.internet.post(
        Item(1, "Rust", score: 300), Item(2, "Rust again", url: "https://a.example/x", score: 300),
        to: ["top"])
      await rig.run(for: .hours(2))
      #expect(rig.desktop.titles == ["Rust"])
      #expect(rig.output("phone").titles == ["Rust", "Rust again"])
    }
  }

  @Test func anArticleFromABlogAndFromHackerNewsComesOnce() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(onlyNew + blog + unpaced)
      await rig.serveBlog(RSSFeed.reply([RSSFeed.Entry("Post", link: "https://a.example/p?utm_source=rss")]))
      rig.internet.post(Item(1, "Submitted", url: "https://a.example/p"))
      await rig.run(for: .days(8))
      rig.internet.post(Item(2, "A week on", url: "https://a.example/p"))
      await rig.poll()
      #expect(rig.desktop.titles == ["Post", "A week on"])
    }
  }

  private static let titles = (1...200).map { "Entry \($0)" }

  @Test(arguments: [
    [RSSFeed.reply(titles.map { RSSFeed.Entry($0, guid: "https-\($0)") })],
    (1...2).map { RSSFeed.reply([RSSFeed.Entry("Entry 1", extra: "<pubDate>\($0) Mar 2026</pubDate>")]) },
    [RSSFeed.reply(titles: []), Reply("<html>Log in</html>")],
  ])
  func aWebFeedThatMisbehavesRepeatsNothing(replies: [Reply]) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: [])
      try await rig.start(noLists + blog + unpaced)
      for reply in [RSSFeed.reply(titles: Self.titles)] + replies + [RSSFeed.reply(titles: Self.titles)] {
        await rig.serveBlog(reply)
      }
      #expect(rig.desktop.titles.isEmpty)
    }
  }

  @Test func entriesThatShareALinkEachComeOnce() async throws {
    try await simulate { rig in
      let original = RSSFeed.reply(titles: Self.titles)
      rig.internet["/blog"] = original
      try await rig.start(noLists + blog + unpaced)
      let outages = RSSFeed.reply(["Up", "Down"].map { RSSFeed.Entry($0, link: "https://status.example/") })
      await rig.serveBlog(outages, original, outages, original)
      #expect(rig.desktop.titles == ["Down", "Up"])
    }
  }

  @Test func validatorsAreDroppedWeekly() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply([RSSFeed.Entry("Old")], headers: ["ETag": "stuck"])
      try await rig.start(noLists + blog)
      rig.internet["/blog"] = RSSFeed.reply([RSSFeed.Entry("Hidden")], headers: ["ETag": "stuck"])
      await rig.run(for: .days(6))
      #expect(rig.desktop.titles.isEmpty)
      await rig.run(for: .days(2))
      #expect(rig.desktop.titles == ["Hidden"])
    }
  }

  @Test func pruningMakesNoOldStoryNew() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start("[state]\nhistory = '1d'\n" + noLists + blog + "every = '6h'\n" + unpaced)
      await rig.serveBlog(RSSFeed.reply(titles: ["A"]), RSSFeed.reply(titles: ["B"]))
      try rig.store.readAll()
      await rig.run(for: .days(80))
      await rig.serveBlog(RSSFeed.reply(titles: ["A", "B", "Old"]))
      var recorded = 0
      try rig.store.scanStories { _, _, _ in recorded += 1 }
      #expect(rig.desktop.titles == ["A", "B"])
      #expect(recorded == 0)
    }
  }

  @Test(arguments: ["new", "top"])
  func aCrossingThatANumberMutesComesOnceWhenThatLifts(list: String) async throws {
    try await simulate { rig in
      try await rig.start(rule("score>=50") + rule("comments<5", "action = 'mute'"))
      var item = Item(1, "Rising", time: rig.unixTime)
      for (score, comments, expected) in [(9, 0, 0), (60, 4, 0), (70, 5, 1), (80, 9, 1)] {
        (item.score, item.comments) = (score, comments)
        rig.internet.post(item, to: [list])
        await rig.run(for: .hours(1))
        #expect(rig.desktop.titles.count == expected)
      }
    }
  }

  @Test func anEntryThatItsAgeMutesComesThoughItsFeedDoesNotChange() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(rule("age<1h", "action = 'mute'") + noLists + blog)
      await rig.serveBlog(
        RSSFeed.reply([RSSFeed.Entry("Young", extra: "<pubDate>2026-03-02T12:00Z</pubDate>")]))
      #expect(rig.desktop.titles == [])
      await rig.run(for: .hours(3))
      #expect(rig.desktop.titles == ["Young"])
    }
  }
}
