import Feeds
import FoundationEssentials
import Model
import Runtime

/// While the network is in doubt, has one feed at a time polled until a server answers.
@EventLoop
final class Prober {
  /// The feeds that could be asked, and the names of those that are being polled.
  var survey: @EventLoop () -> (candidates: [Network.Candidate], busy: Set<String>) = { ([], []) }
  var poll: @EventLoop (_ feed: String) -> Void = { _ in }
  /// Called when the doubt has lapsed, with nothing failed and nothing left to ask.
  var didStandDown: @EventLoop () -> Void = {}
  private(set) var outage: Health.Outage?

  private let environment: Watcher.Environment
  private var network: Network = Network()
  private var alarm: Registration?

  init(environment: Watcher.Environment) {
    self.environment = environment
  }

  var state: Network.State { network.state }

  private var now: Date { environment.clock.now }

  func doubt() {
    network.doubt(at: now)
    probe()
  }

  func noteRouteChange() { network.cue(at: now) }

  func probeSoon(after wait: Duration = .milliseconds(200)) {
    guard state != .up else { return }
    alarm = environment.clock.alarm(after: wait) { [self] in probe() }
  }

  func stop() { alarm = nil }

  /// A server has answered. If that ends an outage, returns when its first signs came.
  func worked() -> Date? {
    let start: Date? = state == .offline ? network.outageStart : nil
    network.worked()
    (alarm, outage) = (nil, nil)
    if start != nil { environment.log.info("online again") }
    return start
  }

  func failed(feed: String, host: String, error: FeedError) {
    let wasOffline = state == .offline
    let (others, busy): ([Network.Candidate], Set<String>) = survey()
    network.failed(feed: feed, host: host, others: others, at: now)
    guard !wasOffline else { return }
    if state == .offline {
      outage = Health.Outage(since: network.since.unixTime, cause: error.description)
      environment.log.info(
        "offline, or behind a login page; one feed at a time is tried until a server answers")
    }
    // Another poll that is under way may settle it.
    probeSoon(after: state == .unproven && busy.count == 1 ? .zero : network.gap(among: others, at: now))
  }

  private func probe() {
    let (candidates, busy): ([Network.Candidate], Set<String>) = survey()
    let useful: [Network.Candidate] = candidates.filter {
      !busy.contains($0.feed) && (network.hasFailures || $0.isDue)
    }
    guard network.hasFailures || !useful.isEmpty else {
      network.worked()
      return didStandDown()
    }
    let (feed, wait): (String?, Duration) = network.probe(among: useful, at: now)
    probeSoon(after: wait)
    if let feed { poll(feed) }
  }
}
