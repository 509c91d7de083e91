import Config
import Feeds
import Foundation
import Model
import Runtime
import Settings
import Simulation
import StandIn
import Store
import Testing
import Timing
import Watcher

private let releases = ["0.1.0", "0.2.0", "0.3.0"]

private func resume(from release: String, _ check: @escaping @EventLoop (Rig) async throws -> Void)
  async throws
{
  let folder = try ScratchFolder()
  try await onLoop {
    try await check(ReleaseFixture(folder: "\(fixtures)/\(release)").resume(copyingTo: folder.state.path))
  }
}

struct ReleaseTests {
  @Test func everyReleaseHasItsFixture() throws {
    #expect(releases.last == version)
    #expect(try FileManager.default.contentsOfDirectory(atPath: fixtures).sorted() == releases + ["next"])
  }

  @Test(arguments: releases) func workGoesOnFromEachReleasesFiles(release: String) async throws {
    try await resume(from: release) { rig in
      @EventLoop func words(at output: String) -> [String] {
        rig.output(output).announcements.map { $0.story.text ?? $0.story.headline }.sorted()
      }
      await rig.run(for: .hours(1))
      #expect(words(at: "desktop") == ["Rising"], "the pause holds all but the critical rule")
      #expect(try rig.account(of: 110).contains("delivered to desktop"))
      try rig.store.setPause(nil)
      #expect(try rig.store.unpark() == 1)
      await rig.poll()
      let everyFeed = ["Article", "Comment", "Job", "Release", "Reply", "Swift", "newsbell"]
      let (queued, fresh) = (everyFeed.map { $0 + " 1" }, everyFeed.map { $0 + " 2" } + ["Swift, late"])
      #expect(words(at: "desktop") == (fresh + ["Entry 2", "Rising"]).sorted())
      #expect(words(at: "hook") == (queued + fresh).sorted())
      #expect(words(at: "phone") == ["Entry 1", "Entry 2"])
      #expect(rig.desktop.notices.isEmpty && rig.complaints.isEmpty)
      #expect(
        try rig.store.requests(
          against: try #require(rig.watcher?.configuration.quotas.first), at: rig.clock.now
        ).first == SimulatedClock.start)
    }
  }

  @Test(arguments: releases.dropFirst()) func theLaterSourcesGoOnFromEachReleasesFiles(release: String)
    async throws
  {
    try await resume(from: release) { rig in
      try rig.store.setPause(nil)
      await rig.poll()
      let everyFeed = ["advisories", "changelog", "issues", "lobsters", "sky", "status", "toots"]
      #expect(
        rig.output("gotify").announcements.compactMap(\.feed).sorted() == (everyFeed + everyFeed).sorted())
    }
  }

  @Test(arguments: releases.dropFirst()) func theInboxIsWholeInEachReleasesFiles(release: String) async throws
  {
    try await resume(from: release) { rig in
      let entries = try [110, 112].compactMap { try rig.store.inboxEntry(.hackerNews($0)) }
      #expect(entries.map(\.isSaved) == [true, false] && entries.map(\.isRead) == [false, true])
      #expect(try rig.store.digest("d")?.stories == [.hackerNews(110), .hackerNews(112)])
      #expect(try rig.store.popup(PopupID(server: "s", number: 7)) == ReleaseFixture.popup)
    }
  }

  @Test(arguments: releases.dropFirst(2)) func tasteAndDevicesAreWholeInEachReleasesFiles(release: String)
    async throws
  {
    try await resume(from: release) { rig in
      let (entry, lessons, devices) = try (
        rig.store.inboxEntry(.hackerNews(5)), rig.store.lessons(), rig.store.devices()
      )
      #expect(entry?.isLiked == false)
      #expect(lessons.compactMap(\.title).sorted() == ["Mine", "Risen", "Swift 1"])
      #expect(devices.map(\.name) == ["phone"])
    }
  }

  /// A release's own fixture is never edited, so the keys that have come since are in that of the next.
  @Test func theFixturesHaveEveryKey() throws {
    let configs = try [version, "next"].map {
      try String(contentsOfFile: "\(fixtures)/\($0)/config.toml", encoding: .utf8)
    }
    #expect(try keysNotSet(in: configs) == [])
  }

  @Test func theHashesInTheFirstReleasesFileAreStillThoseOfItsConfig() throws {
    let folder = try folder(withFixture: "0.1.0")
    defer { withExtendedLifetime(folder) {} }
    let store = try Store(path: folder.state.path)
    let configuration = try Configuration(
      parsing: String(contentsOfFile: fixtures + "/0.1.0/config.toml", encoding: .utf8),
      secrets: Secrets(environment: ["NEWSAPI_KEY": FakeNewsAPI.key]))
    let records = try store.feedRecords()
    for feed in configuration.feeds {
      #expect(
        records[feed.name]?.baseline == feed.scope
          && records[feed.name]?.setup == configuration.setup(of: feed), "\(feed.name)")
    }
    #expect(try store.outbox(.all, asUnder: configuration.revision).count(where: \.isParked) == 1)
  }
}
