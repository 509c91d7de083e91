import Foundation
import Harness
import StandIn
import Testing

struct AddTests {
  private let sandbox: Sandbox
  private let news = Reply(
    "<html><title>Acme News</title><nav><a href=/>Home</a></nav><a href=/1>One</a> <a href=/2>Two</a>")

  init() throws { sandbox = try Sandbox(config: noLists) }

  private func feeds(_ field: String) throws -> [String] {
    (try sandbox.run("check", "--json").objects.first?["feeds"] as? [[String: Any]] ?? []).compactMap {
      $0[field] as? String
    }
  }

  @Test func aPageWithNoFeedIsWatchedAndShowsWhatWasFound() throws {
    sandbox.internet["/news"] = news
    let said = try sandbox.run("add", sandbox.base + "/news").output
    #expect(said.contains("One  \(sandbox.base)/1") && !said.contains("Home"))
    #expect(try feeds("source") == ["page"] && feeds("name") == ["acme-news"])
  }

  @Test func addingAKnownFeedAgainAppliesTheOptions() throws {
    sandbox.internet["/feed"] = RSSFeed.reply(titles: ["Old"])
    try sandbox.run("add", sandbox.base + "/feed", "--tag", "Work")
    try sandbox.run(
      "add", sandbox.base + "/feed", "--notify", "matches", "--tag", "work,dev", "--urgency", "high")
    let config = contents(of: sandbox.configPath)
    for line in [#"notify = "matches""#, #"urgency = "high""#, #"tags = ["Work", "dev"]"#] {
      #expect(config.contains(line))
    }
  }

  @Test(arguments: [
    ("<rss><channel><title>For s3cret0token</title></channel></rss>", ""),
    ("<html><title>For s3cret0token</title><a href=/1>One</a>", "--page"),
  ])
  func aSecretInATitleStaysOutOfTheFeedsName(body: String, option: String) throws {
    sandbox.environment["TOKEN"] = "s3cret0token"
    sandbox.internet["/s3cret0token"] = Reply(body)
    let said = try sandbox.shell("$newsbell add '\(sandbox.base)/${TOKEN}' \(option)").output
    #expect(said.contains("Added") && !(said + contents(of: sandbox.configPath)).contains("s3cret"))
  }

  @Test func aPageThatRepeatsNothingComesWithAdvice() throws {
    sandbox.internet["/news"] = Reply(
      "<html><p>We have <a href=/1>a plan</a> now, and after that <a href=/2>another</a>, we hope.")
    let added = try sandbox.run("add", sandbox.base + "/news")
    #expect((added.output + added.errors).contains("repeats no post, release or row"))
  }

  @Test(arguments: [
    ("<footer><a href=/feeds/zig.atom>Feed</a></footer>", "/feeds/zig.atom"), ("", "/zig/index.xml"),
  ])
  func aSectionsOwnFeedComesBeforeTheSites(body: String, path: String) throws {
    sandbox.internet["/zig/"] = Reply(
      "<html><link rel=alternate type=application/rss+xml href=/all.xml>" + body)
    for feed in ["/all.xml", path] { sandbox.internet[feed] = RSSFeed.reply(titles: ["A"]) }
    try sandbox.run("add", sandbox.base + "/zig/")
    #expect(try feeds("url") == [sandbox.base + path])
  }

  @Test(arguments: [(["/1", "/2"], "/other/cves.xml"), (["/1", "/2", "/3"], "/all.xml")])
  func theFeedThatListsWhatThePageDoesIsItsOwn(links: [String], path: String) throws {
    let body = (links + ["/other/cves.xml"]).map { "<a href=\($0)>A</a>" }.joined()
    sandbox.internet["/security/"] = Reply(
      "<html><link rel=alternate type=application/rss+xml href=/all.xml>" + body)
    for (feed, count) in [("/all.xml", 3), ("/other/cves.xml", 2)] {
      sandbox.internet[feed] = RSSFeed.reply((1...count).map { RSSFeed.Entry("A", link: "/\($0)") })
    }
    try sandbox.run("add", sandbox.base + "/security/")
    #expect(try feeds("url") == [sandbox.base + path])
  }

  @Test func aPostsCommentsAreNotTakenForItsSection() throws {
    sandbox.internet["/hello/"] = Reply("<html><link rel=alternate type=application/rss+xml href=/all.xml>")
    sandbox.internet["/all.xml"] = RSSFeed.reply(titles: ["A"])
    sandbox.internet["/hello/feed"] = RSSFeed.reply([
      RSSFeed.Entry("Von Ada", link: "http://a.test/hello/#comment-1")
    ])
    try sandbox.run("add", sandbox.base + "/hello/")
    #expect(try feeds("url") == [sandbox.base + "/all.xml"])
  }

