import Delivery
import Feeds
import Model
import Runtime
import Simulation
import StandIn
import Testing

/// Where a service does not do what one would expect.
struct ServiceQuirkTests {
  @Test(arguments: [0, 60]) func anAdvisoryIsNewsWhenItIsReviewed(editsAfterIt: Int) async throws {
    try await simulate { rig in
      rig.publish(2...120, ago: .days(2))
      try await rig.start(socialFeeds(advisoryKeys))
      let (review, edit) = (rig.clock.now + .minutes(1), rig.clock.now + .minutes(2))
      rig.publish(1...1, ago: .days(90)) { $0.reviewed = review.formatted(.iso8601) }
      rig.internet.update {
        for index in $0.social.posts.indices.dropLast().suffix(editsAfterIt) {
          $0.social.posts[index].edited = edit.formatted(.iso8601)
        }
      }
      await rig.run(for: .hours(3))
      #expect(rig.desktop.titles == ["Post 1"])
    }
  }

  @Test func anEditToAnOldAdvisoryIsNoNews() async throws {
    try await simulate { rig in
      rig.publish(1...120, ago: .hours(5))
      try await rig.start(socialFeeds(advisoryKeys))
      let now = rig.clock.now.formatted(.iso8601)
      rig.internet.update { $0.social.posts[0].edited = now }
      await rig.poll()
      #expect(rig.desktop.titles == [])
    }
  }

  @Test(arguments: [("packages = ['vapor']\nseverity = 'critical'\n", ["Post 2"]), ("", [])])
  func malwareComesForNamedPackages(keys: String, expected: [String]) async throws {
    try await simulate { rig in
      rig.publish(1...1) { $0.isMalware = true }
      try await rig.start(socialFeeds(advisoryKeys + keys))
      rig.publish(2...2) { $0.isMalware = true }
      await rig.poll()
      #expect(rig.desktop.titles == expected)
    }
  }

  @Test(arguments: ["", "repository = 'a/b'\n"]) func anAdvisorySaysHowSevereItIsInPlainText(keys: String)
    async throws
  {
    try await simulate { rig in
      try await rig.start(socialFeeds(advisoryKeys + keys))
      rig.publish(1...1) { $0.severity = "critical" }
      await rig.poll()
      let told = try #require(rig.desktop.announcements.first)
      #expect(
        told.story.text == "Impact\nA crafted URL crashes it."
          && told.story.quote == "A crafted URL crashes it.")
      #expect(told.caption == "Critical severity in vapor; from f1")
    }
  }

  @Test(arguments: ["a OR b", "(a OR b) label:bug", "repo:a/b repo:c/d crash()"])
  func onlyASearchWithOperatorsIsAnAdvancedOne(query: String) async throws {
    try await simulate { rig in
      try await rig.start(socialFeeds(searchKeys.replacing("newsbell", with: query)))
      rig.publish(1...1)
      await rig.poll()
      #expect(rig.desktop.titles == ["Post 1"])
    }
  }

  @Test func aFirstPageOfRepostsHidesNoNews() async throws {
    try await simulate { rig in
      rig.publish(1...12, ago: .hours(3))
      rig.publish(13...50, ago: .hours(2)) { $0.isRepost = true }
      try await rig.start(socialFeeds(blueskyKeys))
      await rig.poll()
      rig.publish(51...51)
      await rig.poll()
      #expect(rig.desktop.titles == ["Post 51"])
    }
  }

  @Test func aPostWithAGIFIsThePost() async throws {
    let card = #"{"external":{"uri":"https://media.tenor.com/a/cat.gif?hh=1&ww=1","title":"A cat"}}"#
    let reply = #"{"feed":[{"post":{"uri":"at://d/p/k","record":{"text":"Shipped it"},"embed":\#(card)}}]}"#
    try await simulate { rig in
      let stories = try await rig.stories(from: blueskyKeys, at: authorFeed, in: reply)
      #expect(
        stories.map { [$0.headline, $0.url] } == [["Shipped it", "https://bsky.app/profile/d/post/k"]])
    }
  }

  @Test(arguments: [
    #"<p class="quote-inline">RE: <a href="https://o.example/@b/1">https://o.example/@b/1</a></p><p>So very true</p>"#,
    #"<p>So very true<span class="quote-inline"><br>RE: <a href="https://o.example/n/1">o.example/n/1</a></span></p>"#,
  ])
  func aQuotingPostHasItsOwnWordsAndLink(content: String) async throws {
    let reply = #"[{"uri":"u","url":"https://s.example/1","content":\#(jsonString(content))}]"#
    try await simulate { rig in
      let stories = try await rig.stories(from: mastodonKeys, at: timeline, in: reply)
      #expect(stories.map { [$0.headline, $0.url] } == [["So very true", "https://s.example/1"]])
    }
  }

  @Test(arguments: ["<strong>Inhaltswarnung:</strong> Finale", "Finale"])
  func aProfilesRSSShowsOnlyTheContentWarning(warning: String) throws {
    let item =
      "<link>https://s.example/@a/1</link><description><![CDATA[<p>\(warning)</p><hr /><p>He dies</p>]]></description>"
    let feed = try WebFeed(Array("<rss><channel><item>\(item)</item></channel></rss>".utf8), base: nil)
    let story = try #require(feed.stories(at: Template("a")).first)
    #expect(story.headline == "CW: Finale" && story.quote == nil)
  }

  @Test(arguments: [("mute = ['crypto']\n", "", 0), ("keywords = ['crypto']\n", "notify = 'matches'\n", 1)])
  func rulesSeeAPostsOwnWordsBesideItsCard(rules: String, keys: String, count: Int) async throws {
    let post =
      #"[{"uri":"u","content":"<p>More crypto</p>","card":{"url":"https://a.example/","title":"An article"}}]"#
    try await simulate { rig in
      rig.publish(1...1)
      try await rig.start(rules + socialFeeds(mastodonKeys + keys))
      rig.internet[timeline] = Reply(post)
      await rig.poll()
      #expect(rig.desktop.titles.count == count)
    }
  }

  @Test(arguments: [(#""security""#, ["security"]), ("true", ["draft"]), ("false", []), (#"["a"]"#, ["a"])])
  func aJSONObjectIsOneStoryWithTagsOfAnyShape(value: String, tags: [String]) async throws {
    try await simulate { rig in
      rig.internet["/one"] = Reply(#"{"id":1,"title":"One","is":{"draft":false}}"#)
      try await rig.start(
        noLists + "[feeds.j]\nsource = 'json'\nurl = 'BASE/one'\nfields = { tags = 'is.draft' }")
      rig.internet["/one"] = Reply(
        #"{"id":2,"title":"Two","is":{"draft":\#(value)},"assets":[{"title":"x"}]}"#)
      await rig.poll()
      #expect(rig.desktop.titles == ["Two"] && rig.desktop.announcements.first?.story.tags == tags)
    }
  }

  @Test(arguments: [
    ("https://a.example/p?wt_mc=rss&id=1#c", "https://a.example/p?id=1#c"),
    ("https://a.example/p?WT.mc_id=x", "https://a.example/p"),
    (
      "https://www.google.com/url?rct=j&sa=t&url=https://a.example/c%2B%2B%3Fid%3D1&ct=ga",
      "https://a.example/c++?id=1"
    ),
    (
      "https://www.google.com/search?q=https://a.example/",
      "https://www.google.com/search?q=https://a.example/"
    ),
  ])
  func aStorysLinkLeadsStraightToItsPublisher(given: String, direct: String) {
    #expect(Story(id: .hackerNews(1), kind: .story, title: "T", url: given).url == direct)
  }
}
