import Config
import Delivery
import Model
import Platform
import Reports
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
      try LineReader(path: "-").forEach(whenIdle: {}) { _, line in
        typed += [PickerLine.id(in: String(decoding: line, as: UTF8.self))].compactMap { $0 }
      }
    }
    let store: Store = try context.store()
    let targets: [(story: Story, url: String)] = try typed.map { typed in
      let ids: [StoryID] = try store.stories(named: typed)
      guard
        let story = try ids.compactMap(store.inboxEntry).first?.story
          ?? ids.compactMap(store.story).first?.story
      else {
        throw Failure("no story \(typed) is known; `newsbell inbox --all` lists them")
      }
      guard let url = wantsComments ? story.discussion : story.url else {
        throw Failure(
          "\(story.id) has no \(wantsComments ? "discussion; leave out --comments" : "link to open")")
      }
      return (story, url)
    }
    for (story, url) in targets {
      try await context.browse(url)
      try store.mark([story.id], as: .open, now: context.now)
      if context.wantsJSON { context.console.print(JSON.encode(["id": story.id.rawValue, "url": url])) }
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
