import Foundation

/// Headless Chromium, steered through WebDriver. All that it asks of other hosts goes to the sandbox's server.
public final class Chromium {
  private let driver: Child
  private var session: String

  public init(in sandbox: Sandbox, width: Int = 900, height: Int = 700) throws {
    let driver = try Child(["chromedriver", "--port=0"], environment: sandbox.environment)
    let announcement = /successfully on port (\d+)\./
    try eventually("chromedriver is up: \(driver.output)\(driver.errors)") {
      driver.output.contains(announcement)
    }
    self.driver = driver
    session = "http://127.0.0.1:\(driver.output.firstMatch(of: announcement)?.1 ?? "")/session"
    let flags = [
      "--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
      "--proxy-server=\(sandbox.base)",
      "--user-data-dir=\(sandbox.folder)/chromium", "--disable-popup-blocking",
    ]
    let capabilities: [String: Any] = [
      "goog:chromeOptions": ["args": flags], "goog:loggingPrefs": ["browser": "SEVERE"],
    ]
    let started = try call("", ["capabilities": ["alwaysMatch": capabilities]]) as? [String: Any]
    session += "/\(started?["sessionId"] as? String ?? "")"
    try resize(width: width, height: height)
  }

  deinit { _ = try? Answer(session, ["-X", "DELETE"]) }

  public func go(to url: String) throws { try call("/url", ["url": url]) }

  /// The value of a JavaScript expression, as JavaScript would print it.
  @discardableResult
  public func value(_ expression: String) throws -> String {
    try call("/execute/sync", ["script": "return (async () => String(await (\(expression))))()", "args": []])
      as? String ?? ""
  }

  /// The text of each element that the selector finds.
  public func texts(_ selector: String) throws -> [String] {
    let script = "return Array.from(document.querySelectorAll(arguments[0]), e => e.textContent.trim())"
    return try call("/execute/sync", ["script": script, "args": [selector]]) as? [String] ?? []
  }

  public func waitUntil(_ selector: String, has expected: [String]) throws {
    try eventually("\(selector) is \(expected), not \((try? texts(selector)) ?? [])", within: 60) {
      try texts(selector) == expected
    }
  }

  public func waitUntil(_ selector: String, says part: String) throws {
    try eventually("\(selector) says \(part), not \((try? texts(selector)) ?? [])", within: 60) {
      try texts(selector).contains { $0.contains(part) }
    }
  }

  public func click(_ selector: String) throws {
    let found = try call("/element", ["using": "css selector", "value": selector]) as? [String: String]
    try call("/element/\(found?.values.first ?? "")/click", [:])
  }

  /// Presses each key in turn, wherever the focus is. A line feed is Enter.
  public func press(_ keys: String) throws {
    let strokes = keys.replacing("\n", with: "\u{E007}").flatMap { key in
      ["keyDown", "keyUp"].map { ["type": $0, "value": String(key)] }
    }
    try call("/actions", ["actions": [["type": "key", "id": "keys", "actions": strokes]]])
  }

  /// The addresses of all its tabs.
  public func tabs() throws -> [String] {
    let targets = try devTools("Target.getTargets", [:])?["targetInfos"] as? [[String: Any]] ?? []
    return targets.filter { $0["type"] as? String == "page" }.compactMap { $0["url"] as? String }
  }

  /// What the console has complained of since the last call, such as a script's error or a breach of the policy.
  public func complaints() throws -> [String] {
    (try call("/se/log", ["type": "browser"]) as? [[String: Any]] ?? []).compactMap {
      $0["message"] as? String
    }
  }

  public func resize(width: Int, height: Int) throws {
    try devTools(
      "Emulation.setDeviceMetricsOverride",
      ["width": width, "height": height, "deviceScaleFactor": 1, "mobile": false])
  }

  /// A phone's screen, on which a finger is the only pointer.
  public func becomePhone() throws {
    try devTools(
      "Emulation.setDeviceMetricsOverride",
      ["width": 380, "height": 740, "deviceScaleFactor": 1, "mobile": true])
    try devTools("Emulation.setTouchEmulationEnabled", ["enabled": true])
  }

  /// Touches the middle of the element, whatever may lie over it there.
  public func tap(_ selector: String) throws {
    let element = "document.querySelector(`\(selector)`)"
    try value(element + ".scrollIntoView({block: 'center', inline: 'center'})")
    let middle = try value(
      "(box => [box.x + box.width / 2, box.y + box.height / 2])(\(element).getBoundingClientRect())")
    let point = Dictionary(
      uniqueKeysWithValues: zip(["x", "y"], middle.split(separator: ",").map { Double($0) ?? 0 }))
    try devTools("Input.dispatchTouchEvent", ["type": "touchStart", "touchPoints": [point]])
    try devTools("Input.dispatchTouchEvent", ["type": "touchEnd", "touchPoints": [[String: Double]]()])
  }

  public func screenshot(to path: String) throws {
    let png = try devTools("Page.captureScreenshot", [:])?["data"] as? String ?? ""
    try Data(base64Encoded: png)?.write(to: URL(fileURLWithPath: path))
  }

  @discardableResult
  private func devTools(_ command: String, _ parameters: [String: Any]) throws -> [String: Any]? {
    try call("/goog/cdp/execute", ["cmd": command, "params": parameters]) as? [String: Any]
  }

  @discardableResult
  private func call(_ path: String, _ body: [String: Any]) throws -> Any? {
    let json = String(decoding: try JSONSerialization.data(withJSONObject: body), as: UTF8.self)
    let answer = try Answer(session + path, ["--json", "@-"], input: json)
    guard answer.status == 200 else {
      throw HarnessError("WebDriver refused \(path): \(answer.body.prefix(400))")
    }
    return (try JSONSerialization.jsonObject(with: Data(answer.body.utf8)) as? [String: Any])?["value"]
  }
}
