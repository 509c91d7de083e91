import App
import FoundationEssentials
import Model
import Store
import Text

extension Command {
  static let pause: Command = Command(
    name: "pause", operands: Operands(synopsis: "[DURATION]", count: 0...Int.max),
    summary: "hold announcements for a while",
    details:
      "Holds announcements for that long, or until `resume`. Polling goes on, nothing is dropped, and critical rules still get through. A pause survives a restart.",
    examples: ["pause 2h", "pause"]
  ) { context in
    var end: Date?
    do throws(Failure) {
      if let typed = context.arguments.operands.joined(separator: " ").nonEmpty {
        let length = try Duration(parsing: typed)
        guard length > .zero else {
          throw Failure("a pause needs a length, such as 2h; `newsbell resume` ends one")
        }
        end = context.clock.now + length
      }
    } catch {
      throw UsageError(error.description)
    }
    try context.store(creating: true).setPause(end.map(Pause.until) ?? .untilResumed)
    context.refreshDaemon()
    let until: String =
      end.map { context.clock.zone.stamp($0, seenFrom: context.clock.now) } ?? "`newsbell resume`"
    context.say(
      "Paused until \(until). Stories are held, not dropped.", json: PauseChange(paused: true, until: end))
    return .success
  }

  static let resume: Command = Command(
    name: "resume", summary: "end a pause",
    details:
      "Ends a pause and releases what it held. Announcements that an output refused, and that were parked, get another try.",
    examples: ["resume"]
  ) { context in
    let store: Store = try context.store()
    let wasPaused = try store.pause(at: context.clock.now) != nil
    try store.setPause(nil)
    // What the next start would free anyway is parked no longer. A config with an error frees nothing.
    let revision: Fingerprint? = context.comingRevision(of: try? context.configFile.load())
    let unparked: Int = try store.outbox(.all, asUnder: revision).count(where: \.isParked)
    try store.unpark()
    context.refreshDaemon()
    context.say(
      (wasPaused ? "Resumed." : "There was no pause.")
        + (unparked > 0
          ? " \(unparked.counting("parked story", "parked stories")) will be tried again." : ""),
      json: PauseChange(paused: false, until: nil))
    return .success
  }
}

private struct PauseChange: Encodable {
  let paused: Bool
  let until: Date?
}
