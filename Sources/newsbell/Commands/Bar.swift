import App
import FoundationEssentials
import Model
import Platform
import Runtime
import Store
import Text

extension Option {
  fileprivate static let follow: Option = Option(name: "follow", summary: "print again at each change")
  fileprivate static let title: Option = Option(
    name: "title", summary: "put the newest title after the count")
}

extension Command {
  static let bar: Command = Command(
    name: "bar", options: [.follow, .title], summary: "print the unread count for a status bar",
    details:
      "Prints the unread count, or with --json the object that Waybar reads. With --follow it prints at once and at each change, sleeps between, and outlives the daemon.",
    examples: ["bar", "bar --follow --json"]
  ) { context in
    let bar = Bar(context: context)
    guard context.arguments.has(.follow) else {
      try bar.show()
      return .success
    }
    let signals = Signals()
    let watch = try LockWatch(statePath: context.statePath, log: context.log, onChange: bar.update)
    bar.update()
    await signals.termination()
    withExtendedLifetime(watch) {}
    return .success
  }
}

/// Prints how the inbox stands, whenever that has changed.
@EventLoop
private final class Bar {
  /// Waybar reads `text` and `tooltip` as Pango markup.
  private struct Module: Encodable {
    let text: String
    let tooltip: String
    let `class`: String
    /// Chooses among Waybar's `format-icons`.
    let alt: String
  }

  private static let titles: Int = 8

  private let context: Context
  private var lastLine: String?
  private var pauseEnd: Registration?

  init(context: Context) {
    self.context = context
  }

  func update() {
    do {
      try show()
    } catch {
      context.log.error(error.description)
    }
  }

  func show() throws(StoreError) {
    let store: Store = try context.store()
    let (count, pause) = (try store.count(.unread), try store.pause(at: context.now))
    var newest: [String] = []
    try store.scanInbox(.unread) { entry in
      newest.append(entry.story.digestLine.barSafe.fitted(to: 80))
      return newest.count < Self.titles
    }
    pauseEnd =
      if case .until(let end) = pause { context.clock.alarm(after: end - context.now, update) } else { nil }
    let text: String = ([String(count)] + newest.prefix(context.arguments.has(.title) ? 1 : 0)).joined(
      separator: "  ")
    let state: String =
      context.daemon == nil ? "stopped" : pause != nil ? "paused" : count > 0 ? "unread" : "empty"
    let heading: String =
      (count == 0 ? "Nothing" : count.grouped) + " unread"
      + (["stopped", "paused"].contains(state) ? "; newsbell is \(state)" : "")
    let tooltip: String = ([heading] + newest.map { "• " + $0 }).joined(separator: "\r")
    let line: String =
      context.wantsJSON
      ? JSON.encode(
        Module(text: text.markupEscaped, tooltip: tooltip.markupEscaped, class: state, alt: state)) : text
    guard line != lastLine else { return }
    lastLine = line
    context.console.print(line)
    context.console.flush()
  }
}
