import Foundation
import StandIn

/// A throwaway home for the real binary, with a loopback server for its services and proxy, and no bus of the user's.
public final class Sandbox {
  /// A program that was built beside the running one.
  public static func product(_ name: String) -> String {
    URL(fileURLWithPath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()
      .appendingPathComponent(name).path
  }

  public static let binary = ProcessInfo.processInfo.environment["NEWSBELL_BINARY"] ?? product("newsbell")

  public let folder = NSTemporaryDirectory() + "newsbell-" + UUID().uuidString.prefix(8)
  public let server: LoopbackServer
  public var environment: [String: String]
  public var binary = Sandbox.binary

  public init(config: String = "") throws {
    server = try LoopbackServer()
    let inherited = ProcessInfo.processInfo.environment.filter { ["PATH", "ASAN_OPTIONS"].contains($0.key) }
    environment = inherited.merging([
      "http_proxy": server.base, "https_proxy": server.base, "no_proxy": "127.0.0.0/8",
      "HOME": folder, "TZ": "UTC", "LANG": "C.UTF-8", "XDG_RUNTIME_DIR": folder,
      "DBUS_SESSION_BUS_ADDRESS": "unix:path=\(folder)/session-bus",
      "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=\(folder)/session-bus",
    ]) { _, own in own }
    try configure(config)
  }

  deinit {
    server.stop()
    try? FileManager.default.removeItem(atPath: folder)
  }

  public var internet: Internet { server.internet }
  public var base: String { server.base }
  public var configPath: String { folder + "/.config/newsbell/config.toml" }
  public var statePath: String { folder + "/.local/state/newsbell/state.db" }

  /// Saves the config by rename, with `[services]` added and BASE standing for the server's address.
  public func configure(_ text: String) throws {
    try write(text.replacing("BASE", with: base) + "\n" + Internet.servicesTable(at: base), to: configPath)
  }

  @discardableResult
  public func write(_ text: String, to path: String) throws -> String {
    let url = URL(fileURLWithPath: path.hasPrefix("/") ? path : "\(folder)/\(path)")
    try FileManager.default.createDirectory(
      at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
    try Data(text.utf8).write(to: url, options: .atomic)
    return url.path
  }

  /// Another process writes it: a child started meanwhile would hold this one's descriptor, and the script
  /// could not be run ("text file busy").
  public func script(_ name: String, _ body: String) throws -> String {
    let path = "\(folder)/\(name)"
    try Child(["install", "-D", "/dev/stdin", path], input: Data("#!/bin/sh\n\(body)\n".utf8)).wait()
    return path
  }

  public func read(_ name: String) -> String { contents(of: "\(folder)/\(name)") }

  public func start(_ arguments: [String], input: String = "") throws -> Child {
    try Child([binary] + arguments, environment: environment, input: Data(input.utf8))
  }

  /// Starts the binary with no more memory than its unit allows, and with so many seconds of CPU.
  public func startCapped(_ arguments: [String], seconds: Int) throws -> Child {
    // AddressSanitizer maps terabytes, and is given a cap of its own.
    let memory = environment["ASAN_OPTIONS"] == nil ? ["--data=\(512 << 20)"] : []
    return try Child(
      ["prlimit", "--core=0", "--cpu=\(seconds)"] + memory + [binary] + arguments,
      environment: environment)
  }

  @discardableResult
  public func run(_ arguments: String..., input: String = "") throws -> Child.Outcome {
    try start(arguments, input: input).wait()
  }

  /// Runs a shell command in which `$newsbell` is the binary.
  @discardableResult
  public func shell(_ command: String) throws -> Child.Outcome {
    try Child(["bash", "-c", command], environment: environment.merging(["newsbell": binary]) { $1 })
      .wait()
  }

  /// Starts `run`, and waits until it is listening and has polled each feed.
  public func startDaemon(_ arguments: String...) throws -> Child {
    let daemon = try start(["run"] + arguments)
    try eventually("the daemon is up: \(daemon.errors)") { daemon.errors.contains("is watching") }
    try eventually("each feed is polled: \(daemon.errors)") {
      (try run("status", "--json").objects.first?["feeds"] as? [[String: Any]])?.allSatisfy {
        $0["last_poll"] != nil
      } ?? false
    }
    return daemon
  }

  /// The JSON bodies that were POSTed to a path.
  public func posts(to path: String) -> [[String: Any]] {
    internet.requests(to: path).flatMap { jsonLines(in: $0.text) }
  }
}
