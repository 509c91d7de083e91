import App
import Config
import Feeds
import Model
import Store
import Text

extension Option {
  fileprivate static let undo: Option = Option(name: "undo", summary: "neither like nor dislike them")
  fileprivate static let from: Option = Option(
    name: "from", value: "FILE", completion: .files, summary: "learn from bookmarks, as HTML or CSV")
  fileprivate static let forget: Option = Option(name: "forget", summary: "forget all that was learned")
}

extension Command {
  static let like: Command = Command(
    name: "like", operands: Operands(synopsis: "[ID…]", count: 0...Int.max),
    options: [.undo, .from, .forget],
    summary: "ask for more like these stories",
    details: """
      Raises the priority of stories like these. A save counts as a like, and an open for much less. With --from it \
      learns from the bookmarks that a browser, Pocket, Pinboard, Instapaper or Raindrop exports, and fetches nothing. \
      All of it stays on this machine.
      """,
    examples: ["like 8863", "like --from bookmarks.html", "like --forget"]
  ) { context in
    let arguments: Arguments = context.arguments
    try arguments.requireAtMostOne(of: [.undo, .from, .forget])
    guard arguments.operands.isEmpty == (arguments.has(.from) || arguments.has(.forget)) else {
      throw UsageError("give a story's ID, --from or --forget; usage: newsbell \(arguments.command.synopsis)")
    }
    if let path = arguments[.from] {
      let result: BookmarkImport = try context.likeBookmarks(at: path)
      context.say(result.message, json: result)
    } else if arguments.has(.forget) {
      let count: Int = try context.actions.forgetTaste()
      context.say("Forgot what was learned from \(count.stories).", json: ["forgotten": count])
    } else {
      return try context.giveOpinion(.like)
    }
    context.warnIfTasteIsOff()
    return .success
  }

  static let dislike: Command = Command(
    name: "dislike", operands: Operands(synopsis: "ID…", count: 1...Int.max), options: [.undo],
    summary: "ask for fewer like these stories",
    details: "Lowers the priority of stories like these. It hides none: for that, there is `mute`.",
    examples: ["dislike 8863", "dislike --undo 8863"]
  ) { try $0.giveOpinion(.dislike) }
}

extension Context {
  fileprivate func warnIfTasteIsOff() {
    // A config with an error is for `check` to tell of.
    if (try? configFile.optional.load())?.usesTaste == false {
      log.warning("this moves no priority while [attention] has taste = false")
    }
  }

  fileprivate func giveOpinion(_ opinion: Mark) throws -> ExitCode {
    let mark: Mark = arguments.has(.undo) ? .unlike : opinion
    let ids: [StoryID] = try arguments.operands.flatMap { typed in
      let known: [StoryID] = try store().stories(named: typed).filter { try store().story($0) != nil }
      guard !known.isEmpty else {
        throw Failure("no story \(typed) is known, so nothing was changed; `newsbell inbox --all` lists them")
      }
      return known
    }
    let outcome: Outcome = try actions.mark(ids.uniqued.map { ($0, mark) })
    warnIfTasteIsOff()
    return try report(outcome) { change in
      if let entry = try store().inboxEntry(StoryID(rawValue: change.name)) { return entry }
      return Opinion(id: change.name, liked: mark == .unlike ? nil : mark == .like)
    }
  }

  fileprivate func likeBookmarks(at path: String) throws -> BookmarkImport {
    guard let bytes = try File.read(path == "-" ? "/dev/stdin" : path, limit: Bookmark.fileLimit) else {
      throw Failure("cannot learn from \(path): there is no such file")
    }
    do {
      return try actions.like(Bookmark.list(in: bytes))
    } catch let error as Failure {
      throw Failure("nothing was learned from \(path): \(error)")
    }
  }
}

/// Of a story that is not in the inbox.
private struct Opinion: Encodable {
  let id: String
  let liked: Bool?
}
