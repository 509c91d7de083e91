import Foundation
import Model
import Runtime
import StandIn

/// Reaches an `Internet` with no sockets and in no time.
@EventLoop
public final class SimulatedNetwork: HTTPClient {
  public static let base = "http://stand-in.test"

  public let internet = Internet()
  public var isOffline = false
  public var unreachableHosts: Set<String> = []
  /// Sees each exchange, and may swap the reply.
  public var intercept: (Request, Reply) -> Reply = { $1 }
  /// How long each request takes to reach its server.
  public var latency: (Request) -> Duration = { _ in .zero }
  /// Requests, answered or not.
  public private(set) var attempts = 0
  public private(set) var connectionDrops = 0
  private let clock: SimulatedClock
  private var streams: [Int: (receive: @EventLoop ([UInt8]) -> Void, end: CheckedContinuation<Void, Never>)] =
    [:]
  public private(set) var streamsOpened = 0

  init(clock: SimulatedClock) {
    self.clock = clock
  }

  public func broadcast(_ text: String) {
    for stream in streams.values { stream.receive(Array(text.utf8)) }
  }

  public func dropConnections() { connectionDrops += 1 }

  public func dropStreams() {
    for id in streams.keys { close(id) }
  }

  public func send(_ outgoing: HTTPRequest) async throws(HTTPError) -> HTTPResponse {
    let address = outgoing.url.utf8.dropFirst("http://".utf8.count)
    let host = address.prefix { $0 != UInt8(ascii: "/") }
    try outgoing.admit(String(decoding: host, as: UTF8.self))
    attempts += 1
    guard !isOffline, !unreachableHosts.contains(String(decoding: host, as: UTF8.self)) else {
      throw HTTPError("cannot connect to the server", kind: .unreachable)
    }
    let request = Request(
      method: outgoing.method.rawValue,
      target: String(decoding: address[host.endIndex...], as: UTF8.self),
      headers: outgoing.headers.merging(outgoing.credentials) { $1 }.merging([
        "User-Agent": "simulation", "Host": String(decoding: host, as: UTF8.self),
      ]) {
        $1
      }, body: Data(outgoing.body ?? []))
    if case let wait = latency(request), wait > .zero { await clock.sleep(for: wait) }
    let reply = intercept(request, internet.answer(request))
    switch reply.manner {
    case .whole: break
    case .truncated: throw HTTPError("the reply was cut short")
    case .neverAnswers, .endless, .held:
      await clock.sleep(for: outgoing.timeLimit)
      throw HTTPError("the request timed out", kind: .silent)
    case .stream: await stream(Array(reply.body), to: outgoing.stream ?? { _ in })
    }
    return HTTPResponse(
      status: reply.status,
      headers: Dictionary(uniqueKeysWithValues: reply.headers.map { ($0.key.lowercased(), $0.value) }),
      body: Array(reply.body), url: outgoing.url,
      retryAfter: reply.headers["Retry-After"].flatMap(Int.init).map { .seconds($0) })
  }

  private func stream(_ opening: [UInt8], to receive: @escaping @EventLoop ([UInt8]) -> Void) async {
    streamsOpened += 1
    let id = streamsOpened
    receive(opening)
    await withTaskCancellationHandler {
      await withCheckedContinuation { streams[id] = (receive, $0) }
    } onCancel: {
      EventLoop.spawn { self.close(id) }
    }
  }

  private func close(_ id: Int) {
    streams.removeValue(forKey: id)?.end.resume()
  }
}
