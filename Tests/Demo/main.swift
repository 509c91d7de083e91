// Runs newsbell against a stand-in for Hacker News that posts invented stories. Nothing is kept.

import Foundation
import Harness
import StandIn

let stories = [
  ("Writing a tiny Linux daemon in Swift", "https://example.org/swift-daemon"),
  ("The surprising history of the paper clip", "https://example.com/paper-clip"),
  ("Show HN: An open-source e-ink weather station", "https://example.net/weather"),
  ("Swift crypto token promises the moon", "https://example.com/moon"),
  ("Why my sourdough starter has a changelog", "https://example.org/sourdough"),
  ("PostgreSQL as a job queue, three years on", "https://example.net/queue"),
]
let config = """
  keywords = ["swift", "open source", "postgres*"]
  mute = ["crypto"]
  [[rule]]
  name = "big"
  when = "score>=200"
  [feeds.new]
  every = "1s"
  [feeds.top]
  every = "1s"
  """

func say(_ text: String) { FileHandle.standardOutput.write(Data((text + "\n").utf8)) }

func demonstrate() throws {
  let sandbox = try Sandbox(config: config)
  let desktop = ProcessInfo.processInfo.environment.filter {
    ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"].contains(
      $0.key)
  }
  var hasDesktop = false
  if desktop["DISPLAY"] ?? desktop["WAYLAND_DISPLAY"] != nil {
    let service = "org.freedesktop.Notifications"
    let probe = [
      "gdbus", "call", "-e", "-d", service, "-o", "/org/freedesktop/Notifications", "-m",
      service + ".GetCapabilities",
    ]
    hasDesktop = try Child(probe).wait().status == 0
  }
  if hasDesktop {
    sandbox.environment["DBUS_SESSION_BUS_ADDRESS"] = nil
    sandbox.environment.merge(desktop) { _, real in real }
  }
  say("newsbell is watching a stand-in for Hacker News, with this config:\n\n\(config)\n")
  say(
    hasDesktop
      ? "Matching stories appear as popups.\n"
      : "There is no desktop here, so matching stories are printed.\n")

  let daemon = try hasDesktop ? sandbox.startDaemon() : sandbox.startDaemon("--print")
  var shown = 0
  func post(_ item: Item, to list: String, saying text: String) {
    say("Hacker News  \(text)")
    sandbox.internet.post(item, to: [list])
    Thread.sleep(forTimeInterval: hasDesktop ? 4 : 1.5)
    let lines = daemon.output.split(separator: "\n")
    for line in lines.dropFirst(shown) { say("   newsbell  \(line)") }
    shown = lines.count
  }
  for (index, (title, url)) in stories.enumerated() {
    post(Item(index + 1, title, url: url), to: "new", saying: "new: \(title)")
  }
  for score in [143, 214] {
    post(
      Item(2, stories[1].0, url: stories[1].1, score: score), to: "top",
      saying: "top: \(stories[1].0), now at \(score) points")
  }
  for id in ["2", "4"] { say("\n$ newsbell why \(id)\n\(try sandbox.run("why", id).output.dropLast())") }
  try daemon.stop()
}

try demonstrate()
