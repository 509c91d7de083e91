import Model
import Runtime
import Simulation
import StandIn
import Testing

struct SourceTests {
  @Test func searchHitsAreCheckedAgainAndLateOnesStillCome() async throws {
    try await simulate { rig in
      rig.internet.post(
        Item(1, "A story", time: rig.unixTime), Item(comment: 9, "node, old", under: 1, time: rig.unixTime))
      try await rig.start(noLists + "[feeds.m]\nsource = 'hn-search'\nquery = 'node'")
      rig.internet.post(
        Item(comment: 2, "<p>I&#x27;m on Node", under: 1, time: rig.unixTime - 600),
        Item(comment: 3, "nodejs", under: 1, time: rig.unixTime))
      await rig.run(for: .hours(1))
      #expect(
        rig.desktop.announcements.map { [$0.story.title, $0.story.text, $0.story.url] } == [
          ["A story", "I'm on Node", "https://news.ycombinator.com/item?id=2"]
        ])
    }
  }

  @Test func repliesPassTheMuteList() async throws {
    try await simulate { rig in
      try await replyToThreePosts(in: rig)
      #expect(rig.desktop.announcements.map(\.story.text) == ["crypto 4", "crypto 3"])
      #expect(rig.desktop.titles == ["A story", "A story"])
    }
  }

  @Test func oldPostsAreCheckedForRepliesLessOften() async throws {
    try await simulate { rig in
      try await replyToThreePosts(in: rig)
      #expect(rig.fetches(of: 2) == 1 && rig.fetches(of: 3) == 2)
    }
  }

  @EventLoop
  private func replyToThreePosts(in rig: Rig) async throws {
    rig.internet.post(Item(1, "A story"))
    for (id, days) in [(2, 20), (3, 10), (4, 0)] {
      rig.internet.post(Item(comment: id, "Mine", by: "me", under: 1, time: rig.unixTime - days * 86_400))
    }
    try await rig.start(
      "mute = 'crypto'\n" + noLists + unpaced + "[feeds.r]\nsource = 'hn-replies'\nuser = 'me'")
    for parent in 2...4 { rig.internet.post(Item(comment: parent + 10, "crypto \(parent)", under: parent)) }
    await rig.run(for: .hours(7))
  }

  @Test func aPostThatWasNullAtTheBaselineBringsNoOldReplies() async throws {
    try await simulate { rig in
      rig.internet.post(Item(1, "Mine", time: rig.unixTime), Item(comment: 2, "Old", by: "x", under: 1))
      rig.internet.update { $0.nulls = [1] }
      try await rig.start(noLists + "[feeds.r]\nsource = 'hn-replies'\nuser = 'ada'")
      rig.internet.update { $0.nulls = [] }
      await rig.poll()
      rig.internet.post(Item(comment: 3, "New", by: "x", under: 1))
      await rig.poll()
      #expect(rig.desktop.announcements.map(\.story.text) == ["New"])
    }
  }

  @Test func aThreadIsFollowedIntoNextMonth() async throws {
    try await simulate { rig in
      rig.internet.post(Item(1, "Who is hiring? (March)"), Item(comment: 2, "Old", by: "x", under: 1))
      try await rig.start(noLists + "[feeds.h]\nsource = 'hn-thread'\nuser = 'ada'\ntitle = 'who is hiring'")
      rig.internet.post(Item(3, "Who is hiring? (April)"), Item(4, "Who wants to be hired?"))
      rig.internet.post(
        Item(comment: 5, "[delayed]", by: "x", under: 3), Item(comment: 6, "Nested", by: "x", under: 5))
      await rig.poll()
      rig.internet.post(Item(comment: 5, "Acme", by: "x", under: 3))
      await rig.poll()
      #expect(rig.desktop.announcements.map(\.story.text) == ["Acme"])
    }
  }

  @Test func newsAPIFeedsShareOneBudgetAcrossRestarts() async throws {
    try await simulate { rig in
      let feeds = "[feeds.a]\nsource = 'newsapi'\n[feeds.b]\nsource = 'newsapi'\nquery = 'a & b'\n"
      try await rig.start(
        noLists + feeds + Internet.servicesTable(at: "BASE") + "newsapi_requests_per_day = 5")
      rig.internet.update {
        $0.newsAPI.articles = [
          FakeNewsAPI.article("News", url: "https://a.example/1"),
          FakeNewsAPI.article("[Removed]", url: "https://removed.com"),
        ]
      }
      await rig.run(for: .hours(6))
      try await rig.start()
      await rig.poll()
      let requests = rig.internet.requests(to: "/newsapi")
      #expect(requests.count == 5)
      #expect(
        requests.prefix(2).map(\.query) == [
          ["country": "us", "pageSize": "100"], ["q": "a & b", "pageSize": "100", "sortBy": "publishedAt"],
        ])
      #expect(rig.desktop.titles == ["News"])
      #expect(rig.desktop.notices.dropFirst().map(\.title) == ["The NewsAPI quota is used up"])
    }
  }

  @Test func aRefusedKeyRestsUntilItChanges() async throws {
    try await simulate { rig in
      rig.secrets = ["NEWSAPI_KEY": "wrong"]
      try await rig.start(noLists + "[feeds.a]\nsource = 'newsapi'")
      await rig.run(for: .days(2))
      #expect(await rig.poll()?.isSuccess == false)
      #expect(rig.internet.requests(to: "/newsapi").count == 1 && rig.desktop.notices.count == 2)
      rig.secrets = ["NEWSAPI_KEY": FakeNewsAPI.key]
      try await rig.start()
      #expect(try rig.store.feedRecords()["a"]?.lastSuccess != nil)
    }
  }

  @Test func anyJSONIsMappedByPathsAndAMissListsTheKeys() async throws {
    try await simulate { rig in
      try await rig.start(
        noLists + blog + "source = 'json'\nitems = 'data.all'\nfields = { title = 'name', url = 'links.0' }")
      await rig.serveBlog(
        Reply(#"{"data":{"all":[]}}"#),
        Reply(#"{"data":{"all":[null,{"id":7,"name":"v7","links":["https://a.example/7"]}]}}"#))
      await rig.serveBlog(
        Reply(#"{"data":{"all":[{"id":"7","name":"v7 again","links":["https://a.example/8"]}]}}"#),
        Reply(#"{"data":{"every":[],"x":1}}"#))
      #expect(rig.desktop.announcements.map(\.story.url) == ["https://a.example/7"])
      #expect(rig.complaints.last?.contains("under `data`, the keys are every and x") == true)
    }
  }
}
