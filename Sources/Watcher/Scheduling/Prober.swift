import Feeds
import FoundationEssentials
import Model
import Runtime
import Timing

/// The feeds as a `Prober` needs them.
@EventLoop
protocol ProbeTarget: AnyObject {
  var pollsUnderWay: Int { get }

  func isPolling(_ feed: String) -> Bool
  /// The feeds that could be asked.
  func survey() -> AnySequence<ProbeCandidate>
  func probe(_ feed: String)
  /// The doubt has lapsed, with nothing failed and nothing left to ask.
  func proberDidStandDown()
}

/// While the network is in doubt, has one feed at a time polled until a server answers.
@EventLoop
final class Prober {
  private static let fewPolls: Int = 64

  private(set) var outage: Health.Outage?

  private weak var target: (any ProbeTarget)?
  private let environment: Watcher.Environment
  private var network: Network = Network()
  private var alarm: Registration?

  init(target: any ProbeTarget, environment: Watcher.Environment) {
    self.target = target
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
    network.failed(feed: feed, host: host, at: now)
    guard state != .offline, let target else { return }
    // A survey may go through every feed, so in a large round one is taken only each time that the failures double.
    guard target.pollsUnderWay <= Self.fewPolls || network.failures.nonzeroBitCount == 1 else {
      return probeSoon(after: Network.shortestGap)
    }
    let others: AnySequence<ProbeCandidate> = target.survey()
    network.weighFailures(beside: others)
    if state == .offline {
      outage = Health.Outage(since: network.since.unixTime, cause: error.description)
      environment.log.info(
        "offline, or behind a login page; one feed at a time is tried until a server answers")
    }
    // Another poll that is under way may settle it.
    probeSoon(
      after: state == .unproven && target.pollsUnderWay == 1 ? .zero : network.gap(among: others, at: now))
  }

  private func probe() {
    guard let target else { return }
    let useful: [ProbeCandidate] = target.survey().filter {
      !target.isPolling($0.feed) && (network.failures > 0 || $0.isDue)
    }
    guard network.failures > 0 || !useful.isEmpty else {
      network.worked()
      return target.proberDidStandDown()
    }
    let (feed, wait): (String?, Duration) = network.probe(among: useful, at: now)
    probeSoon(after: wait)
    if let feed { target.probe(feed) }
  }
}
