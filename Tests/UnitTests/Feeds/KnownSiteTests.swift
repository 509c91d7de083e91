import Config
import Feeds
import Model
import Simulation
import StandIn
import Testing

struct KnownSiteTests {
  private func googleItem(_ title: String, from site: String) -> RSSFeed.Entry {
    RSSFeed.Entry(
      title + " - The Paper", link: "https://news.google.com/rss/articles/\(site)",
      extra: "<source url='https://www.\(site)'>The Paper</source>")
  }

  @Test(arguments: [
    ("github.com/a/b.git", "https://github.com/a/b/releases.atom"),
    ("github.com/a/b/tree/main", "https://github.com/a/b/releases.atom"),
    ("github.com/a/b/tags", "https://github.com/a/b/tags.atom"),
    ("github.com/a/b/commits/dev", "https://github.com/a/b/commits/dev.atom"),
    ("github.com/a/b/commits.atom", "https://github.com/a/b/commits.atom"),
    ("github.com/a/b/discussions", "https://github.com/a/b/discussions.atom"),
    ("github.com/a/b/security/advisories", "github-advisories a/b"),
    ("github.com/ada", "https://github.com/ada.atom"),
    ("news.ycombinator.com/item?id=8863", "hn-thread 8863"),
    ("news.ycombinator.com/user?id=pg", "hn-replies pg"),
    ("github.com/a/b/pulls", "github-search repo:a/b is:pull-request"),
    ("github.com/search?q=a+b&type=issues", "github-search a b is:issue"),
    ("github.com/advisories?query=ecosystem%3Ago+severity%3Amoderate", "github-advisories go medium"),
    ("youtube.com/channel/UC1/videos", "https://www.youtube.com/feeds/videos.xml?channel_id=UC1"),
    ("www.youtube.com/watch?v=a&list=PL1", "https://www.youtube.com/feeds/videos.xml?playlist_id=PL1"),
    ("arxiv.org/list/cs.AI+cs.LG/recent", "https://rss.arxiv.org/rss/cs.AI+cs.LG"),
    (
      "news.google.com/search?q=a+%24%7BB%7D&hl=de",
      "https://news.google.com/rss/search?q=a%20%24%7BB%7D&hl=de&gl=US&ceid=US:en"
    ),
    ("pypi.org/project/ruff/", "https://pypi.org/rss/project/ruff/releases.xml"),
    ("bsky.app/profile/swift.org", "bluesky swift.org"),
    ("m.example/tags/Swift", "mastodon https://m.example swift"),
    ("m.example/@ada", "https://m.example/@ada.rss"),
    ("f.example/latest", "https://f.example/latest.rss"),
    ("f.example/t/slug/12/4", "https://f.example/t/slug/12.rss"),
    ("f.example/c/a/b/7", "https://f.example/c/a/b/7.rss"),
    ("l.example/c/rust", "https://l.example/feeds/c/rust.xml"),
    ("www.reddit.com/r/swift/.rss", "https://www.reddit.com/r/swift/.rss"),
  ])
  func anAddressInTheBrowsersBarStandsForAFeed(typed: String, keys: String) throws {
    let (address, services) = (
      try #require(Template(typedAddress: typed)), try Configuration(parsing: "").services
    )
    let draft = Link(address.text).flatMap { FeedDraft(page: $0, services: services) }
    #expect(
      (draft?.keys.map { $0.value.filter { $0 != "\"" } }.joined(separator: " ") ?? address.text) == keys)
  }

  @Test func aGoogleNewsStoryIsItsPublishers() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try rig.store.setMuted(true, site: "muted.example")
      try await rig.start(noLists + blog)
      await rig.serveBlog(
        RSSFeed.reply([
          googleItem("Up - and away", from: "paper.example"), googleItem("Other", from: "muted.example"),
        ]))
      #expect(
        rig.desktop.announcements.map { [$0.story.title, $0.story.site] } == [
          ["Up - and away", "paper.example"]
        ])
    }
  }

  @Test(arguments: [
    ("", ["new", "cross"]), ("updates = true", ["new", "cross", "replace", "replace-cross"]),
  ])
  func arXivsRevisionsAreNewsOnlyAsUpdates(more: String, expected: [String]) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(noLists + unpaced + blog + more)
      let papers = ["new", "cross", "replace", "replace-cross"].map {
        RSSFeed.Entry(
          $0, guid: $0,
          extra:
            "<arxiv:announce_type xmlns:arxiv='http://arxiv.org/schemas/atom'>\($0)</arxiv:announce_type>")
      }
      await rig.serveBlog(RSSFeed.reply(papers))
      #expect(Set(rig.desktop.titles) == Set(expected))
    }
  }

  @Test func aYouTubeFeedIsNotGivenUpForDaysOf404() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(noLists + blog + "[feeds.tube]\nurl = 'http://www.youtube.com/feeds/videos.xml'")
      await rig.run(for: .days(4))
      #expect(
        rig.complaints.joined().contains("can last for days")
          && !rig.desktop.notices.contains { $0.title.contains("tube") })
    }
  }
}
