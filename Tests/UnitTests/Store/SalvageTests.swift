import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing

let fixtures = URL(fileURLWithPath: #filePath).appendingPathComponent("../../../Fixtures").standardized.path

/// A folder whose state file is a copy of that release's fixture.
func folder(withFixture release: String) throws -> ScratchFolder {
  let folder = try ScratchFolder()
  try FileManager.default.copyItem(atPath: "\(fixtures)/\(release)/state.db", toPath: folder.state.path)
  return folder
}

extension Store {
  var history: [PastAnnouncement] {
    get throws {
      var all: [PastAnnouncement] = []
      try scanAnnouncements {
        all.append($0)
        return true
      }
      return all
    }
  }

  func titles(on shelf: Shelf) throws -> [String] {
    var titles: [String] = []
    try scanInbox(shelf) {
      titles.append($0.story.headline)
      return true
    }
    return titles
  }
}

struct SalvageTests {
  @Test func zeroingEachPageInTurnLosesOnlyWhatWasOnIt() async throws {
    #expect(try await onLoop { try await DamageTrial(stories: 60).faults } == [])
  }

  @Test(arguments: ["0.1.0", "0.2.0", "0.3.0"])
  func eachFormatIsSalvagedWholeWithoutItsHeaderOrAnIndex(release: String) throws {
    let sound = try folder(withFixture: release)
    let pages = [1] + (try sound.state.pagesWithoutRows().prefix(3))
    let expected = try Store(path: sound.state.path).history
    for page in pages {
      let damaged = try folder(withFixture: release)
      try damaged.state.zero(page: page)
      #expect(try Store(salvaging: damaged.state.path, now: Date()).history == expected, "page \(page)")
    }
  }

  @Test(arguments: 1...20) func randomBytesNeverTrap(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let folder = try folder(withFixture: "0.2.0")
    try Store(path: folder.state.path).close()
    var bytes = [UInt8](try Data(contentsOf: URL(fileURLWithPath: folder.state.path)))
    for _ in 0..<3_000 {
      let offset = random.pick([random.number(in: 0...40), random.number(in: 3_000...4_095)])
      bytes[random.number(in: 0...bytes.count / 4_096 - 1) * 4_096 + offset] = UInt8(
        random.number(in: 0...255))
    }
    bytes.replaceSubrange(0..<100, with: repeatElement(0, count: 100))
    try Data(bytes).write(to: URL(fileURLWithPath: folder.state.path))
    try Store(salvaging: folder.state.path, now: Date()).verify()
  }

  private func zeroRoot(of table: String, in folder: ScratchFolder) throws {
    let page = try folder.state.query("SELECT rootpage FROM sqlite_master WHERE name = '\(table)'")
    try folder.state.zero(page: try #require(page.last.flatMap(Int.init)))
  }

  @Test func aFeedWhoseRecordIsLostStillKnowsWhatIsNew() async throws {
    let folder = try ScratchFolder()
    try await onLoop {
      let rig = try Rig(store: Store(path: folder.state.path))
      rig.internet.post(Item(1, "Old"))
      try await rig.start(onlyNew + unpaced)
      await rig.watcher?.stop()
      rig.store.close()
      try zeroRoot(of: "feeds", in: folder)
      rig.internet.post(Item(2, "Meanwhile"))
      rig.store = try Store(salvaging: folder.state.path, now: rig.clock.now)
      try await rig.start()
      await rig.run(for: .minutes(2))
      #expect(rig.desktop.titles == ["Meanwhile"])
    }
  }

  @Test func storiesThatCouldNotBeReadAreCounted() throws {
    let folder = try folder(withFixture: "0.2.0")
    try Store(path: folder.state.path).close()
    try zeroRoot(of: "stories", in: folder)
    let store = try Store(salvaging: folder.state.path, now: Date())
    let lost = try 16 - store.count(.unread)
    #expect(lost > 0 && store.ownSalvage?.lost == lost)
  }

  @Test func damageUnderARunningDaemonIsSalvagedAndTold() async throws {
    let folder = try ScratchFolder()
    try await onLoop {
      let rig = try Rig(store: Store(path: folder.state.path))
      try await rig.start(onlyNew + unpaced)
      rig.internet.post(Item(1, "Before"))
      await rig.poll()
      let page = try folder.state.query(
        "PRAGMA wal_checkpoint(TRUNCATE); SELECT rootpage FROM sqlite_master WHERE name = 'events_story'")
      try folder.state.zero(page: try #require(page.last.flatMap(Int.init)))
      rig.store.releaseMemory()
      rig.internet.post(Item(2, "After"))
      await rig.run(for: .minutes(3))
      #expect(rig.desktop.titles == ["Before", "After"])
      #expect(rig.desktop.notices.last?.body.contains("1 unread") == true)
    }
  }
}