  @Test func aStatusPageIsFollowedThroughEachChangeAtOnce() throws {
    sandbox.internet["/"] = Reply("<html><link rel=alternate type=application/atom+xml href=/history.atom>")
    sandbox.internet["/history.atom"] = RSSFeed.reply(titles: ["A"])
    try sandbox.run("add", sandbox.base + "/")
    #expect(contents(of: sandbox.configPath).contains("updates = true\nurgency = \"high\""))
  }

  @Test(arguments: [
    ("github.com/search?q=zig&type=repositories", "a search for issues"),
    ("github.com/a/b/issues/7", "releases"), ("github.com/a/b/commits?author=z", "commits"),
    ("github.com/a/rss/actions", "tags"),
    ("news.ycombinator.com/show", "[feeds.show]"), ("bsky.app/search?q=a", "a profile's posts"),
    ("youtube.com/watch?v=a", "a channel"), ("lobste.rs/~ada", "with a tag"),
  ])
  func anotherPageOfAKnownSiteIsRefusedWithWhatCanBeWatched(address: String, offer: String) throws {
    let added = try sandbox.run("add", address)
    #expect(added.status == 1 && added.errors.contains(offer) && sandbox.server.connectionCount == 0)
  }

  @Test func whatFreshRSSScrapesIsAPageFeedOrAWarning() throws {
    let outlines = [("HTML+XPath", "//article"), ("HTML+XPath", "//a["), ("JSON+DotNotation", "")]
      .enumerated().map {
        "<outline text='f\($0)' type='\($1.0)' xmlUrl='http://a.test/\($0)' frss:xPathItem='\($1.1)'/>"
      }
    let opml = "<opml xmlns:frss='https://freshrss.org/opml'><body>\(outlines.joined())</body></opml>"
    try opml.write(toFile: sandbox.configPath + ".opml", atomically: false, encoding: .utf8)
    let imported = try sandbox.run("import", sandbox.configPath + ".opml")
    #expect(
      try feeds("source") == ["page"] && contents(of: sandbox.configPath).contains(#"items = "//article""#))
    #expect(imported.errors.contains("skipped `f1`") && imported.errors.contains("skipped `f2`"))
  }

  @Test func aBlogsTagPageIsNotTakenForMastodons() throws {
    sandbox.internet["/tags/zig"] = Reply("<html><link rel=alternate type=application/rss+xml href=/zig.xml>")
    sandbox.internet["/zig.xml"] = RSSFeed.reply(titles: ["A"])
    try sandbox.run("add", sandbox.base + "/tags/zig", sandbox.base + "/tags/swift")
    #expect(try feeds("source") == ["web", "mastodon"])
  }

  @Test func aYouTubeHandleIsFollowedToItsChannel() throws {
    sandbox.internet["/@nasa"] = Reply("<html><link rel=canonical href=http://www.youtube.com/channel/UC1>")
    sandbox.internet["/feeds/videos.xml"] = RSSFeed.reply(titles: ["A"])
    try sandbox.run("add", "http://www.youtube.com/@nasa")
    #expect(try feeds("url") == ["http://www.youtube.com/feeds/videos.xml?channel_id=UC1"])
  }

  @Test func oneBadAddressCostsNoneOfTheOthers() throws {
    sandbox.internet["/news"] = news
    let added = try sandbox.run(
      "add", sandbox.base + "/nowhere", sandbox.base + "/news", "--page", "--tag", "a", "--tag", "b")
    #expect(added.status == 1 && contents(of: sandbox.configPath).contains(#"tags = ["a", "b"]"#))
  }

  @Test func noCheckFetchesNothing() throws {
    try sandbox.run("add", "--no-check", "github.com/a/b", "bsky.app/profile/a.example")
    #expect(try feeds("source") == ["web", "bluesky"] && sandbox.server.connectionCount == 0)
  }

  @Test(arguments: [200, 403])
  func redditComesWithAWarning(status: Int) throws {
    sandbox.internet["/r/swift/.rss"] = Reply(data: RSSFeed.reply(titles: ["A"]).body, status: status)
    let added = try sandbox.run("add", "http://www.reddit.com/r/swift/.rss")
    #expect(added.errors.contains("Reddit refuses") && (added.status == 0) == (status == 200))
  }

  @Test func mentionsAddsThreeSearchesOnce() throws {
    for _ in 1...2 { try sandbox.run("mentions", "Ada", "Lovelace") }
    #expect(try feeds("source").sorted() == ["github-search", "hn-search", "web"])
    #expect(contents(of: sandbox.configPath).ranges(of: #"tags = ["mentions"]"#).count == 3)
  }
}
