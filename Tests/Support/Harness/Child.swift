import Foundation

public struct HarnessError: Error, CustomStringConvertible {
  public let description: String

  public init(_ description: String) {
    self.description = description
  }
}

/// Waits for something that is bound to happen. The limit is generous, since only a failure reaches it.
public func eventually(
  _ what: @autoclosure () -> String, within limit: Double = 120, _ condition: () throws -> Bool
) throws {
  let deadline = Date() + limit
  while try !condition() {
    guard Date() < deadline else { throw HarnessError("gave up waiting until \(what())") }
    Thread.sleep(forTimeInterval: 0.02)
  }
}

/// A process that the harness started, with its output in files. It is killed when released.
public final class Child {
  public struct Outcome {
    /// 128 plus the signal's number, if one killed it.
    public let status: Int32
    public let output: String
    public let errors: String
    public let cpuSeconds: Double

    public var lines: [String] { output.split(separator: "\n").map(String.init) }
    public var objects: [[String: Any]] { jsonLines(in: output) }
    public var titles: [String] { objects.compactMap { $0["title"] as? String } }
  }

  public let pid: pid_t
  private let scratch = NSTemporaryDirectory() + "newsbell-child-" + UUID().uuidString
  private var outcome: Outcome?

  public init(
    _ arguments: [String], environment: [String: String] = ProcessInfo.processInfo.environment,
    input: Data = Data()
  ) throws {
    try input.write(to: URL(fileURLWithPath: scratch + ".in"))
    var actions = posix_spawn_file_actions_t()
    var attributes = posix_spawnattr_t()
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    posix_spawn_file_actions_addopen(&actions, 0, scratch + ".in", O_RDONLY, 0)
    posix_spawn_file_actions_addopen(&actions, 1, scratch + ".out", O_WRONLY | O_CREAT, 0o600)
    posix_spawn_file_actions_addopen(&actions, 2, scratch + ".err", O_WRONLY | O_CREAT, 0o600)
    // A test runner's threads block signals, and a child would inherit that.
    var signals = sigset_t()
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    sigfillset(&signals)
    posix_spawnattr_setsigdefault(&attributes, &signals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    let words = arguments.map { strdup($0) } + [nil]
    let variables = environment.map { strdup("\($0.key)=\($0.value)") } + [nil]
    defer {
      for string in words + variables { free(string) }
      posix_spawn_file_actions_destroy(&actions)
      posix_spawnattr_destroy(&attributes)
    }
    var pid: pid_t = 0
    let status = posix_spawnp(&pid, arguments[0], &actions, &attributes, words, variables)
    guard status == 0 else {
      throw HarnessError("cannot start \(arguments[0]): \(String(cString: strerror(status)))")
    }
    self.pid = pid
  }

  deinit {
    send(SIGKILL)
    _ = reap(options: 0)
    for suffix in [".in", ".out", ".err"] { unlink(scratch + suffix) }
  }

  public var output: String { contents(of: scratch + ".out") }
  public var errors: String { contents(of: scratch + ".err") }
  public var titles: [String] { jsonLines(in: output).compactMap { $0["title"] as? String } }
  public var isRunning: Bool { reap(options: WNOHANG) == nil }

  public func send(_ signal: Int32) {
    if outcome == nil { kill(pid, signal) }
  }

  @discardableResult
  public func wait(within limit: Double = 300) throws -> Outcome {
    let deadline = Date() + limit
    while true {
      if let outcome = reap(options: WNOHANG) { return outcome }
      guard Date() < deadline else {
        throw HarnessError("process \(pid) is still running after \(limit) s: \(errors)")
      }
      usleep(1_000)
    }
  }

  @discardableResult
  public func stop(with signal: Int32 = SIGTERM) throws -> Outcome {
    send(signal)
    return try wait()
  }

  /// A number from /proc's status of the process, such as RssAnon in KiB.
  public func statistic(_ name: String, file: String = "status") -> Int {
    contents(of: "/proc/\(pid)/\(file)").split(separator: "\n").first { $0.hasPrefix(name + ":") }
      .flatMap { Int($0.filter(\.isNumber)) } ?? 0
  }

  private func reap(options: Int32) -> Outcome? {
    var status: Int32 = 0
    var usage = rusage()
    if outcome == nil, wait4(pid, &status, options, &usage) == pid {
      let cpu = [usage.ru_utime, usage.ru_stime].reduce(0) {
        $0 + Double($1.tv_sec) + Double($1.tv_usec) / 1e6
      }
      outcome = Outcome(
        status: status & 0x7F == 0 ? status >> 8 & 0xFF : 128 + status & 0x7F, output: output, errors: errors,
        cpuSeconds: cpu)
    }
    return outcome
  }
}

/// A file's text, or nothing if it is not there yet.
public func contents(of path: String) -> String {
  guard let file = FileHandle(forReadingAtPath: path) else { return "" }
  return String(decoding: file.readDataToEndOfFile(), as: UTF8.self)
}

/// The whole lines that are JSON objects.
public func jsonLines(in text: String) -> [[String: Any]] {
  text.utf8.split(separator: 0x0A).compactMap {
    (try? JSONSerialization.jsonObject(with: Data($0))) as? [String: Any]
  }
}
