import Config
import Delivery
import Model
import Platform
import Runtime
import Store
import Text
import Watcher

extension Context {
  /// Where `run` sends announcements.
  func destination(store: Store, isOnce: Bool) -> Watcher.Destination {
    guard !wantsJSON, !arguments.has(.print) else { return .printer(PrintOutput(context: self)) }
    let desktop: DesktopOutput.Parts = desktopParts(
      server: DesktopServer(bus: bus, runner: spawner, clock: clock, outwaitsHangs: !isOnce), store: store)
    return .outputs { [self] settings, configuration in
      switch settings.kind {
      case .desktop(let options):
        DesktopOutput(settings: options, pictureReach: configuration.pictureReach, parts: desktop)
      case .ntfy(let topic, let token):
        NtfyOutput(topic: topic, token: token, secrets: configuration.secrets, http: http, clock: clock)
      case .webhook(let endpoint):
        WebhookOutput(endpoint: endpoint, secrets: configuration.secrets, http: http)
      case .command(let arguments):
        CommandOutput(arguments: arguments, secrets: configuration.secrets, runner: spawner)
      }
    }
  }
}

extension Configuration {
  /// For each feed that shows pictures: the public internet, and the host that the feed itself is on.
  fileprivate var pictureReach: [String: HTTPRequest.Reach] {
    allFeeds.filter(\.showsImages).reduce(into: [:]) { reach, feed in
      let address: String = feed.source.address(in: services).substituting { secrets[$0] ?? "" }
      reach[feed.name] = .publicInternet(orHost: Link(address)?.host)
    }
  }
}
