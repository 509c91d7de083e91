import Config
import Feeds
import Model
import Runtime
import Simulation
import StandIn
import Testing

struct SocialTests {
  @Test(arguments: [
    (searchKeys, "https://github.com/a/b/issues/2"), (mastodonKeys, "https://social.example/@ada/2"),
    (blueskyKeys, "https://bsky.app/profile/did:plc:a/post/2"),
  ])
  func aNewPostComesWithItsFacts(keys: String, address: String) async throws {
    try await simulate { rig in
      rig.publish(1...1)
      try await rig.start(socialFeeds(keys))
      rig.publish(2...2)
      await rig.run(for: .hours(1))
      let story = try #require(rig.desktop.announcements.first?.story)
      #expect(rig.desktop.titles == ["Post 2"] && story.url == address && story.discussion == address)
      #expect(story.author == "ada" && story.tags == ["swift"] && story.score == 5 && story.comments == 2)
      #expect(story.time == SimulatedClock.start + .seconds(2))
    }
  }

  @Test(arguments: everySource)
  func afterASleepItPagesBackToTheLastOneSeen(keys: String) async throws {
    try await simulate { rig in
      rig.publish(1...80)
      try await rig.start(socialFeeds(keys))
      rig.publish(81...200)
      await rig.poll()
      await rig.poll()
      #expect(rig.desktop.titles.sorted() == (81...200).map { "Post \($0)" }.sorted())
    }
  }

  @Test(arguments: everySource, [1, 55]) func anOldPostThatADeletionUncoversIsNoNews(
    keys: String, deleted: Int
  ) async throws {
    try await simulate { rig in
      rig.publish(1...120, ago: .hours(1))
      try await rig.start(socialFeeds(keys))
      rig.internet.update { $0.social.posts.removeLast(deleted) }
      await rig.poll()
      #expect(rig.desktop.titles == [] && rig.complaints == [])
    }
  }

