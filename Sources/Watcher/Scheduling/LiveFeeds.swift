import Config
import Feeds
import Model
import Runtime
import Timing

/// The streams of the feeds that are live, kept open across reloads that do not concern them.
@EventLoop
struct LiveFeeds {
  private let environment: Watcher.Environment
  private var open: [String: (setup: Fingerprint, feed: LiveFeed)] = [:]

  init(environment: Watcher.Environment) {
    self.environment = environment
  }

  mutating func update(
    for configuration: Configuration, context: @escaping @EventLoop () -> PollContext,
    poll: @escaping @EventLoop (_ feed: String) async -> Void
  ) {
    var wanted: [String: (setup: Fingerprint, feed: LiveFeed)] = [:]
    for feed in configuration.feeds where feed.schedule.isLive {
      guard let source = feed.source as? any LiveSource else { continue }
      let setup: Fingerprint = configuration.setup(of: feed)
      wanted[feed.name] =
        open[feed.name]?.setup == setup
        ? open.removeValue(forKey: feed.name)
        : (
          setup,
          LiveFeed(name: feed.name, source: source, environment: environment, context: context) {
            await poll(feed.name)
          }
        )
    }
    closeAll()
    open = wanted
  }

  mutating func closeAll() {
    for stream in open.values { stream.feed.stop() }
    open = [:]
  }
}
