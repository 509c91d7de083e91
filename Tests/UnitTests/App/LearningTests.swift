import Config
import Feeds
import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing

@testable import App

struct LearningTests {
  private static let (farming, kernel) = (
    "Farming potatoes without pesticides", "Linux kernel scheduler internals"
  )

  /// With an inbox of the two stories, of which the kernel's has more points.
  private func withInbox(
    _ more: String = "", _ body: @escaping @EventLoop (Actions, Rig) async throws -> Void
  ) async throws {
    let config = more + "\n" + onlyNew + unpaced
    try await inWorkspace(config) { workspace, rig in
      rig.internet.post(Item(1, "Old"))
      try await rig.start(config)
      rig.internet.post(Item(2, Self.farming, url: "https://a.example/", score: 60, time: 1))
      rig.internet.post(Item(3, Self.kernel, url: "https://b.example/", score: 90, time: 1))
      await rig.poll()
      try await body(Actions(in: workspace), rig)
    }
  }

  private func bookmarks(_ titles: [String]) throws -> [Bookmark] {
    let rows = titles.enumerated().map { "https://site\($0).example/,\($1),\(1_000_000_000 + $0)" }
    return try Bookmark.list(in: Array((["url,title,time"] + rows).joined(separator: "\n").utf8))
  }

  @Test func bookmarksReorderTheInboxAndEnterNone() async throws {
    try await withInbox { actions, rig in
      #expect(try rig.best == [Self.kernel, Self.farming])
      let result = try actions.like(bookmarks(gardening))
      #expect(result.message == "Took 6 bookmarks.")
      #expect(try rig.best == [Self.farming, Self.kernel])
    }
  }

  @Test func theyReachWhatIsAnnouncedLater() async throws {
    try await withInbox { actions, rig in
      _ = try actions.like(bookmarks(gardening))
      rig.internet.post(Item(4, "Watering an orchard", score: 60, time: 1))
      await rig.poll()
      #expect(try #require(rig.desktop.announcements.last).priority > Announcement.ordinaryPriority + 5)
    }
  }

  @Test func onlyTheNewestCount() async throws {
    try await withInbox { actions, rig in
      let result = try actions.like(
        bookmarks(Array(repeating: Self.kernel, count: 400) + Array(repeating: gardening, count: 50).joined())
      )
      #expect(result.message == "Took 700 bookmarks; the newest 300 count.")
      #expect(try !rig.store.lessons().contains { $0.title == Self.kernel })
    }
  }

  @Test func bookmarksNeverCrowdOutALike() async throws {
    try await withInbox { actions, rig in
      _ = try actions.mark([(.hackerNews(2), .like)])
      await rig.run(for: .minutes(1))
      let rows = (1...300).map { "https://site\($0).example/\n" }.joined()
      _ = try actions.like(Bookmark.list(in: Array(("url\n" + rows).utf8)))
      #expect(try rig.store.lessons().first?.title == Self.farming)
    }
  }

  @Test func aDislikeOverrulesTheStorysBookmark() async throws {
    try await withInbox { actions, rig in
      _ = try actions.like(Bookmark.list(in: Array("url\nhttps://a.example/\n".utf8)))
      _ = try actions.mark([(.hackerNews(2), .dislike)])
      #expect(try rig.store.lessons().map(\.signal) == [.dislike])
    }
  }

  @Test func forgettingRestoresThePriorities() async throws {
    try await withInbox { actions, rig in
      _ = try actions.like(bookmarks(gardening))
      _ = try actions.mark([(.hackerNews(2), .save)])
      _ = try actions.forgetTaste()
      let entry = try #require(try rig.store.inboxEntry(.hackerNews(2)))
      #expect(entry.announcement.priority == Announcement.ordinaryPriority && entry.isSaved)
    }
  }

  @Test func turningItOffRestoresThem() async throws {
    try await withInbox { actions, rig in
      _ = try actions.like(bookmarks(gardening))
      try await rig.reload("attention.taste = false\n" + onlyNew)
      #expect(try rig.best == [Self.kernel, Self.farming])
    }
  }

  @Test(arguments: [
    ([Mark.save], [Lesson.Signal.like]), ([.open], [.open]), ([.save, .dislike], [.dislike]),
    ([.like, .unlike], []),
    ([.open, .save, .unsave], [.open]), ([.read], []), ([.dislike, .save], [.like]),
  ])
  func marksTeach(marks: [Mark], signals: [Lesson.Signal]) async throws {
    try await withInbox { actions, rig in
      _ = try actions.mark(marks.map { (.hackerNews(2), $0) })
      #expect(try rig.store.lessons().map(\.signal) == signals)
    }
  }

  @Test(arguments: [(Mark.dislike, 2), (.read, 0)])
  func theDaemonHearsOfAnOpinionAndOfItsUndoing(mark: Mark, refreshes: Int) async throws {
    try await withInbox { actions, _ in
      _ = try actions.undo(actions.mark([(.hackerNews(2), mark)]))
      #expect((actions.workspace as? SimulatedWorkspace)?.refreshes == refreshes)
    }
  }

  @Test func likesAndDislikesOutlastTheHistory() async throws {
    try await withInbox { actions, rig in
      _ = try actions.mark([(.hackerNews(2), .like), (.hackerNews(3), .dislike)])
      try actions.readAll()
      try rig.store.prune(
        Retention(history: .days(1), feeds: [], outputs: []), now: rig.clock.now + .days(400))
      #expect(try rig.store.titles(on: .all) == [Self.farming] && rig.store.lessons().count == 2)
    }
  }

  @Test func whyNamesTheNearestLikedStory() async throws {
    try await withInbox { actions, rig in
      _ = try actions.like(bookmarks(coins + gardening.prefix(1)))
      let account = try Account(
        of: .hackerNews(2), in: rig.store, configuration: rig.watcher?.configuration, under: nil)
      #expect(account.priorityAccount?.last == "the nearest story that you liked is \"\(gardening[0])\"")
    }
  }

  @Test func whyNamesNoLikeThatHasNothingToDoWithTheStory() async throws {
    try await withInbox { actions, rig in
      _ = try actions.like(bookmarks(gardening))
      let account = try Account(
        of: .hackerNews(3), in: rig.store, configuration: rig.watcher?.configuration, under: nil)
      #expect(account.priorityAccount?.contains { $0.contains("nearest") } == false)
    }
  }

  @Test func theReportHasWhatCountsForAndAgainst() async throws {
    try await withInbox { actions, rig in
      _ = try actions.like(bookmarks(coins))
      _ = try actions.mark([(.hackerNews(3), .dislike)])
      let rows = try #require(try TasteReport(store: rig.store)).rows
      #expect(rows.first { $0.type == .word }?.name == "bitcoin")
      #expect(rows.contains { $0.name == "b.example" && $0.taste < 0 })
    }
  }
}
