import App
import Config
import Foundation
import Model
import Page
import Rules
import Runtime
import Simulation
import StandIn
import Store
import Testing
import Text

struct PageEditTests {
  private static let unnamed = Fingerprint("Briefing", "")
  private static let briefings = "[[briefing]]\nat = '07:00'\n[[briefing]]\nat = '08:00'\n"

  /// The config is the same as the one that is expected, in all that the page can change.
  @Test(arguments: [
    (
      "", "do=set-up&keywords=a,b&topic=rust&per_day=5&at=7am",
      "keywords = ['a', 'b']\ntopics = 'rust'\ndesktop.per_day = 5\n[[briefing]]\nat = '07:00'"
    ),
    ("topics = ['ai']", "do=set-topics&had=ai&topic=rust", "topics = ['rust']"),
    ("", "do=add-rule&q=zig,odin", "keywords = ['zig', 'odin']"),
    ("", "do=add-rule&q=zig,odin&action=inbox", rule("zig OR odin", "action = 'inbox'")),
    (rule("a") + rule("b"), "do=remove-rule&key=\(Fingerprint("rule", "a").value)", rule("b")),
    ("mute = ['a', 'b']", "do=remove-word&list=mute&word=a", "mute = ['b']"),
    ("topics = ['ai', 'rust']", "do=remove-word&list=topics&word=ai", "topics = ['rust']"),
    ("", "do=set-budget&output=desktop&per_day=7", "desktop.per_day = 7"),
    ("", "do=add-briefing&at=sat,sun+10:00", "[[briefing]]\nat = 'sat,sun 10:00'"),
    (
      briefings, "do=set-briefing&key=\(unnamed)-2+Briefing&was=08:00&times=9am",
      briefings.replacing("08:", with: "09:")
    ),
    (briefings, "do=remove-briefing&key=\(unnamed)-1+Briefing&was=07:00", "[[briefing]]\nat = '08:00'"),
    (
      "", "do=add-feed&url=http://blog.test/blog&notify=inbox",
      "[feeds.a-blog]\nurl = 'http://blog.test/blog'\nnotify = 'inbox'"
    ),
    (blog, "do=remove-feed&feed=blog", ""),
    ("", "do=disable-feed&feed=top", "feeds.top.enabled = false"),
    ("", "do=enable-feed&feed=ask", "feeds.ask.enabled = true"),
    // A form from before another edit changes only what its user changed.
    (
      "topics = ['ai', 'zig']", "do=set-topics&had=ai&had=go&topic=ai&topic=rust",
      "topics = ['ai', 'zig', 'rust']"
    ),
    (
      "[[briefing]]\nat = '08:00'", "do=remove-briefing&key=\(unnamed)-1+Briefing&was=07:00",
      "[[briefing]]\nat = '08:00'"
    ),
  ])
  func eachFormMakesItsEdit(before: String, form: String, after: String) async throws {
    try await inWorkspace(before) { workspace, rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      await Visitor(in: workspace).post(form)
      let (edited, expected) = (try workspace.configuration, try Configuration(parsing: after))
      #expect(edited.rules.rules == expected.rules.rules)
      #expect(edited.briefings == expected.briefings)
      #expect(edited.allFeeds == expected.allFeeds)
      #expect(edited.outputs == expected.outputs)
    }
  }

  @Test func aSiteIsUnmuted() async throws {
    try await inWorkspace { workspace, rig in
      try rig.store.setMuted(true, site: "a.example")
      await Visitor(in: workspace).post("do=unmute-site&site=a.example")
      #expect(try rig.store.mutedSites() == [])
    }
  }

  @Test func removingTheLastKeywordWarnsThatEveryStoryWillCome() async throws {
    try await inWorkspace("keywords = 'a'") { workspace, _ in
      let view = await Visitor(in: workspace).post("do=remove-word&list=keywords&word=a")
      #expect(view.contains("every Hacker News story is announced again"))
    }
  }

