import App
import Config
import Delivery
import Feeds
import FoundationEssentials
import Model
import Platform
import Runtime
import Store
import Text
import Timing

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
      for warning in configuration.warnings + context.configFile.warnings {
        report(.problem, "config", warning)
      }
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
      let status = try StatusReport(configuration: configuration, store: store, context: context)
      if let fault = status.stateFault {
        report(.problem, "state", fault)
      } else if let blocked = File.firstUnwritable(along: context.statePath) {
        report(.problem, "state", "\(blocked) cannot be written", mend: "chmod u+w \(blocked)")
      } else {
        report(
          .ok, "state",
          context.statePath + (File.exists(context.statePath) ? "" : " will be made at the first run"))
      }
      if let salvage = status.salvage {
        report(
          .note, "state",
          "it was damaged at \(stamp(Date(unixTime: salvage.time) ?? context.now)); \(salvage.summary)",
          mend: "check the disk; removing the damaged file ends this note")
      }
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
      for queue in status.queue where queue.parked == 0 { report(.note, queue.output, queue.summary) }
    } catch {
      report(.problem, "state", error.description)
    }
  }

  func checkFeeds(_ configuration: Configuration) async {
    if configuration.feeds.isEmpty { report(.problem, "feeds", "none is enabled", mend: "newsbell add URL") }
    let shared: PollContext = context.pollContext(configuration)
    // A state file that cannot be read has been reported.
    let store: Store? = try? context.store()
    let records: [String: FeedRecord] = (try? store?.feedRecords()) ?? [:]
    let backoffs: [Fingerprint: Backoff] = (try? store?.backoffs(at: shared.now)) ?? [:]
    let timetable = Timetable(configuration, records: records, zone: context.clock.zone)
    var done = 0
    let errors: [FeedError?] = await configuration.feeds.concurrentMap { [self] feed in
      defer {
        done += 1
        context.console.progress("Checking feeds: \(done) of \(configuration.feeds.count)…")
      }
      if let backoff = backoffs[timetable.backoffKey(of: feed.name)], backoff.isRequested {
        return FeedError("its server has asked for a rest until \(stamp(backoff.until))", kind: .backingOff)
      }
      var poll = shared
      poll.limit = 1
      poll.isPublicOnly = feed.isPublicOnly
      poll.move = records[feed.name]?.move(of: feed)
      do throws(FeedError) {
        _ = try await feed.source.listing(in: poll)
        return nil
      } catch {
        return error
      }
    }
    let results: [(feed: String, error: FeedError?)] = Array(zip(configuration.feeds.map(\.name), errors))
    let isBrief =
      results.count > StatusView.screenful && !context.wantsJSON && !context.arguments.has(.verbose)
    let groups: [[(feed: String, error: FeedError?)]] =
      isBrief ? results.grouped(by: \.error?.description).map(\.members) : results.map { [$0] }
    for group in groups {
      guard let (name, error) = group.first else { continue }
      let check: String =
        group.count == 1
        ? "feed \(name)" : error == nil ? "feeds" : "feeds \(group.map(\.feed).listed(limit: 30))"
      guard let error else {
        report(
          .ok, check, group.count == 1 ? "answers" : "\(group.count.grouped) answer; --verbose lists them")
        continue
      }
      let advice: String =
        switch error.kind {
        case .unreachable: "check the network"
        case .backingOff: "wait"
        default: "check [feeds.\(name)]"
        }
      report(.problem, check, error.description, mend: "\(advice), then: newsbell list \(name)")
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
