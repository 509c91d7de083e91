import Delivery
import Foundation
import Model
import Simulation
import StandIn
import Testing

struct AttentionTests {
  @Test func theBudgetHoldsTheRestForADigestAndCriticalRulesSkipIt() async throws {
    try await simulate { rig in
      try await rig.start(
        "keywords = 'rust'\n" + rule("urgent", "urgency = 'critical'") + onlyNew + "[desktop]\nper_hour = 2")
      for id in 1...5 {
        rig.internet.post(Item(id, id == 5 ? "Urgent" : "Rust \(id)", score: id))
        await rig.run(for: .minutes(1))
      }
      #expect(rig.desktop.titles == ["Rust 1", "Rust 2", "Urgent"])
      await rig.run(for: .minutes(57))
      #expect(rig.desktop.sizes == [1, 1, 1, 2] && rig.desktop.titles.suffix(2) == ["Rust 4", "Rust 3"])
    }
  }

  @Test func unmatchedStoriesComeAtTheDigestsPace() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + "[desktop]\ndigest_every = '15m'")
      for id in 1...31 {
        rig.internet.post(Item(id, "Story \(id)"))
        await rig.run(for: .minutes(1))
      }
      #expect(rig.desktop.sizes.count == 3 && rig.desktop.sizes.first == 1)
    }
  }

  @Test func aSiteMutedWhileItsStoryWaitsIsNotShown() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew)
      rig.desktop.desktopHold = .locked
      rig.internet.post(Item(1, "Muted", url: "https://blog.a.example/"), Item(2, "Kept"))
      await rig.run(for: .hours(1))
      try rig.store.setMuted(true, site: "a.example")
      rig.desktop.desktopHold = nil
      await rig.run(for: .minutes(1))
      #expect(rig.desktop.titles == ["Kept"])
    }
  }

  @Test func aRefusalIsParkedUntilTheConfigChangesWhileOtherOutputsGoOn() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + phone)
      rig.output("phone").failure = DeliveryError("no", kind: .refused)
      rig.internet.post(Item(1, "Story"))
      await rig.run(for: .hours(5))
      #expect(
        rig.output("phone").attempts == 1 && rig.desktop.titles == ["Story"] && rig.complaints.count == 1)
      rig.output("phone").failure = nil
      try await rig.reload(onlyNew + phone + "# mended")
      #expect(rig.output("phone").titles == ["Story"])
    }
  }

  @Test func anOutputsRetryAfterOutlastsAResumeAndAReload() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + phone)
      rig.output("phone").failure = DeliveryError("slow down", kind: .unavailable, retryAfter: .hours(1))
      rig.internet.post(Item(1, "Story"))
      await rig.run(for: .minutes(2))
      rig.output("phone").failure = nil
      rig.watcher?.refresh()
      try await rig.reload(onlyNew + phone + "# edited")
      await rig.run(for: .minutes(55))
      #expect(rig.output("phone").attempts == 1)
      await rig.run(for: .minutes(5))
      #expect(rig.output("phone").titles == ["Story"])
    }
  }

  @Test func aStoryThatACommandKeepsRejectingDelaysNoOther() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + phone)
      rig.output("phone").failure = DeliveryError("exited with status 1", kind: .failed)
      rig.internet.post(Item(1, "Rejected"))
      await rig.run(for: .minutes(11))
      rig.output("phone").failure = nil
      rig.internet.post(Item(2, "Next"))
      await rig.run(for: .minutes(1))
      #expect(rig.output("phone").titles == ["Next"])
      await rig.run(for: .minutes(12))
      #expect(rig.output("phone").titles == ["Next", "Rejected"])
    }
  }

  @Test func aWeekWithNightsAndPausesLosesNothingAndKeepsTheBudget() async throws {
    try await onLoop {
      var options = Month.Options(seed: 3)
      options.days = 7
      options.hasClockJumps = false
      let month = try Month(options)
      #expect(try await month.run() == [])
      let popups = month.rig.desktop.deliveries.filter {
        $0.message.announcements.contains {
          $0.match.causes.contains { $0.isRule && $0.kind != .briefing }
        }
      }.map(\.time)
      #expect(popups.count > 100 && !month.pauses.isEmpty)
      #expect(zip(popups, popups.dropFirst(4)).allSatisfy { $1 - $0 > .seconds(3_599) })
      #expect(
        popups.allSatisfy { time in
          (8..<22).contains(time.unixTime % 86_400 / 3_600) && !month.pauses.contains { $0.contains(time) }
        })
    }
  }
}
