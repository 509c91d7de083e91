import App
import Config
import Feeds
import Model
import Text

extension Command {
  static let `import`: Command = Command(
    name: "import", operands: Operands(synopsis: "FILE", count: 1...1, completion: .files),
    options: [.notify],
    summary: "add the feeds of an OPML or Newsboat file",
    details:
      "Adds the subscriptions that a feed reader exported as OPML, or those of Newsboat's urls file, skipping those that are there already, though --notify holds for them too. Folders become tags. It fetches nothing.",
    examples: ["import subscriptions.opml --notify matches", "import ~/.newsboat/urls"],
    allowsMissingConfig: true
  ) { context in
    let notify: FeedSettings.Notify? = try context.arguments.choice(.notify).flatMap(FeedSettings.Notify.init)
    let path: String = context.arguments.operands[0]
    guard let bytes = try File.read(path == "-" ? "/dev/stdin" : path) else {
      throw Failure("cannot import \(path): there is no such file")
    }
    let subscriptions: [Subscription]
    do throws(Failure) {
      subscriptions = try Subscription.list(in: bytes)
    } catch {
      throw Failure("cannot import \(path): \(error)")
    }

    context.console.progress("Importing \(subscriptions.count.counting("feed"))…")
    let (outcome, result): (Outcome, Import) = try context.actions.import(subscriptions, notify: notify)
    if context.wantsJSON {
      for (name, address) in result.added.map({ ($0.feed.name, $0.address) }) + result.changed {
        context.console.print(JSON.encode(FeedChange(feed: name, url: address.description, changed: true)))
      }
    } else {
      let skipped: Int = subscriptions.count - result.added.count - result.changed.count
      let parts: [String?] = [
        "Imported \(result.added.count.counting("feed"))",
        result.changed.isEmpty ? nil : "set notify for \(result.changed.count.grouped) already there",
        skipped > 0 ? "skipped \(skipped.grouped)" : nil,
      ]
      context.console.print(parts.compactMap { $0 }.joined(separator: "; ") + ".")
    }
    return context.report(outcome) { $0.name }
  }
}