  @Test func onlyAdvisoriesThisSevereOrWorseComeThoughMilderOnesFillThePages() async throws {
    try await simulate { rig in
      rig.publish(1...3) { $0.severity = "low" }
      try await rig.start(socialFeeds(advisoryKeys + "severity = 'High'\n"))
      rig.publish(4...100) {
        $0.severity = [4: "critical", 99: "high", 98: "unknown"][$0.number] ?? "medium"
      }
      await rig.poll()
      #expect(
        rig.desktop.announcements.map(\.story.tags).sorted { $0[0] < $1[0] } == [
          ["critical", "swift", "vapor"], ["high", "swift", "vapor"],
        ])
    }
  }

  @Test func aLaterPageThatFailsIsAskedForAgain() async throws {
    try await simulate { rig in
      rig.publish(1...5)
      try await rig.start(socialFeeds(mastodonKeys))
      rig.publish(6...105)
      rig.network.intercept = { $0.query["max_id"] == nil ? $1 : Reply(status: 502) }
      await rig.poll()
      rig.network.intercept = { $1 }
      await rig.poll()
      #expect(rig.desktop.titles.sorted() == (6...105).map { "Post \($0)" }.sorted())
    }
  }

  @Test func aWithdrawnAdvisoryIsLeftOut() async throws {
    try await simulate { rig in
      let reply =
        #"[{"ghsa_id":"a","summary":"Gone","withdrawn_at":"2026-01-01T00:00:00Z"},{"ghsa_id":"b","summary":"Here"}]"#
      let stories = try await rig.stories(from: advisoryKeys, at: "/github/advisories", in: reply)
      #expect(stories.map(\.title) == ["Here"])
    }
  }

  @Test func advisoriesAreAskedForWithTheirFiltersAndToken() async throws {
    try await simulate { rig in
      rig.secrets["T"] = "s3cret"
      try await rig.start(
        socialFeeds(advisoryKeys + "ecosystem = 'swift'\npackages = ['vapor', 'nio@2']\ntoken = '${T}'\n"))
      let request = try #require(rig.internet.requests(to: "/github").first)
      #expect(request.query["ecosystem"] == "swift" && request.query["affects"] == "nio@2,vapor")
      #expect(request.headers["authorization"] == "Bearer s3cret")
    }
  }

  @Test(arguments: [("newsbell", 2), ("a is:issue", 1), ("a is:pr", 1)])
  func aSearchFindsIssuesAndPullRequestsUnlessItNamesOne(query: String, count: Int) async throws {
    try await simulate { rig in
      try await rig.start(socialFeeds(searchKeys.replacing("newsbell", with: query)))
      rig.publish(1...2) { $0.isPullRequest = $0.number == 2 }
      await rig.poll()
      #expect(rig.desktop.titles.count == count && rig.complaints == [])
    }
  }

  @Test func gitHubsSixtyRequestsAnHourAreSharedAndOutlastARestart() async throws {
    try await simulate { rig in
      try await rig.start(socialFeeds(advisoryKeys + "every = '1m'\n", count: 3))
      await rig.run(for: .minutes(30))
      try await rig.start()
      await rig.run(for: .minutes(29))
      #expect(rig.internet.requests(to: "/github").count == 60)
    }
  }

  @Test(arguments: [advisoryKeys, mastodonKeys])
  func whenNothingRemainsEveryFeedWaitsForTheReset(keys: String) async throws {
    try await simulate { rig in
      let reset = rig.clock.now + .minutes(40)
      let time = keys == mastodonKeys ? reset.formatted(.iso8601) : String(reset.unixTime)
      rig.internet.update { $0.social.headers = ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": time] }
      try await rig.start(socialFeeds(keys + "every = '5m'\n", count: 2))
      rig.internet.takePaths()
      await rig.run(for: .minutes(39))
      #expect(rig.internet.takePaths() == [])
      await rig.run(for: .minutes(10))
      #expect(rig.internet.takePaths().count >= 2)
    }
  }

  @Test(arguments: [
    (
      advisoryKeys, "/github/advisories", 403, #"{"message":"API rate limit exceeded"}"#,
      "give the feeds a `token`"
    ),
    (advisoryKeys, "/github/advisories", 401, "{}", "refused the token"),
    (searchKeys, "/github/search/issues", 422, #"{"errors":[{"message":"no such repo"}]}"#, "no such repo"),
    (mastodonKeys, timeline, 422, "{}", "only to its members"),
    (mastodonKeys, timeline, 200, "[]", "lists nothing"),
    (blueskyKeys, authorFeed, 400, "{}", "check `user`"),
  ])
  func aRefusalNamesItsMend(keys: String, path: String, status: Int, body: String, mend: String) async throws
  {
    try await simulate { rig in
      rig.internet[path] = Reply(body, status: status)
      try await rig.start(socialFeeds(keys))
      #expect(rig.complaints.joined().contains(mend))
    }
  }

  @Test(arguments: [
    (advisoryKeys + "every = '1m'\n", 2, "120 requests an hour"), (searchKeys, 6, "12 requests a minute"),
    (mastodonKeys + "every = '1s'\n", 2, "600 requests in 5 minutes"),
    (advisoryKeys + "every = '1m'\ntoken = 't'\n", 2, ""),
  ])
  func checkWarnsOfAConfigThatWouldPassALimit(keys: String, count: Int, warning: String) throws {
    let warnings = try Configuration(
      parsing: socialFeeds(keys, count: count).replacing("BASE", with: "http://a.test")
    ).warnings
    #expect(warning.isEmpty ? warnings.isEmpty : warnings.joined().contains(warning))
  }

  @Test(arguments: [
    (#""card":{"url":"https://a.example/","title":"An article"}"#, "An article", "https://a.example/"),
    (#""card":null"#, "This is worth a read", "https://b.example/"),
    (#""spoiler_text":"politics""#, "CW: politics", "https://s.example/1"),
  ])
  func aTootIsHeadedByItsArticleOrItsOwnWords(more: String, headline: String, url: String) async throws {
    let content = jsonString(
      #"<p><a class="u-url mention" href="https://s.example/@b">@b</a> This is worth a read <a href="https://b.example/">"#
        + #"<span class="invisible">https://</span>b.example/</a> <a rel="tag" href="https://s.example/t">#swift</a></p>"#
    )
    try await simulate { rig in
      let stories = try await rig.stories(
        from: mastodonKeys, at: timeline,
        in: #"[{"uri":"u","url":"https://s.example/1","content":\#(content),\#(more)}]"#)
      #expect(stories.map(\.headline) == [headline] && stories.map(\.url) == [url])
    }
  }

  @Test func onlyAUsersOwnPostsComeEachLeadingToItsArticle() async throws {
    func post(_ key: String) -> String {
      #""post":{"uri":"at://d/p/\#(key)","embed":{"external":{"uri":"https://a.example/\#(key)","title":"T"}}}"#
    }
    let reply =
      #"{"feed":[{\#(post("own"))},{\#(post("repost")),"reason":{}},{\#(post("reply")),"reply":{}}]}"#
    try await simulate { rig in
      let stories = try await rig.stories(from: blueskyKeys, at: authorFeed, in: reply)
      #expect(
        stories.map(\.url) == [
          "https://a.example/own"
        ])
    }
  }
}
