import App
import Config
import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing

/// Ordering, narrowing and clearing the inbox on the page, and taking that back.
struct InboxPageTests {
  private static let config =
    "keywords = ['zig'] # mine\ntopics = 'security'\ntopic_score = 0\n" + rule("score>=500", "name = 'big'")
    + blog + "tags = ['work']\n\n[feeds.other]\nurl = 'http://blog.test/other'\n"

  /// Its inbox has three stories of Hacker News and two of a blog.
  private func visit(_ body: @escaping @EventLoop (Visitor, Rig, SimulatedWorkspace) async throws -> Void)
    async throws
  {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(Self.config)
      rig.internet.post(Item(1, "Giant", score: 900, time: rig.unixTime), to: ["top"])
      await rig.poll()
      rig.internet.post(
        Item(2, "Zig notes", time: rig.unixTime), Item(3, "New ransomware", time: rig.unixTime))
      await rig.poll()
      await rig.serveBlog(RSSFeed.reply(titles: ["Second post", "Zig at work", "Old"]))
      let workspace = try SimulatedWorkspace(config: Self.config, rig: rig)
      try await body(await Visitor(in: workspace), rig, workspace)
    }
  }

  @EventLoop
  private func filters(_ visitor: Visitor) async -> [String] {
    await visitor.get("/").text.matches(of: /<bdi>([^<]*)<.bdi> <span>(\d+)/).map { "\($0.1) \($0.2)" }
  }

  @Test func bestIsTheFirstView() async throws {
    try await visit { visitor, _, _ in
      #expect(await visitor.titles().first == "Giant")
      #expect(await visitor.titles("/", ["show": "newest"]).last == "Giant")
    }
  }

  @Test func aFeedThatPostsItsDayAtOnceIsNotTakenForAFlood() async throws {
    try await visit { _, rig, _ in
      await rig.serveBlog(RSSFeed.reply(titles: (1...58).map { "Paper \($0)" } + ["Old"]))
      let stats = try Stats(
        Configuration(parsing: Self.config), store: rig.store, now: rig.clock.now,
        scope: .eachFeed(latest: 50))
      #expect(stats.rows.first { $0.name == "blog" }?.perDay == 60)
    }
  }

  @Test func filtersHaveCountsAndFeedsGoByTheirTitles() async throws {
    try await visit { visitor, _, _ in
      #expect(
        await filters(visitor) == [
          "Everything 5", "work 2", "Hacker News 3", "A Blog 2", "security 1", "zig 2", "big 1",
        ])
    }
  }

  @Test(arguments: [
    ("folder:work", ["Second post", "Zig at work"]), ("feed:blog", ["Second post", "Zig at work"]),
    ("source:hn", ["Giant", "New ransomware", "Zig notes"]), ("topic:security", ["New ransomware"]),
    ("keyword:zig", ["Zig at work", "Zig notes"]), ("rule:big", ["Giant"]), ("feed:none", []),
    ("nonsense", []),
  ])
  func aFilterShowsItsStoriesAndMarksThemAlone(key: String, expected: [String]) async throws {
    try await visit { (visitor, rig, _) async throws in
      #expect(await visitor.titles("/", ["in": key]).sorted() == expected)
      await visitor.post("through=99&in=\(key)", to: "/mark")
      #expect(await visitor.titles("/", ["in": key]) == [])
      #expect(try rig.store.count(.unread) == 5 - expected.count)
    }
  }

  @Test func aSearchsStoriesAreMarked() async throws {
    try await visit { visitor, _, _ in
      await visitor.post("through=99&q=zig", to: "/mark")
      #expect(await visitor.titles().sorted() == ["Giant", "New ransomware", "Second post"])
    }
  }

  @Test(arguments: [
    "through=99", "through=99&in=source:hn", "through=99&q=zig", "page=hn:1&page=hn:3", "read=hn:1",
    "open=hn:3", "save=hn:1",
    "like=hn:1", "unlike=hn:2", "save=hn:2", "unread=hn:2",
  ])
  func undoPutsBackJustWhatAMarkChanged(form: String) async throws {
    try await visit { visitor, rig, _ in
      await visitor.post("read=hn:2&dislike=hn:2", to: "/mark")
      @EventLoop func marks() throws -> [Marks] {
        try (1...3).map { try Marks(of: .hackerNews($0), in: rig.store) }
      }
      let (before, counts) = (try marks(), await filters(visitor))
      let view = await visitor.post(form, to: "/mark")
      #expect(try marks() != before || form.contains("q=zig"))
      await visitor.undo(in: view)
      #expect(try marks() == before)
      #expect(await filters(visitor) == counts)
    }
  }

  @Test(arguments: [
    "do=remove-feed&feed=blog", "do=remove-feed&feed=other", "do=remove-word&list=keywords&word=zig",
    "do=add-rule&q=odin",
    "do=set-quiet&quiet=22:00-08:00;sat,sun+08:00-11:00", "do=set-notify&feed=blog&notify=inbox",
    "do=set-notify&feed=new&notify=all", "do=disable-feed&feed=top", "do=mute&word=zig",
  ])
  func undoPutsBackTheConfigAndKeepsALaterEdit(form: String) async throws {
    try await visit { visitor, _, workspace in
      let path = workspace.configFile.path
      let before = try String(contentsOfFile: path, encoding: .utf8)
      let view = await visitor.post(form)
      let edited = try String(contentsOfFile: path, encoding: .utf8)
      #expect(edited != before)
      try edited.replacing("topic_score = 0", with: "topic_score = 7").write(
        toFile: path, atomically: true, encoding: .utf8)
      await visitor.undo(in: view)
      #expect(
        try String(contentsOfFile: path, encoding: .utf8)
          == before.replacing("topic_score = 0", with: "topic_score = 7"))
    }
  }

  @Test func undoRefusesToLoseALaterEditOfTheSameLine() async throws {
    try await visit { (visitor, _, workspace) async throws in
      let view = await visitor.post("do=add-rule&q=odin")
      await visitor.post("do=add-rule&q=nim")
      #expect(await visitor.undo(in: view).contains("has been changed since"))
      #expect(try workspace.configuration.keywords == ["zig", "odin", "nim"])
    }
  }

  @Test(arguments: [("site=example.org", 2), ("word=zig", 3)])
  func aMuteFromARowClearsWhatItSilencesUntilItIsUndone(choice: String, left: Int) async throws {
    try await visit { (visitor, rig, workspace) async throws in
      let view = await visitor.post("do=mute&" + choice, to: "/")
      #expect(try rig.store.count(.unread) == left)
      await visitor.undo(in: view)
      #expect(try rig.store.count(.unread) == 5)
      #expect(try rig.store.mutedSites() + workspace.configuration.mutedWords == [])
    }
  }

  @Test func aMuteFromARowSparesTheStoryThatAMutedOneStandsUnder() async throws {
    try await visit { (visitor, rig, _) async throws in
      try rig.store.stand(.hackerNews(2), under: .hackerNews(1), at: rig.clock.now)
      _ = await visitor.post("do=mute&word=notes", to: "/")
      #expect(try rig.store.isRead(.hackerNews(1)) == false)
    }
  }

  @Test func whyBlamesNoOneRuleWhereSeveralMissed() async throws {
    try await visit { _, rig, _ in
      var job = Item(4, "Gardens", time: rig.unixTime)
      (job.type, job.score) = ("job", nil)
      rig.internet.post(job)
      await rig.poll()
      let account = try Account(of: .hackerNews(4), in: rig.store, configuration: nil, under: nil)
      #expect(account.answer == "It was not announced: no keyword, topic or rule matched.")
    }
  }

  @Test func whyPassesOverAWaitThatHasEnded() async throws {
    try await visit { _, rig, _ in
      rig.internet.post(Item(4, "Gardens", time: rig.unixTime))
      rig.network.intercept = { $0.path.hasSuffix("/4.json") ? Reply("null") : $1 }
      await rig.poll()
      rig.network.intercept = { $1 }
      await rig.run(for: .minutes(3))
      let account = try Account(of: .hackerNews(4), in: rig.store, configuration: nil, under: nil)
      #expect(
        account.events.contains { $0.text.contains("not loaded") }
          && account.answer?.contains("did not match") == true
      )
    }
  }

  @Test func aRowMutesOnlyWords() async throws {
    try await visit { (visitor, rig, _) async throws in
      #expect(await visitor.post("do=mute&word=-foo", to: "/").contains("is a query"))
      #expect(try rig.store.count(.unread) == 5)
    }
  }

  @Test func aPageOfASearchCanBeReadByItself() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + noDesktop)
      for number in 1...120 { rig.internet.post(Item(number, "Story \(number)", time: rig.unixTime)) }
      await rig.poll()
      let visitor = await Visitor(in: try SimulatedWorkspace(config: onlyNew, rig: rig))
      await visitor.post("read=hn:120", to: "/mark")
      #expect(await visitor.get("/", ["q": "story"]).text.contains("Mark these 99 read"))
    }
  }

  @Test func bestIsPagedWithoutGapsWhileStoriesAreReadAndGainPoints() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + noDesktop)
      for number in 1...250 {
        rig.internet.post(Item(number, "Story \(number)", score: number * 7 % 400, time: rig.unixTime))
      }
      await rig.poll()
      let visitor = await Visitor(in: try SimulatedWorkspace(config: onlyNew, rig: rig))
      var (seen, query): ([String], [String: String]) = ([], [:])
      for _ in 1...3 {
        seen += await visitor.titles("/", query)
        let next = await visitor.get("/", query).text.firstMatch(of: /after=([^"]*)/)?.1
        let last = try #require(Int(seen.last?.dropFirst(6) ?? ""))
        try rig.store.setPriority(99, taste: 0, of: .hackerNews(last))
        await visitor.post("read=hn:\(last)", to: "/mark")
        query = ["after": next.flatMap { String($0).removingPercentEncoding } ?? ""]
      }
      #expect(seen.sorted() == (1...250).map { "Story \($0)" }.sorted())
    }
  }

  @Test func theCountsAreThoseOfTheStoriesAfterAnyMarks() async throws {
    try await visit { visitor, rig, _ in
      var random = SeededRandom(seed: 1)
      var ids: [StoryID] = []
      try rig.store.scanInbox(.all) {
        ids.append($0.story.id)
        return true
      }
      for _ in 1...60 {
        try rig.store.mark(
          [random.pick(ids)], as: random.pick([.read, .unread, .open, .save]), now: rig.clock.now)
        let counted = try rig.store.unread(for: [Cause(.keyword, "zig")]).first?.unread ?? 0
        #expect(await visitor.titles("/", ["in": "keyword:zig"]).count == counted)
      }
    }
  }

  @Test func nowHasWhatIsOnTheListsAndNotInTheInboxWithPresentPoints() async throws {
    try await visit { visitor, rig, _ in
      rig.internet.post(
        Item(7, "Small", score: 20, time: rig.unixTime), Item(8, "Rising", score: 300, time: rig.unixTime),
        to: ["top"])
      #expect(await visitor.titles("/now") == ["Rising", "Small"])
      #expect(await visitor.get("/now").text.contains("300 points"))
    }
  }

  @Test func aStoryThatIsOpenedFromNowLeavesItAndNeverInterrupts() async throws {
    try await visit { visitor, rig, _ in
      rig.internet.post(Item(8, "Zig rising", score: 300, time: rig.unixTime), to: ["top"])
      _ = await visitor.get("/now")
      await visitor.post("open=hn:8&adopt=1", to: "/mark")
      #expect(await visitor.titles("/now") == [])
      await rig.run(for: .hours(3))
      #expect(!rig.desktop.titles.contains("Zig rising"))
    }
  }

  @Test func aMarkInNowIsUndone() async throws {
    try await visit { visitor, rig, _ in
      rig.internet.post(Item(8, "Rising", score: 300, time: rig.unixTime), to: ["top"])
      _ = await visitor.get("/now")
      await visitor.undo(in: await visitor.post("page=hn:8&adopt=1", to: "/mark"))
      #expect(await visitor.titles("/now") == ["Rising"])
    }
  }

  @Test func thePageFetchesPointsForTheRowsThatItIsAskedAbout() async throws {
    try await visit { visitor, rig, _ in
      rig.internet.post(Item(2, "Zig notes", score: 1_079, time: rig.unixTime))
      rig.internet.takePaths()
      for _ in 1...2 {
        #expect(await visitor.send("id=hn:2&fresh=1", to: "/states").text.contains("1,079 points"))
      }
      #expect(rig.internet.takePaths() == ["/hn/item/2.json"])
    }
  }

  @Test(arguments: [
    (1, "It reached desktop. It matched big."),
    (4, "It was not announced: rule \"big\" did not match: score 1, needs 500; watching."),
    (5, "It was not announced: muted, because the site spam.example is."),
    (6, "It is waiting for desktop: paused. It matched zig."),
  ])
  func whyStartsWithTheAnswer(story: Int, answer: String) async throws {
    try await visit { _, rig, _ in
      try rig.store.setMuted(true, site: "spam.example")
      try rig.store.setPause(.untilResumed)
      rig.internet.post(
        Item(4, "Gardens", time: rig.unixTime),
        Item(5, "Zig", url: "https://spam.example/", time: rig.unixTime))
      rig.internet.post(Item(6, "More on Zig", time: rig.unixTime))
      await rig.poll()
      #expect(
        try Account(of: .hackerNews(story), in: rig.store, configuration: nil, under: nil).answer == answer)
    }
  }
}