  @Test(arguments: [("read=hn:1&save=hn:9", 1), ("read=hn:1", 0), ("digest=d", 0)])
  func marksAreMadeAllOrNone(form: String, unread: Int) async throws {
    try await inWorkspace { workspace, rig in
      try await rig.start(onlyNew)
      rig.internet.post(Item(1, "Story"))
      await rig.poll()
      try rig.store.saveDigest("d", title: "D", stories: [.hackerNews(1)], now: rig.clock.now)
      await Visitor(in: workspace).post(form, to: "/mark")
      #expect(try rig.store.count(.unread) == unread)
    }
  }

  @Test(arguments: [0, 1_001, nil] as [UInt32?])
  func neitherLinkNorCookieAdmitsAnotherUser(user: UInt32?) async throws {
    try await inWorkspace { workspace, _ in
      #expect(await Visitor(in: workspace, as: user).get("/").status == 403)
      #expect(await Visitor(in: workspace).get("/", as: user).status == 403)
    }
  }

  @Test func aSecretLinkIsFilledInOnlyWhenItIsOpened() async throws {
    try await simulate { rig in
      rig.secrets = ["FEED": "http://blog.test/s3cret99/rss"]
      let config = noLists + "[feeds.blog]\nurl = '${FEED}'"
      rig.internet["/s3cret99/rss"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(config)
      rig.internet["/s3cret99/rss"] = RSSFeed.reply([RSSFeed.Entry("Post", link: "1")])
      await rig.poll()
      let visitor = await Visitor(in: try SimulatedWorkspace(config: config, rig: rig))
      let inbox = String(decoding: await visitor.get("/").body, as: UTF8.self)
      #expect(!inbox.contains("s3cret99"))
      let id = try #require(
        inbox.firstMatch(of: /href="\/open\?id=([^"]+)"/).flatMap { String($0.1).percentDecoded })
      #expect(await visitor.get("/open", ["id": id]).headers["Location"] == "http://blog.test/s3cret99/1")
    }
  }
}

struct PageInterestTests {
  private let config =
    "topics = ['down']\n[[interest]]\nname = 'down'\nabout = 'old'\nwords = ['outage', 'incident']\n"

  private func interest(after form: String, from config: String) async throws -> (Interest?, [String]) {
    try await onLoop {
      let workspace = try SimulatedWorkspace(config: config, rig: Rig())
      await Visitor(in: workspace).post(form, to: "/interest")
      return try (workspace.configuration.catalog.interests.first, workspace.configuration.topics)
    }
  }

  @Test func oneScreenMakesAndFollowsAnInterest() async throws {
    let (made, topics) = try await interest(
      after: "do=save-interest&name=Down&words=outage,+root+cause", from: "")
    #expect(made?.words.map(\.text) == ["outage", "root cause"])
    #expect(topics == ["down"])
  }

  @Test func aStaleFormChangesOnlyWhatItsUserDid() async throws {
    let form = "do=save-interest&edit=down&had_words=outage&words=downtime&had_about=older&about=older"
    let (changed, _) = try await interest(after: form, from: config)
    #expect(changed?.words.map(\.text) == ["incident", "downtime"])
    #expect(changed?.about == "old")
  }

  @Test func anEmptiedAboutIsRemoved() async throws {
    let form = "do=save-interest&edit=down&had_words=outage&words=outage&had_about=old"
    let changed = try #require(try await interest(after: form, from: config).0)
    #expect(changed.about == nil)
  }

  @Test func removingAnInterestUnfollowsIt() async throws {
    let (left, topics) = try await interest(after: "do=remove-interest&edit=down", from: config)
    #expect(left == nil)
    #expect(topics == [])
  }

  @Test func thePreviewShowsWhatEachWordCatches() async throws {
    try await simulate { rig in
      rig.internet.post(
        Item(1, "An <outage>", time: rig.unixTime - 60), Item(2, "Gardens", time: rig.unixTime))
      let visitor = await Visitor(in: try SimulatedWorkspace(config: "", rig: rig))
      let html = String(
        decoding: await visitor.get("/interest/preview", ["words": "outage, sync"]).body, as: UTF8.self)
      #expect(
        html.matches(of: /class="name">(\w+)<.*?(\d) stor/).map { "\($0.1) \($0.2)" } == [
          "outage 1", "sync 0",
        ])
      #expect(html.contains("An &lt;outage&gt;"))
    }
  }
}
