import Delivery
import Foundation
import Harness
import Model
import Runtime
import Simulation
import StandIn

/// Front pages as they were captured, one JSON object a line.
private struct FrontPage: Decodable {
  struct Entry: Decodable {
    let title: String
    let url: String?
    let link: String?
    let upvotes: Int?
  }

  let captured: Int
  let frontpage: [Entry]

  func items(at time: Int) -> [Item] {
    frontpage.compactMap { entry in
      guard let id = entry.link?.split(separator: "=").last.flatMap({ Int($0) }) else { return nil }
      return Item(id, entry.title, url: entry.url, score: entry.upvotes ?? 0, time: time)
    }
  }
}

/// Replays real front pages through the watcher, on a simulated clock, with nobody opening anything.
func attention() async throws {
  guard let path = option("--timeline") else { return say("  needs --timeline FILE") }
  let pages = try contents(of: path).split(separator: "\n").map {
    try JSONDecoder().decode(FrontPage.self, from: Data($0.utf8))
  }
  let steady = "[desktop]\ndigest_every = '15m'\n"
  let configs: KeyValuePairs<String, String> = [
    "no config": "", "a steady 15m": steady, "per_day = 10": steady + "per_day = 10",
    "per_day = 10, score>=100": "[[rule]]\nwhen = 'score>=100'\n[desktop]\nper_day = 10",
    "security, per_day = 10": "topics = 'security'\n[desktop]\nper_day = 10",
    "two briefings": "[[briefing]]\nat = ['08:00', '18:00']",
  ]
  for (name, config) in configs {
    try await simulate { rig in
      let deliveries = try await replay(pages, under: config, in: rig)
      let times = deliveries.map(\.time)
      let busiest = times.map { first in times.count { (first..<first + .days(1)).contains($0) } }.max() ?? 0
      var announced: [StoryID: Date] = [:]
      try rig.store.scanAnnouncements { past in
        announced[past.entry.story.id] = past.entry.time
        return true
      }
      let waits = deliveries.flatMap { time, message in
        message.announcements.map { time - (announced[$0.story.id] ?? time) }
      }
      report("\(name): popups a day", Double(times.count) * (.days(1) / rig.clock.uptime), "")
      report("\(name): most in 24 hours", Double(busiest), "")
      report("\(name): longest wait", (waits.max() ?? .zero) / .hours(1), "h")
      guard config.contains("topics") else { return }
      for (time, message) in deliveries {
        say(
          "    after \((time - SimulatedClock.start).compact): \(message.announcements.map(\.story.headline))"
        )
      }
    }
  }
}

@EventLoop
private func replay(_ pages: [FrontPage], under config: String, in rig: Rig) async throws -> [(
  time: Date, message: Message
)] {
  for (index, page) in pages.enumerated() {
    let items = page.items(at: rig.unixTime)
    rig.internet.update { state in
      for item in items { state.items[item.id] = item }
      state.lists["top"] = items.map(\.id)
    }
    if index == 0 { try await rig.start(config + "\n" + onlyTop + "[feeds.top]\nevery = '30m'") }
    await rig.run(for: .seconds((pages.dropFirst(index + 1).first ?? page).captured - page.captured))
  }
  return rig.desktop.deliveries.filter { !$0.message.announcements.isEmpty }
}
