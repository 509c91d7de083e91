import Delivery
import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing

/// What becomes of a story that is read or muted while it waits.
struct WaitingTests {
  private let config = onlyNew + phone + "[outputs.push]\ntype = 'ntfy'\nurl = 'BASE/topic'\n"

  @EventLoop
  private func hold(_ titles: String..., in rig: Rig, while change: @EventLoop () async throws -> Void)
    async throws
  {
    try await rig.start(config)
    try rig.store.setPause(.untilResumed)
    for (index, title) in titles.enumerated() {
      rig.internet.post(Item(index + 1, title, time: rig.unixTime))
    }
    await rig.run(for: .minutes(2))
    try await change()
    try rig.store.setPause(nil)
    await rig.poll()
  }

  @Test func oneThatIsReadReachesOnlyOutputsWithOtherReaders() async throws {
    try await simulate { rig in
      try await hold("Story", in: rig) { try rig.store.readAll() }
      #expect(
        try rig.store.history.map(\.outputs) == [["desktop": "read", "push": "read", "phone": "delivered"]])
      #expect(["desktop", "push", "phone"].map { rig.output($0).titles } == [[], [], ["Story"]])
    }
  }

  @Test func oneThatIsUnreadAgainIsSent() async throws {
    try await simulate { rig in
      try await hold("Story", in: rig) {
        for mark in [Mark.read, .unread] {
          try rig.store.mark([.hackerNews(1)], as: mark, now: rig.clock.now)
        }
      }
      #expect(rig.desktop.titles == ["Story"])
    }
  }

  @Test(arguments: ["mute = 'story'\n", rule("by:ada", "action = 'mute'")])
  func oneThatIsMutedIsSentNowhere(mute: String) async throws {
    try await simulate { rig in
      try await hold("Story", in: rig) { try await rig.reload(mute + config) }
      #expect(
        try rig.store.history.map(\.outputs) == [["desktop": "muted", "push": "muted", "phone": "muted"]])
      #expect(try rig.account(of: 1).contains("not sent to phone: while it waited, it was muted"))
    }
  }

  @Test func aMuteOfOldStoriesSparesOneThatHasOnlyWaited() async throws {
    try await simulate { rig in
      try await hold("Story", in: rig) {
        try await rig.reload(rule("age>1h", "action = 'mute'") + config)
        await rig.run(for: .hours(3))
      }
      #expect(rig.desktop.titles == ["Story"])
    }
  }

  @Test func whatIsLeftOfABurstComesAlone() async throws {
    try await simulate { rig in
      try await hold("A", "B", "C", "D", in: rig) {
        try rig.store.mark([1, 2].map(StoryID.hackerNews), as: .read, now: rig.clock.now)
      }
      #expect(rig.desktop.sizes == [1, 1])
    }
  }

  @Test(arguments: [(false, 1), (true, 2)])
  func anOutputThatRefusesAllIsAskedAgainOnlyAfterResume(resumes: Bool, attempts: Int) async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + phone)
      rig.output("phone").failure = DeliveryError("404", kind: .refused, isForAll: true)
      for id in 1...2 {
        rig.internet.post(Item(id, "Story \(id)"))
        await rig.poll()
      }
      if resumes { try rig.store.unpark() }
      await rig.poll()
      #expect(rig.output("phone").attempts == attempts)
    }
  }

  @Test func aBudgetSpentUnderAClockThatWasAheadRunsFromTheRestart() async throws {
    try await simulate { rig in
      rig.clock.error = .days(365)
      try await rig.start(onlyNew + "[desktop]\ndigest_every = '1h'")
      rig.internet.post(Item(1, "Before"))
      await rig.poll()
      await rig.watcher?.stop()
      rig.clock.error = .zero
      rig.internet.post(Item(2, "After"))
      try await rig.start()
      await rig.run(for: .minutes(61))
      #expect(rig.desktop.titles == ["Before", "After"])
    }
  }
}
