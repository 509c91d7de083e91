import Delivery
import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing

struct RetentionTests {
  private let shortHistory = "[state]\nhistory = '1d'\n"

  @Test func onlyReadStoriesThatAreNotSavedLeaveWithTheHistory() async throws {
    try await simulate { rig in
      try await rig.start(onlyTop + shortHistory)
      rig.internet.post(Item(1, "Saved"), Item(2, "Read"), Item(3, "Unread"), to: ["top"])
      await rig.poll()
      try rig.store.mark([.hackerNews(1)], as: .save, now: rig.clock.now)
      try rig.store.mark([.hackerNews(1), .hackerNews(2)], as: .read, now: rig.clock.now)
      await rig.run(for: .days(2))
      #expect(try rig.store.titles(on: .all).sorted() == ["Saved", "Unread"])
    }
  }

  @Test func anUnreadStoryOutlastsItsFeedAndKeepsItsCause() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start("keywords = 'post'\n" + onlyTop + blog + shortHistory)
      await rig.serveBlog(RSSFeed.reply(titles: ["Post", "Old"]))
      let id = try #require(rig.desktop.announcements.first?.story.id)
      try await rig.reload(onlyTop + shortHistory)
      try rig.store.prune(
        Retention(history: .days(1), feeds: [], outputs: []), now: rig.clock.now + .days(100))
      #expect(try rig.store.inboxEntry(id)?.announcement.explanation == "from blog; matched keywords: post")
    }
  }

  @Test(arguments: [(false, []), (true, ["Story"])])
  func onAServerDeliveredStoriesLeaveUntilOneIsMarked(marks: Bool, left: [String]) async throws {
    try await simulate { rig in
      try await rig.start(onlyTop + noDesktop + phone + shortHistory)
      rig.internet.post(Item(1, "Story"), to: ["top"])
      await rig.poll()
      if marks { try rig.store.mark([.hackerNews(1)], as: .unread, now: rig.clock.now) }
      await rig.run(for: .days(2))
      #expect(try rig.store.titles(on: .all) == left)
    }
  }

  @Test(arguments: [("enabled = false\n", ["Story"]), (nil, [])] as [(String?, [String])])
  func aQueueStaysWhileItsOutputIsInTheConfig(setting: String?, delivered: [String]) async throws {
    try await simulate { rig in
      try await rig.start(onlyTop + shortHistory + phone)
      rig.output("phone").failure = DeliveryError("down", kind: .unavailable)
      rig.internet.post(Item(1, "Story"), to: ["top"])
      await rig.poll()
      try await rig.reload(onlyTop + shortHistory + (setting.map { phone + $0 } ?? ""))
      await rig.run(for: .days(3))
      rig.output("phone").failure = nil
      try await rig.reload(onlyTop + shortHistory + phone)
      #expect(rig.output("phone").titles == delivered)
    }
  }

  @Test func pastTheLimitTheOldestUnreadLeaveUnlessSaved() throws {
    let (store, now) = (try Store.inMemory(), SimulatedClock.start)
    for number in 1...5 {
      let story = Story(id: .hackerNews(number), kind: .story, title: "\(number)")
      try store.record(story, feed: "new", rank: nil, now: now)
      try store.recordMatch(MatchInfo(), of: story, from: "new", in: Round(start: now))
    }
    try store.mark([.hackerNews(1)], as: .save, now: now)
    var retention = Retention(history: .days(30), feeds: [], outputs: [])
    retention.mostUnread = 3
    #expect(try store.prune(retention, now: now) == 2)
    #expect(try store.titles(on: .unread) == ["5", "4", "1"])
  }

  @Test func allThatIsOldAndReadLeavesNoRowBehind() async throws {
    let folder = try ScratchFolder()
    try await onLoop {
      let rig = try Rig(store: Store(path: folder.state.path))
      try await rig.start(onlyTop + rule("score>=1"))
      rig.internet.post(Item(1, "Acme buys Widgetco"), to: ["top"])
      await rig.poll()
      try rig.store.readAll()
      rig.internet.update { $0.lists["top"] = [2] }
      await rig.poll()
      try rig.store.prune(
        Retention(history: .days(30), feeds: ["top"], outputs: ["desktop"]), now: rig.clock.now + .days(91))
    }
    let tables = ["stories", "announcements", "deliveries", "milestones", "inbox", "headlines", "events"]
    #expect(
      try folder.state.query(tables.map { "SELECT 1 FROM \($0);" }.joined() + "SELECT key FROM ids") == [
        "hn:2"
      ])
  }

  @Test func anUpdateThatDropsItsLastTagIsSentWithoutIt() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply([
        RSSFeed.Entry("Down", guid: "1", link: "https://a.example/", extra: "<category>open</category>")
      ])
      try await rig.start(noLists + blog + "updates = true")
      await rig.serveBlog(RSSFeed.reply([RSSFeed.Entry("Up again", guid: "1", link: "https://a.example/")]))
      #expect(rig.desktop.announcements.map(\.story.tags) == [[]])
    }
  }
}
