import App
import Config
import Delivery
import Model
import Platform
import Store
import Text

extension Option {
  fileprivate static let comments: Option = Option(name: "comments", summary: "open its discussion")
}

extension Command {
  static let open: Command = Command(
    name: "open", operands: Operands(synopsis: "[ID|-]", count: 0...1), options: [.comments],
    summary: "open a story, or the page",
    details:
      "Opens a story in the browser and marks it as read. With -, it opens each line of `inbox --lines` that comes on standard input. With neither, it opens the page.",
    examples: ["open 8863 --comments", "inbox --lines | dmenu -l 20 | newsbell open -", "open"]
  ) { context in
    let wantsComments = context.arguments.has(.comments)
    guard let operand = context.arguments.operands.first else {
      guard !wantsComments else { throw UsageError("--comments needs a story; give its ID") }
      try await context.browse(context.pageLink(to: .inbox))
      return .success
    }
    var typed: [String] = operand == "-" ? [] : [operand]
    if operand == "-" {
      // A picker that was cancelled prints nothing.
      try LineReader(path: "-").read { _, line in
        typed += [PickerLine.id(in: String(decoding: line, as: UTF8.self))].compactMap { $0 }
      }
    }
    let store: Store = try context.store()
    let links: [OpenableLink] = try typed.map {
      try context.actions.link(toOpen: store.stories(named: $0), named: $0, wantsComments: wantsComments)
    }
    for link in links {
      try await context.browse(link.address)
      try context.actions.noteOpened(link)
      if context.wantsJSON {
        context.console.print(JSON.encode(["id": link.story.rawValue, "url": link.shown]))
      }
    }
    return .success
  }
}

extension Context {
  /// An error in the config is no reason not to, since the page is where it is shown.
  func browse(_ url: String) async throws(Failure) {
    let desktop: DesktopSettings = (try? configFile.optional.load().desktop) ?? DesktopSettings(nil)
    do {
      try await launcher.open(url, with: desktop.browser, activationToken: nil)
    } catch {
      throw Failure("cannot open the browser: \(error); set `browser` in [desktop]")
    }
  }
}
