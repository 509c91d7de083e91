import Config
import Foundation
import Model
import Simulation
import Store
import Testing

struct MigrationTests {
  private let schema = "SELECT name, rootpage, sql FROM sqlite_master ORDER BY name"

  @Test func whatWasSavedCountsAsLiked() throws {
    let folder = try folder(withFixture: "0.2.0")
    #expect(
      try Store(path: folder.state.path).lessons() == [Lesson(.like, title: "Swift 1", site: "example.org")])
  }

  @Test func thereAreAtMost26Tables() throws {
    let folder = try folder(withFixture: "0.2.0")
    try Store(path: folder.state.path).close()
    #expect(try folder.state.query("SELECT name FROM sqlite_master WHERE type = 'table'").count <= 26)
  }

  @Test(arguments: ["0.1.0", "0.2.0", "0.3.0"]) func aMigratedFileIsLaidOutAsANewOne(release: String) throws {
    let (migrated, new) = (try folder(withFixture: release), try ScratchFolder())
    for folder in [migrated, new] { try Store(path: folder.state.path).close() }
    #expect(try migrated.state.query(schema) == new.state.query(schema))
  }

  @Test(arguments: ["0.1.0", "0.2.0", "0.3.0"]) func noRowRefersToAMissingOne(release: String) throws {
    let folder = try folder(withFixture: release)
    try Store(path: folder.state.path).close()
    #expect(try folder.state.query("PRAGMA foreign_key_check") == [])
  }

  @Test func aCopyOfTheOldFormatIsKept() throws {
    let folder = try folder(withFixture: "0.2.0")
    let before = try folder.state.query("SELECT * FROM outbox")
    try Store(path: folder.state.path).close()
    #expect(try StateFile(path: folder.state.path + ".format-4").query("SELECT * FROM outbox") == before)
  }

  @Test(arguments: [(29, true), (31, false)]) func theCopyGoesAfterAMonth(days: Int, isKept: Bool) throws {
    let folder = try folder(withFixture: "0.2.0")
    try Store(path: folder.state.path).prune(
      Retention(history: .days(30), feeds: [], outputs: []), now: Date() + .days(days))
    #expect(folder.names.contains("state.db.format-4") == isKept)
  }

  private func migrated(after change: String, _ check: (Store) throws -> Void) throws {
    let folder = try folder(withFixture: "0.2.0")
    try folder.state.query(change)
    try check(Store(path: folder.state.path))
  }

  @Test func aSavedStoryThatOutlivedItsAnnouncementKeepsWhatMatched() throws {
    try migrated(after: "DELETE FROM announcements; DELETE FROM matched_terms") { store in
      let entry = try store.inboxEntry(.hackerNews(110))
      #expect(entry?.announcement.explanation == "matched keywords: swift")
    }
  }

  @Test func aStoryThatWasOpenedWhileItWaitedIsNotCalledDelivered() throws {
    let event = "'hn:110', NULL, 1772460000000, 'not sent to desktop: it was opened while it waited'"
    try migrated(after: "INSERT INTO events VALUES (\(event))") { store in
      let outputs = try store.history.first { $0.entry.story.id == .hackerNews(110) }?.outputs
      #expect(outputs == ["desktop": "read", "hook": "waiting"])
    }
  }

  @Test func aGroupedStoryBecomesDue() throws {
    try migrated(
      after: "INSERT INTO grouped SELECT story, output, round, 'hn:110' FROM outbox WHERE story = 'hn:112'"
    ) {
      let entry = try #require(try $0.outbox(.story(.hackerNews(112))).first)
      #expect(entry.first == .hackerNews(110))
      #expect(entry.due == entry.queuedAt + .hours(12))
    }
  }

  @Test func aQueuedBriefingStaysOne() throws {
    try migrated(
      after: "INSERT INTO briefed SELECT id, 'Noon' FROM outbox WHERE story = 'hn:5' OR story = 'hn:110'"
    ) {
      let entry = try #require(try $0.outbox(.story(.hackerNews(110))).first)
      #expect(entry.briefing.map(Briefing.name(inKey:)) == "Noon")
    }
  }

  @Test func theOldInboxCanBeSearched() throws {
    try migrated(after: "SELECT 1") { store in
      var found: [StoryID] = []
      try store.scanInbox(.all, narrowedTo: Configuration(parsing: "keywords = 'swift'").rules) {
        found.append($0.story.id)
        return true
      }
      #expect(found == [.hackerNews(110)])
    }
  }
}
