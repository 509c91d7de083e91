import FoundationEssentials
import Model
import Runtime
import Store

/// Stands between the polls and the network, and sends nothing to a host that is being backed off from.
@EventLoop
final class Hosts: HTTPClient {
  /// How long a host's first request goes alone, in case it is refused.
  private static let headStart: Duration = .milliseconds(500)
  /// How long an answer vouches for its host.
  private static let goodwill: Duration = .seconds(1)

  /// The shortest interval among each host's feeds, which is how long a first backoff lasts, within bounds.
  var intervals: [String: Duration] = [:]

  private let didHearBack: @EventLoop () -> Void
  private let state: StateKeeper
  private let environment: Watcher.Environment
  /// An alarm ends each, so that setting the clock cannot.
  private var backoffs: [Fingerprint: (backoff: Backoff, alarm: Registration)] = [:]
  /// Refusals in a row.
  private var strikes: [String: Int] = [:]
  private var scouts: [String: Latch] = [:]
  private var lastAnswers: [String: Date] = [:]
  /// From any host, by the clock's uptime.
  private var lastAnswer: Duration?

  init(_ shared: Shared, didHearBack: @escaping @EventLoop () -> Void) throws(StoreError) {
    self.didHearBack = didHearBack
    state = shared.state
    environment = shared.environment
    for (host, backoff) in try state.store.backoffs(at: now) { begin(backoff, of: host) }
  }

  private var now: Date { environment.clock.now }

  var hasJustHeardBack: Bool { lastAnswer.map { environment.clock.uptime - $0 < Self.goodwill } ?? false }

  /// How much longer the host is left alone, if it is.
  func backoff(of host: String) -> Duration? {
    guard !backoffs.isEmpty, let backoff = backoffs[Backoff.key(ofHost: host)]?.backoff else { return nil }
    return backoff.until > now ? backoff.until - now : .seconds(5)
  }

  func shiftBackoffs(by jump: Duration) {
    for host in backoffs.keys { backoffs[host]?.backoff.shift(by: jump) }
  }

  /// For a poll that the user asked for.
  func endOwnBackoffs() { backoffs = backoffs.filter(\.value.backoff.isRequested) }

  func refused(by host: String, retryAfter: Duration?) {
    let key: Fingerprint = Backoff.key(ofHost: host)
    // Requests that were already under way say nothing new.
    if backoffs[key] == nil { strikes[host, default: 0] += 1 }
    let first: Duration = min(max(intervals[host] ?? .minutes(1), .seconds(10)), .minutes(1))
    let length: Duration =
      retryAfter.map { Backoff.honouring($0) }
      ?? Backoff.delay(after: strikes[host] ?? 1, first: first, cap: .hours(1), chance: environment.chance())
    if let current = backoffs[key]?.backoff,
      retryAfter == nil || current.isRequested && current.until >= now + length
    {
      return
    }
    let backoff = Backoff(until: now + length, isRequested: retryAfter != nil)
    lastAnswers[host] = nil
    begin(backoff, of: key)
    state.attempt { store throws(StoreError) in try store.save(backoff, of: key) }
  }

  func send(_ request: HTTPRequest) async throws(HTTPError) -> HTTPResponse {
    var request = request
    var host: String = Link(request.url)?.authority ?? ""
    let scouted: String? = request.stream == nil ? await scout(host) : nil
    defer { scouted.flatMap { scouts.removeValue(forKey: $0) }?.open() }
    request.admit = { [self] next throws(HTTPError) in
      host = next
      guard let wait = backoff(of: next) else { return }
      throw HTTPError("its server has asked for a rest, which ends \(wait.ahead)", kind: .backingOff(wait))
    }
    let response: HTTPResponse = try await environment.http.send(request)
    if response.status == 429 || response.status >= 400 && response.retryAfter != nil {
      refused(by: host, retryAfter: response.retryAfter)
    } else if backoff(of: host) == nil {
      strikes[host] = nil
      lastAnswers[host] = now
    }
    lastAnswer = environment.clock.uptime
    didHearBack()
    return response
  }

  func dropConnections() { environment.http.dropConnections() }

  /// Forgets what matters only within a round.
  func tidy() { lastAnswers = [:] }

  /// Returns the host if this request is the one to go first.
  private func scout(_ host: String) async -> String? {
    if let last = lastAnswers[host], now - last < Self.goodwill { return nil }
    guard let scout = scouts[host] else {
      scouts[host] = Latch()
      return host
    }
    await scout.wait(atMost: Self.headStart, on: environment.clock)
    return nil
  }

  private func begin(_ backoff: Backoff, of host: Fingerprint) {
    backoffs[host] = (
      backoff,
      environment.clock.alarm(after: backoff.until - now) { [weak self] in self?.backoffs[host] = nil }
    )
  }
}
