import Foundation
import Harness
import StandIn

func report(_ label: String, _ value: Double, _ unit: String) {
  say(
    "  " + label.padding(toLength: 52, withPad: " ", startingAt: 0) + String(format: "%10.2f ", value) + unit)
}

/// Reports each command's median wall time. They take turns, so that a slow spell of the machine hits them all.
func race(_ commands: KeyValuePairs<String, [String]>, in sandbox: Sandbox, runs: Int) throws {
  let rounds = try (0..<runs).map { _ in try commands.map { try milliseconds($0.value, in: sandbox) } }
  for (index, command) in commands.enumerated() {
    report(command.key, rounds.map { $0[index] }.sorted()[runs / 2], "ms")
  }
}

private func milliseconds(_ command: [String], in sandbox: Sandbox) throws -> Double {
  let start = Date()
  let child = try Child(
    ["sh", "-c", "exec \"$@\" >\(sandbox.folder)/output", "sh"] + command, environment: sandbox.environment)
  let outcome = try child.wait(within: 600)
  guard outcome.status == 0 else { throw HarnessError("\(command) failed: \(outcome.errors)") }
  return Date().timeIntervalSince(start) * 1_000
}

/// A command's CPU seconds and peak resident MiB.
func cost(of command: [String], in sandbox: Sandbox) throws -> (cpu: Double, peak: Double) {
  let outcome = try Child(
    ["time", "-o", sandbox.folder + "/peak", "-f", "%M"] + command, environment: sandbox.environment
  ).wait(within: 900)
  guard outcome.status == 0, let peak = Double(sandbox.read("peak").dropLast()) else {
    throw HarnessError("\(command) failed: \(outcome.errors)")
  }
  return (outcome.cpuSeconds, peak / 1_024)
}

extension Child {
  var anonymousMiB: Double { Double(statistic("RssAnon")) / 1_024 }

  /// Context switches of all threads.
  var wakeUps: Int {
    get throws {
      try FileManager.default.contentsOfDirectory(atPath: "/proc/\(pid)/task").reduce(0) { sum, thread in
        ["voluntary", "nonvoluntary"].reduce(sum) {
          $0 + statistic("\($1)_ctxt_switches", file: "task/\(thread)/status")
        }
      }
    }
  }
}

/// The lines of a file, which may be gzipped.
func unzipped(_ path: String) throws -> [Data] {
  let outcome = try Child(["gzip", "-dcf", path], environment: ProcessInfo.processInfo.environment).wait(
    within: 60)
  guard outcome.status == 0 else { throw HarnessError("cannot read \(path): \(outcome.errors)") }
  return outcome.output.utf8.split(separator: 0x0A).map { Data($0) }
}

/// The value of a command-line option.
func option(_ name: String) -> String? { CommandLine.arguments.drop { $0 != name }.dropFirst().first }

extension SeededRandom {
  mutating func word() -> String {
    String((0..<number(in: 4...9)).map { _ in pick(Array("etaoinshrdlcumwfgypb")) })
  }
}

/// The binary of 0.2.0, which `make bench` builds.
func lastRelease() throws -> String {
  guard let path = option("--last-release") else { throw HarnessError("give --last-release BINARY") }
  return path
}
