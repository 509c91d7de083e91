import Delivery
import Model
import Simulation
import StandIn
import Testing

struct NoticeTests {
  private static let ntfy = "[outputs.ntfy]\ntype = 'ntfy'\nurl = 'BASE/topic'\n"

  @Test(arguments: [
    (ntfy + phone, ["desktop"]), (noDesktop + ntfy + phone, ["ntfy"]),
    (ntfy + "notices = true\n" + phone + "notices = true\n", ["desktop", "ntfy", "phone"]),
    (noDesktop + ntfy + "notices = false\n", []), ("[desktop]\nnotices = false\n" + ntfy, []),
  ])
  func aDeadFeedIsToldOnceToThoseWhoTakeNotices(outputs: String, told: [String]) async throws {
    try await simulate { rig in
      try await rig.start(onlyTop + blog + outputs)
      await rig.run(for: .days(2))
      let heard = ["desktop", "ntfy", "phone"].flatMap { name in
        rig.output(name).notices.filter { $0.title.contains("blog") }.map { _ in name }
      }
      #expect(heard == told)
    }
  }

  @Test func aDesktopThatIsNotThereCountsAsNone() async throws {
    try await simulate { rig in
      try await rig.start(onlyTop + blog + Self.ntfy)
      rig.desktop.failure = DeliveryError("there is no session bus", kind: .absent)
      await rig.run(for: .hours(26))
      #expect(rig.output("ntfy").notices.map(\.title) == ["The feed blog has failed for a day"])
    }
  }

  @Test func onlyTheDesktopIsWelcomed() async throws {
    try await simulate { rig in
      try await rig.start(noDesktop + Self.ntfy + "notices = true")
      #expect(rig.output("ntfy").attempts == 0)
    }
  }

  @Test func aParkedOutputIsToldOfOnceAndNotToItself() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + phone + "notices = true")
      rig.output("phone").failure = DeliveryError("no", kind: .refused)
      for id in 1...3 {
        rig.internet.post(Item(id, "Story \(id)"))
        await rig.run(for: .days(1))
      }
      #expect(rig.desktop.notices.dropFirst().map(\.title) == ["The output phone refuses its messages"])
      #expect(rig.output("phone").attempts == 3)
    }
  }
}
