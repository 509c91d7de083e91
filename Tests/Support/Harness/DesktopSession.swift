import Foundation

/// A private session bus for a sandbox, and notification servers on it.
public final class DesktopSession {
  public private(set) var bus: Child?
  public private(set) var server: Child?
  private let sandbox: Sandbox
  private var screen: Child?

  public init(in sandbox: Sandbox) throws {
    self.sandbox = sandbox
    try startBus()
  }

  deinit {
    // Xvfb removes its lock and socket only if it is asked to stop.
    server = nil
    _ = try? screen?.stop()
  }

  /// Nothing starts on demand but what the sandbox's own folder `services` has.
  public func startBus() throws {
    let config = try sandbox.write(
      """
      <busconfig><type>session</type><listen>unix:path=\(sandbox.folder)/session-bus</listen>
      <servicedir>\(sandbox.folder)/services</servicedir>
      <policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>
      """, to: "bus.conf")
    let bus = try Child(
      ["dbus-daemon", "--nofork", "--print-address", "--config-file", config],
      environment: sandbox.environment)
    try eventually("the bus is up: \(bus.errors)") { !bus.output.isEmpty }
    self.bus = bus
  }

  public func startDunst() throws {
    if screen == nil {
      let screen = try Child(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"],
        environment: sandbox.environment)
      try eventually("Xvfb is up: \(screen.errors)") { screen.output.hasSuffix("\n") }
      sandbox.environment["DISPLAY"] = ":" + screen.output.dropLast()
      self.screen = screen
    }
    let config = try sandbox.write(
      "[global]\nmarkup = full\nstack_duplicates = false\nhistory_length = 0\n[urgency_normal]\ntimeout = 0\n",
      to: "dunstrc")
    try startServer(["dunst", "-config", config])
  }

  /// See mock-desktop for its options.
  public func startMock(_ options: String...) throws {
    try startServer([Sandbox.product("mock-desktop")] + options)
  }

  /// What the mock server has been sent.
  public var popups: [[String: Any]] { jsonLines(in: server?.output ?? "").filter { $0["id"] != nil } }

  /// The summaries of those that have not been closed.
  public var showing: [String] {
    let closed = jsonLines(in: server?.output ?? "").compactMap { $0["closed"] as? Int }
    return popups.filter { !closed.contains($0["id"] as? Int ?? 0) }.compactMap { $0["summary"] as? String }
  }

  /// The summaries of those, without the first-start popup.
  public var summaries: [String] {
    popups.compactMap { $0["summary"] as? String }.filter { $0 != "newsbell is running" }
  }

  public func click(_ action: String, on summary: String) throws {
    try click(action, onNumber: id(of: summary))
  }

  public func click(_ action: String, onNumber id: Int) throws {
    try call("test.Mock.Click", String(id), action)
  }

  /// Closes a popup as the server would when it expires, or else as the user would.
  public func close(_ summary: String, expiring: Bool) throws {
    try call("test.Mock.Close", String(id(of: summary)), expiring ? "1" : "2")
  }

  public func id(of summary: String) throws -> Int {
    guard let id = popups.last(where: { $0["summary"] as? String == summary })?["id"] as? Int else {
      throw HarnessError("no popup says \(summary)")
    }
    return id
  }

  /// Sets `Inhibited`, the screen saver's `Active`, logind's `LockedHint`, or SwayNC's `GetDnd` or `IsInhibited`.
  public func set(_ name: String, _ value: Bool) throws { try call("test.Mock.Set", name, String(value)) }

  @discardableResult
  public func dunstctl(_ arguments: String...) throws -> String {
    try Child(["dunstctl"] + arguments, environment: sandbox.environment).wait().output.trimmingCharacters(
      in: .whitespacesAndNewlines)
  }

  /// The summaries of all that dunst has shown, oldest first. It closes them to find out.
  public func dunstSummaries() throws -> [String] {
    try dunstctl("close-all")
    let history = try JSONSerialization.jsonObject(with: Data(dunstctl("history").utf8)) as? [String: Any]
    let entries = (history?["data"] as? [[[String: [String: Any]]]])?.first ?? []
    return entries.sorted { $0["id"]?["data"] as? Int ?? 0 < $1["id"]?["data"] as? Int ?? 0 }.compactMap {
      $0["summary"]?["data"] as? String
    }
  }

  private func startServer(_ command: [String]) throws {
    server = nil
    let server = try Child(command, environment: sandbox.environment)
    try eventually("the server is up: \(server.errors)") {
      try call("org.freedesktop.Notifications.GetCapabilities")
    }
    self.server = server
  }

  @discardableResult
  private func call(_ method: String, _ arguments: String...) throws -> Bool {
    let target = [
      "--dest", "org.freedesktop.Notifications", "--object-path", "/org/freedesktop/Notifications",
      "--method", method,
    ]
    return try Child(["gdbus", "call", "--session"] + target + arguments, environment: sandbox.environment)
      .wait().status == 0
  }
}
