import Config
import Delivery
import Feeds
import FoundationEssentials
import Model
import Platform
import Runtime
import Store
import Text

/// `doctor`'s checks, each printed as it is made. Those of the desktop and of systemd are in extensions.
@EventLoop
final class Checkup {
  enum Result: String, Encodable {
    case ok
    /// It explains missing popups, but may be what the user wants.
    case note
    case problem
  }

  private struct Finding: Encodable {
    let check: String
    let result: Result
    let message: String
    let mend: String?
  }

  let context: Context
  private(set) var problems: Int = 0

  init(context: Context) {
    self.context = context
  }

  func report(_ result: Result, _ check: String, _ message: String, mend: String? = nil) {
    if result == .problem { problems += 1 }
    defer { context.console.flush() }
    guard !context.wantsJSON else {
      return context.console.print(
        JSON.encode(Finding(check: check, result: result, message: message, mend: mend)))
    }
    let label: StyledText =
      switch result {
      case .ok: StyledText("ok       ", .good)
      case .note: StyledText("note     ", .warning)
      case .problem: StyledText("problem  ", .bad)
      }
    context.console.print("\(check): \(message)", after: label)
    if let mend { context.console.print(mend, after: StyledText("         mend: ", .bold)) }
  }

  func checkConfig() -> Configuration? {
    let path: String = context.configFile.path
    do {
      let configuration: Configuration = try context.configFile.load()
      report(.ok, "config", File.exists(path) ? path : "there is no \(path), so the defaults apply")
      for warning in configuration.warnings { report(.problem, "config", warning) }
      return configuration
    } catch {
      for entry in error.entries {
        report(
          .problem, "config", String(entry.prefix { $0 != "\n" }),
          mend: "edit that line, then: newsbell check")
      }
      return nil
    }
  }

  func checkState(_ configuration: Configuration?) {
    do {
      let store: Store = try context.store()
      try store.verify()
      if let blocked = File.firstUnwritable(along: context.statePath) {
        report(.problem, "state", "\(blocked) cannot be written", mend: "chmod u+w \(blocked)")
      } else {
        report(
          .ok, "state",
          context.statePath + (File.exists(context.statePath) ? "" : " will be made at the first run"))
      }
      let status = try StatusReport(
        configuration: configuration, store: store, context: context)
      if status.paused {
        report(
          .note, "pause", "newsbell is paused" + (status.until.map { " until \(stamp($0))" } ?? ""),
          mend: "newsbell resume")
      }
      for queue in status.queue where queue.parked > 0 {
        report(
          .problem, queue.output, "\(queue.parked.stories) parked: \(queue.reasons.joined(separator: "; "))",
          mend: "mend the output, then: newsbell resume")
      }
    } catch {
      report(.problem, "state", error.description)
    }
  }

  func checkFeeds(_ configuration: Configuration) async {
    if configuration.feeds.isEmpty { report(.problem, "feeds", "none is enabled", mend: "newsbell add URL") }
    var shared: PollContext = context.pollContext(configuration)
    shared.limit = 1
    let poll: PollContext = shared
    var done = 0
    let errors: [FeedError?] = await configuration.feeds.concurrentMap { [context] feed in
      defer {
        done += 1
        context.console.progress("Checking feeds: \(done) of \(configuration.feeds.count)…")
      }
      do throws(FeedError) {
        _ = try await feed.source.list(in: poll)
        return nil
      } catch {
        return error
      }
    }
    for (feed, error) in zip(configuration.feeds, errors) {
      let mend: String? = error.map {
        ($0.kind == .unreachable ? "check the network" : "check [feeds.\(feed.name)]")
          + ", then: newsbell list \(feed.name)"
      }
      report(error == nil ? .ok : .problem, "feed \(feed.name)", error?.description ?? "answers", mend: mend)
    }
  }

  func checkOutputs(_ configuration: Configuration) {
    for output in configuration.outputs {
      if let end = output.attention.quietHold(at: context.clock.now, in: context.clock.zone)?.end {
        report(
          .note, output.name, "quiet hours hold stories until \(stamp(end))",
          mend: "change `quiet` in \(context.configFile.path)")
      }
      if let arguments = output.destination.program {
        checkProgram(
          arguments, for: output.name, mend: "install it, or change `run` in [outputs.\(output.name)]")
      }
    }
  }

  func checkProgram(_ command: [String], for check: String, mend: String) {
    let name: String = command.first ?? ""
    guard let path = Process.locate(name) else {
      return report(.problem, check, "there is no program `\(name)`", mend: mend)
    }
    report(.ok, check, path)
  }

  private func stamp(_ date: Date) -> String { context.clock.zone.stamp(date, seenFrom: context.clock.now) }
}
