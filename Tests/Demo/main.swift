// Runs newsbell against a stand-in for Hacker News that posts invented stories. Nothing is kept.

import Foundation
import Harness
import StandIn

func story(_ id: Int, _ title: String, at site: String, points: Int = 1, hoursOld: Int = 0) -> Item {
  let time = Int(Date().timeIntervalSince1970) - hoursOld * 3_600
  return Item(id, title, url: "https://\(site)/\(id)", score: points, time: time)
}

let stories = [
  story(1, "Writing a tiny Linux daemon in Swift", at: "example.org"),
  story(2, "The surprising history of the paper clip", at: "example.com", points: 140, hoursOld: 9),
  story(3, "Swift crypto token promises the moon", at: "example.com"),
  story(4, "Backdoor found in Zorblax routers", at: "example.net", points: 80, hoursOld: 6),
  story(5, "Zorblax routers ship with a backdoor", at: "example.com", points: 65, hoursOld: 6),
  story(6, "Why my sourdough starter has a changelog", at: "example.org", points: 130, hoursOld: 9),
  story(7, "Probe finds liquid water on Vesta", at: "example.edu", points: 420, hoursOld: 1),
]
let config = """
  keywords = ["swift"]
  topics = ["security"]
  mute = ["crypto"]

  [attention]
  per_day = 12

  [[rule]]
  name = "breaking"
  when = "forecast>=800"
  again = false

  [[briefing]]
  name = "Morning"
  at = "08:00"
  when = "score>=100"

  """
let quickPolls = "[feeds.new]\nevery = '1s'\n[feeds.top]\nevery = '1s'\n"

/// What leads to the user's own desktop, if it can show popups.
func desktopEnvironment() throws -> [String: String]? {
  let names = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"]
  let desktop = ProcessInfo.processInfo.environment.filter { names.contains($0.key) }
  guard desktop["DISPLAY"] ?? desktop["WAYLAND_DISPLAY"] != nil else { return nil }
  let service = "org.freedesktop.Notifications"
  let probe = [
    "gdbus", "call", "-e", "-d", service, "-o", "/org/freedesktop/Notifications", "-m",
    service + ".GetCapabilities",
  ]
  return try Child(probe).wait().status == 0 ? desktop : nil
}

/// A time zone in which it will be 08:00 after so many seconds.
func zone(withMorningAfter seconds: Int) -> String {
  let offset = (Int(Date().timeIntervalSince1970) + seconds + 16 * 3_600) % 86_400
  return "DEMO\(offset / 3_600):\(offset / 60 % 60):\(offset % 60)"
}

func demonstrate() throws {
  let desktop = try desktopEnvironment()
  let phone = "[outputs.phone]\ntype = 'ntfy'\nurl = 'BASE/demo'\n"
  let sandbox = try Sandbox(config: config + quickPolls + phone + (desktop == nil ? noDesktop : ""))
  sandbox.internet.update { $0.receipt = Reply("{}") }
  if let desktop {
    sandbox.environment["DBUS_SESSION_BUS_ADDRESS"] = nil
    sandbox.environment.merge(desktop) { _, real in real }
  }
  let pause = desktop == nil ? 2 : 4
  sandbox.environment["TZ"] = zone(withMorningAfter: (stories.count + 2) * pause)
  say("newsbell is watching a stand-in for Hacker News, just before 08:00, with this config:\n\n\(config)")
  if desktop == nil { say("There is no desktop here, so what would pop up is only printed.\n") }

  var told: [String] = []
  func showWhatCame() {
    for message in sandbox.internet.update({ $0.requests.filter { $0.method == "POST" } }).dropFirst(
      told.count)
    {
      let fields = jsonLines(in: message.text).first ?? [:]
      let lines = ["title", "message"].compactMap { fields[$0] as? String }.joined(separator: "\n")
      told.append(lines)
      say("   newsbell  " + lines.replacing("\n", with: "\n             "))
    }
  }
  let daemon = try sandbox.startDaemon()
  for story in stories {
    say("Hacker News  \(story.title ?? "") (\(story.score ?? 0) \(story.score == 1 ? "point" : "points"))")
    sandbox.internet.post(story, to: ["new", "top"])
    Thread.sleep(forTimeInterval: Double(pause))
    showWhatCame()
  }
  say("\nIt is 08:00.")
  try eventually("the briefing comes") {
    showWhatCame()
    return told.contains { $0.contains("Morning") }
  }
  for command in [["like", "6"], ["inbox", "--best"], ["why", "7"]] {
    say(
      "\n$ newsbell \(command.joined(separator: " "))\n\(try sandbox.start(command).wait().output.dropLast())"
    )
  }
  try daemon.stop()
}

try demonstrate()
