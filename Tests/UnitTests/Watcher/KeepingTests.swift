import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing

struct KeepingTests {
  @EventLoop
  private func inbox(_ rig: Rig, _ shelf: Shelf = .unread) throws -> [String] {
    var titles: [String] = []
    try rig.store.scanInbox(shelf) { entry in
      titles.append(entry.story.headline)
      return true
    }
    return titles
  }

  @Test func aMuteBeatsANotifyRuleWhichBeatsAnInboxRuleWhichBeatsTheFeed() async throws {
    try await simulate { rig in
      try await rig.start(
        "keywords = 'loud'\nmute = 'never'\n" + rule("kept", "action = 'inbox'") + onlyNew + unpaced
          + "[feeds.new]\nnotify = 'all'")
      rig.internet.post(Item(1, "Never loud"), Item(2, "Loud kept"), Item(3, "Kept"), Item(4, "Plain"))
      await rig.poll()
      #expect(
        try rig.desktop.titles == ["Loud kept", "Plain"] && inbox(rig) == ["Plain", "Kept", "Loud kept"])
    }
  }

  @Test func anInboxRuleNarrowsTheListsAsANotifyRuleDoes() async throws {
    try await simulate { rig in
      try await rig.start(rule("kept", "action = 'inbox'") + onlyNew)
      rig.internet.post(Item(1, "Kept"), Item(2, "Plain"))
      await rig.poll()
      #expect(try rig.desktop.titles == [] && inbox(rig) == ["Kept"])
    }
  }

  @Test func aKeptStorySuppressesNothing() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(onlyNew + blog + "notify = 'inbox'")
      await rig.serveBlog(RSSFeed.reply(titles: ["Post", "Old"]))
      rig.internet.post(Item(1, "The post", url: "https://blog.example/post"))
      await rig.poll()
      #expect(try rig.desktop.titles == ["The post"] && inbox(rig) == ["The post", "Post"])
    }
  }

  @Test func aKeptCopyStandsUnderTheStoryWithItsLink() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(rule("post", "action = 'inbox'") + onlyNew + blog)
      await rig.serveBlog(RSSFeed.reply(titles: ["Post", "Old"]))
      rig.internet.post(Item(1, "The post", url: "https://blog.example/post"))
      await rig.poll()
      #expect(try inbox(rig) == ["Post"])
    }
  }

  @Test func aStoryOpenedWhileItWaitedReachesOtherOutputsButNotTheDesktop() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + phone)
      try rig.store.setPause(.untilResumed)
      rig.internet.post(Item(1, "Story"))
      await rig.run(for: .minutes(2))
      try rig.store.mark([.hackerNews(1)], as: .open, now: rig.clock.now)
      try rig.store.setPause(nil)
      await rig.poll()
      #expect(rig.desktop.titles == [] && rig.output("phone").titles == ["Story"])
    }
  }

  @Test func aMilestoneMovesAStoryUpAndLeavesItRead() async throws {
    try await simulate { rig in
      try await rig.start("keywords = 'news'\n" + rule("score>=100") + onlyTop)
      rig.internet.post(Item(1, "News 1"), to: ["top"])
      await rig.poll()
      try rig.store.mark([.hackerNews(1)], as: .read, now: rig.clock.now)
      for item in [Item(2, "News 2"), Item(1, "News 1", score: 100), Item(3, "News 3")] {
        rig.internet.post(item, to: ["top"])
        await rig.poll()
      }
      #expect(try inbox(rig, .all) == ["News 3", "News 1", "News 2"] && inbox(rig) == ["News 3", "News 2"])
    }
  }

  @Test func anUpdateIsUnreadAgain() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(noLists + blog + "updates = true")
      await rig.serveBlog(RSSFeed.reply([RSSFeed.Entry("Down", guid: "1", link: "https://a.example/1")]))
      try rig.store.readAll()
      await rig.serveBlog(RSSFeed.reply([RSSFeed.Entry("Up again", guid: "1", link: "https://a.example/1")]))
      #expect(try inbox(rig) == ["Up again"])
    }
  }

  @Test func aKeywordThatIsASiteIsNamed() async throws {
    try await simulate { rig in
      try await rig.start("keywords = ['Example.org', 'zig', 'rust*']\n" + onlyNew)
      rig.internet.post(Item(1, "Rusty rust"))
      await rig.poll()
      #expect(rig.desktop.announcements.map(\.explanation) == ["matched keywords: rust* and example.org"])
    }
  }

  @Test(arguments: 1...5)
  func theUnreadCountFollowsEveryChangeToTheInbox(seed: Int) async throws {
    try await simulate { rig in
      var random = SeededRandom(seed: seed)
      let store = rig.store
      var now = Date(timeIntervalSince1970: 1_800_000_000)
      let stories = (1...12).map {
        Story(id: StoryID(rawValue: "hn:\($0)"), kind: .story, title: "Story \($0)")
      }
      for _ in 1...300 {
        now += 3_600
        let (story, other) = (random.pick(stories), random.pick(stories))
        switch random.pick(Array(1...10)) {
        case 1: try store.prune(Retention(history: .hours(12), feeds: [], outputs: []), now: now)
        case 2: try store.readAll(through: store.inboxEntry(story.id)?.place ?? 0)
        case 3: try store.stand(story.id, under: other.id, at: now)
        case 4...6: try store.mark([story.id], as: random.pick(Mark.allCases), now: now)
        default:
          try store.record(story, feed: "new", rank: nil, now: now)
          try store.recordMatch(MatchInfo(rules: ["rule"]), of: story, from: "new", in: Round(start: now))
        }
        try #require(try store.count(.unread) == inbox(rig).count)
      }
    }
  }
}
