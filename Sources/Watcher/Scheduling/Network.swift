import FoundationEssentials
import Model
import Timing

/// Whether this machine can reach anything. While that is in doubt, feeds are polled one at a time, as probes.
///
/// `up` leads to `unproven` before a large round, or when a failure may be the network's. That leads back to `up`
/// when any server answers, or on to `offline` when several hosts have not, nor the feed that worked last.
struct Network {
  enum State: Equatable {
    case up, unproven, offline
  }

  /// So many hosts, and so many feeds, have to fail before it is the network.
  static let witnesses: Int = 3
  static let shortestGap: Duration = .milliseconds(1_100)
  private static let longestGap: Duration = .seconds(20)
  /// Feeds that began to fail this long before the doubt were its first signs.
  private static let onset: Duration = .minutes(1)

  private(set) var state: State = .up
  /// When the doubt began.
  private(set) var since: Date = .distantPast
  private var failedFeeds: Set<String> = []
  private var failedHosts: Set<String> = []
  private var feedTries: [String: Int] = [:]
  private var hostTries: [String: Int] = [:]
  private var probes: Int = 0
  /// When the network last gave reason to hope.
  private var lastCue: Date = .distantPast

  /// Failures since then are taken to be the network's.
  var outageStart: Date { since - Self.onset }

  mutating func doubt(at now: Date) {
    guard state == .up else { return }
    self = Network(state: .unproven, since: now, lastCue: now)
  }

  mutating func worked() { self = Network() }

  mutating func failed(feed: String, host: String, at now: Date) {
    doubt(at: now)
    failedFeeds.insert(feed)
    failedHosts.insert(host)
    feedTries[feed] = max(1, feedTries[feed] ?? 0)
    hostTries[host] = max(1, hostTries[host] ?? 0)
  }

  /// Concludes that it is the network, if the failures show that. `others` are the feeds that could still be asked.
  mutating func weighFailures(beside others: some Sequence<ProbeCandidate>) {
    let hasEnoughHosts =
      failedHosts.count >= Self.witnesses || others.allSatisfy { failedHosts.contains($0.host) }
    let hasEnoughFeeds =
      failedFeeds.count >= Self.witnesses || others.allSatisfy { failedFeeds.contains($0.feed) }
    if hasEnoughHosts, hasEnoughFeeds, bestWitness(among: Array(others)) == nil { state = .offline }
  }

  /// The feed that worked last, unless it has failed too. Any number of dead feeds prove nothing without it.
  private func bestWitness(among candidates: [ProbeCandidate]) -> ProbeCandidate? {
    let latest: Date? = candidates.compactMap(\.lastSuccess).max()
    let best: [ProbeCandidate] = candidates.filter { $0.lastSuccess == latest }
    return best.contains { failedFeeds.contains($0.feed) } ? nil : best.first
  }

  /// A route has changed.
  mutating func cue(at now: Date) { lastCue = now }

  /// How many feeds have failed since the doubt began.
  var failures: Int { failedFeeds.count }

  /// The feed to try now, and how long to wait before the next.
  mutating func probe(among candidates: [ProbeCandidate], at now: Date) -> (feed: String?, wait: Duration) {
    // Every other probe passes over the feeds that were failing before, which would tell nothing.
    let sound: [ProbeCandidate] = candidates.filter { $0.troubleSince ?? now >= outageStart }
    let pool: [ProbeCandidate] = sound.isEmpty || probes % 2 == 1 && state == .offline ? candidates : sound
    func cost(_ candidate: ProbeCandidate) -> (Int, Int, Int, Duration) {
      (
        hostTries[candidate.host] ?? 0, feedTries[candidate.feed] ?? 0, candidate.isDue ? 0 : 1,
        now - (candidate.lastSuccess ?? .distantPast)
      )
    }
    let witness: ProbeCandidate? = state == .unproven && failures > 0 ? bestWitness(among: candidates) : nil
    guard let chosen = witness ?? pool.min(by: { cost($0) < cost($1) }) else {
      return (nil, gap(among: [], at: now))
    }
    probes += 1
    feedTries[chosen.feed, default: 0] += 1
    hostTries[chosen.host, default: 0] += 1
    return (chosen.feed, gap(among: candidates, at: now))
  }

  /// Short until every host has had its turn, and then growing.
  func gap(among candidates: some Sequence<ProbeCandidate>, at now: Date) -> Duration {
    guard state == .offline, candidates.allSatisfy({ hostTries[$0.host] != nil }) else {
      return Self.shortestGap
    }
    return min(max(Self.shortestGap, (now - lastCue) / 8), Self.longestGap)
  }
}
