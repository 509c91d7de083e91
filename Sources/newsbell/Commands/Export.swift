import Config
import Feeds
import Model
import Text

extension Command {
  static let export: Command = Command(
    name: "export", summary: "write the web feeds as OPML",
    details:
      "Writes the config's web feeds to standard output as OPML, with tags as folders. Headers are left out, and ${NAME} is not expanded.",
    examples: ["export > subscriptions.opml"]
  ) { context in
    let subscriptions: [Subscription] = try context.configFile.load().allFeeds.compactMap { feed in
      guard let endpoint = (feed.source as? WebFeedSource)?.address else { return nil }
      if endpoint.url.description != endpoint.url.text {
        context.log.warning(
          "the address of \(feed.name) has a password, which this prints; keep it in `env` as ${NAME}, or share the file with no one"
        )
      }
      return Subscription(title: feed.name, url: endpoint.url.text, tags: feed.tags)
    }
    if context.wantsJSON {
      for subscription in subscriptions { context.console.print(JSON.encode(subscription)) }
    } else {
      context.console.print(OPML.document(for: subscriptions))
    }
    return .success
  }
}
