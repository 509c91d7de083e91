import Config
import Feeds
import Model
import Runtime
import Simulation
import StandIn
import Testing

struct LobstersTests {
  private let feed = noLists + unpaced + "[feeds.l]\nsource = 'lobsters'\n"

  @EventLoop
  private func serve(_ stories: String..., at path: String = "hottest", in rig: Rig) {
    rig.internet["/lobsters/\(path).json"] = FakeLobsters.page(stories)
  }

  @Test func aNewStoryComesWithItsFacts() async throws {
    try await simulate { rig in
      serve(in: rig)
      try await rig.start(feed)
      serve(FakeLobsters.story("abc", "Vec<T> &amp; more"), in: rig)
      await rig.run(for: .minutes(15))
      let expected = Story(
        id: StoryID(rawValue: "lobsters:abc"), kind: .story, title: "Vec<T> &amp; more",
        url: "https://example.org/abc",
        discussion: "https://lobste.rs/s/abc/slug", author: "ada", tags: ["rust", "web"],
        time: SimulatedClock.start, score: 1,
        comments: 2)
      #expect(rig.desktop.announcements.map(\.story) == [expected])
    }
  }

  @Test func aTextPostInTheOldShapeLinksToItsDiscussion() async throws {
    try await simulate { rig in
      serve(in: rig)
      try await rig.start(feed)
      serve(
        "null", FakeLobsters.story("abc", "Ask", url: "").replacing("\"ada\"", with: #"{"username":"bob"}"#),
        in: rig)
      await rig.poll()
      #expect(
        rig.desktop.announcements.map { [$0.story.url, $0.story.author] } == [
          ["https://lobste.rs/s/abc/slug", "bob"]
        ])
    }
  }

  @Test func aStoryIsAnnouncedWhenItCrossesAThreshold() async throws {
    try await simulate { rig in
      serve(FakeLobsters.story("a", "Rising"), FakeLobsters.story("b", "Risen", score: 50), in: rig)
      try await rig.start(rule("score>=20") + feed + "notify = 'matches'")
      serve(
        FakeLobsters.story("a", "Rising", score: 20), FakeLobsters.story("b", "Risen", score: 60), in: rig)
      await rig.run(for: .hours(1))
      #expect(rig.desktop.titles == ["Rising"])
    }
  }

  @Test(arguments: [("list = 'Newest'", "newest"), ("tagged = ['Zig', 'c++']", "t/c%2B%2B,zig")])
  func eachListIsOneRequest(keys: String, path: String) async throws {
    try await simulate { rig in
      try await rig.start(feed + keys)
      #expect(rig.internet.takePaths() == ["/lobsters/\(path).json"])
    }
  }

  @Test(arguments: [("", true), ("list = 'newest'", false), ("tagged = 'zig'", false)])
  func onlyTheFrontPageIsARankedList(keys: String, isRanked: Bool) throws {
    #expect(try Configuration(parsing: feed + keys).feed(named: "l")?.source.traits.isRanked == isRanked)
  }

  @Test func afterASleepItPagesBackToTheLastStorySeen() async throws {
    try await simulate { rig in
      serve(FakeLobsters.story("a", "Seen"), at: "newest", in: rig)
      try await rig.start(feed + "list = 'newest'")
      serve(FakeLobsters.story("c", "New"), at: "newest", in: rig)
      serve(
        FakeLobsters.story("b", "Missed"), FakeLobsters.story("a", "Seen"), FakeLobsters.story("0", "Older"),
        at: "newest/page/2", in: rig)
      await rig.poll()
      #expect(rig.desktop.titles == ["Missed", "New"] && rig.complaints == [])
    }
  }

  @Test func aRateLimitIsWaitedOutUntilItsReset() async throws {
    try await simulate { rig in
      rig.internet["/lobsters/hottest.json"] = Reply(
        "Slow down", status: 429, headers: ["RateLimit-Reset": String(rig.unixTime + 3_000)])
      try await rig.start(feed)
      await rig.run(for: .minutes(49))
      #expect(rig.internet.requests(to: "/lobsters").count == 1)
      await rig.run(for: .minutes(1))
      #expect(rig.internet.requests(to: "/lobsters").count == 2)
    }
  }

  @Test func anUnknownTagIsNamed() async throws {
    try await simulate { rig in
      try await rig.start(feed + "tagged = 'rsut'")
      #expect(rig.complaints.first?.contains("no tag rsut") == true)
    }
  }

  @Test(arguments: ["lobsters:abc", "lobste.rs/s/abc", "https://lobste.rs/s/abc/a_slug#c_1"])
  func aStoryGoesByItsIDOrItsPage(typed: String) {
    #expect(SourceKind.all.compactMap { $0.story(typed)?.rawValue } == ["lobsters:abc"])
  }

  @Test(arguments: [
    ("/", [#""lobsters""#]), ("/newest", [#""lobsters""#, #""newest""#]),
    ("/t/zig,c++", [#""lobsters""#, #"["c++", "zig"]"#]), ("/t/zig.rss", []), ("/rss", []),
  ])
  func aPageBecomesTheFeedThatFollowsIt(path: String, values: [String]) throws {
    let (page, services) = (
      try #require(Link("https://lobste.rs" + path)), try Configuration(parsing: "").services
    )
    #expect(SourceKind.all.compactMap { $0.feed(page, services) }.flatMap(\.keys).map(\.value) == values)
  }

  @Test func aLimitedFeedDoesNotPageBack() async throws {
    try await simulate { rig in
      serve(FakeLobsters.story("a", "Seen"), at: "newest", in: rig)
      try await rig.start(feed + "list = 'newest'\nlimit = 1")
      serve(FakeLobsters.story("c", "New"), FakeLobsters.story("b", "Past the limit"), at: "newest", in: rig)
      await rig.poll()
      #expect(rig.desktop.titles == ["New"] && rig.internet.requests(to: "/lobsters/newest/page").isEmpty)
    }
  }
}
