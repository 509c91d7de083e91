// Runs newsbell against a stand-in for Hacker News that posts invented stories. Nothing is kept.

import Foundation
import Harness
import StandIn

let stories = [
  Item(1, "Writing a tiny Linux daemon in Swift", url: "https://example.org/swift-daemon"),
  Item(2, "The surprising history of the paper clip", url: "https://example.com/paper-clip", score: 240),
  Item(3, "Swift crypto token promises the moon", url: "https://example.com/moon"),
  Item(4, "Backdoor found in Zorblax routers", url: "https://example.net/zorblax", score: 80),
  Item(5, "Zorblax routers ship with a backdoor", url: "https://example.com/routers", score: 65),
  Item(6, "Why my sourdough starter has a changelog", url: "https://example.org/sourdough", score: 130),
]
let config = """
  keywords = ["swift"]
  topics = ["security"]
  mute = ["crypto"]

  [[briefing]]
  name = "Morning"
  at = "08:00"
  when = "score>=100"

  """
let quickPolls = "[feeds.new]\nevery = '1s'\n"

func say(_ text: String) { FileHandle.standardOutput.write(Data((text + "\n").utf8)) }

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
    say("Hacker News  \(story.title ?? "") (\(story.score ?? 0))")
    sandbox.internet.post(story, to: ["new", "top"])
    Thread.sleep(forTimeInterval: Double(pause))
    showWhatCame()
  }
  say("\nIt is 08:00.")
  try eventually("the briefing comes") {
    showWhatCame()
    return told.contains { $0.contains("Morning") }
  }
  for command in [["inbox"], ["why", "3"], ["why", "5"]] {
    say(
      "\n$ newsbell \(command.joined(separator: " "))\n\(try sandbox.start(command).wait().output.dropLast())"
    )
  }
  try daemon.stop()
}

try demonstrate()
