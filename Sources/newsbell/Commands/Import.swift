import Config
import Feeds
import Model
import Text

extension Command {
  static let `import`: Command = Command(
    name: "import", operands: Operands(synopsis: "FILE.opml", count: 1...1, completion: .files),
    options: [.notify],
    summary: "add the feeds of an OPML file",
    details:
      "Adds the subscriptions that a feed reader exported, skipping those that are there already. Folders become tags. It fetches nothing.",
    examples: ["import subscriptions.opml --notify matches"], writesConfig: true
  ) { context in
    let notify: FeedSettings.Notify? = try context.arguments.choice(.notify).flatMap(FeedSettings.Notify.init)
    let path: String = context.arguments.operands[0]
    guard let bytes = try File.read(path == "-" ? "/dev/stdin" : path) else {
      throw Failure("cannot import \(path): there is no such file")
    }
    let subscriptions: [OPML.Subscription]
    do throws(Failure) {
      subscriptions = try OPML.parse(bytes)
    } catch {
      throw Failure("cannot import \(path): \(error)")
    }

    let added: [NewFeed] = try context.configFile.edit { editor in
      let known: [String: String] = editor.configuration.webFeedNames
      var namer = FeedNamer(for: editor.configuration)
      var feeds: [NewFeed] = []
      var places: [String: Int] = [:]
      for (index, subscription) in subscriptions.enumerated() {
        context.console.progress("Importing \(index + 1) of \(subscriptions.count)…")
        guard let typed = Template(typedAddress: subscription.url), Link(typed.text) != nil else {
          context.log.warning(
            "skipped `\(subscription.title ?? subscription.url)`: its address is not an http or https one")
          continue
        }
        let address = Template(literalAddress: typed.text)
        if let place = places[address.feedIdentity] {
          // Readers list a feed once in each of its folders.
          feeds[place].tags += subscription.tags.filter { !feeds[place].tags.contains($0) }
        } else if known[address.feedIdentity] == nil, known[typed.feedIdentity] == nil {
          let name: String = namer.name(title: subscription.title, url: address.text)
          places[address.feedIdentity] = feeds.count
          feeds.append(NewFeed(name: name, url: address.text, notify: notify, tags: subscription.tags))
        }
      }
      try editor.add(feeds)
      return feeds
    }
    for feed in added where context.wantsJSON {
      context.console.print(
        JSON.encode(FeedChange(feed: feed.name, url: Template(feed.url).description, changed: true)))
    }
    let skipped = subscriptions.count - added.count
    if !context.wantsJSON {
      context.console.print(
        "Imported \(added.count.counting("feed"))" + (skipped > 0 ? "; skipped \(skipped.grouped)." : "."))
    }
    return .success
  }
}
