import Model
import Runtime

/// HTTP by libcurl, with newsbell's policy on connections and redirects.
@EventLoop
public final class CurlClient: HTTPClient {
  private static let redirectLimit: Int = 5
  private static let connectionsPerHost: Int = 6

  private lazy var multi: CurlMulti = CurlMulti()
  /// Requests queue here and not in libcurl, where their time limit would run while they waited.
  private var hosts: [String: Gate] = [:]
  private let connections: Gate = Gate(capacity: 128)
  private let room: BodyRoom = BodyRoom()
  /// Where large replies that had to make way are fetched again, so that memory stays bounded.
  private let largeReplies: Gate = Gate(capacity: 4)

  public init() {}

  /// Redirects are followed here because libcurl would take custom headers along to any host.
  public func send(_ request: HTTPRequest) async throws(HTTPError) -> HTTPResponse {
    var request: HTTPRequest = request
    guard let address = Link.webAddress(request.url), var link = Link(address) else {
      throw HTTPError("its address is not a valid http or https one")
    }
    request.url = address
    var spent: Duration = .zero
    for _ in 0...Self.redirectLimit {
      let reply: Transfer.Reply = try await exchange(request, with: link, after: spent)
      // The other redirects would turn a POST into a GET, and lose its body without a word.
      let redirects: [Int] = request.method == .get ? [301, 302, 303, 307, 308] : [307, 308]
      guard redirects.contains(reply.response.status), let location = reply.location else {
        return reply.response
      }
      guard let next = Link(location) else {
        throw HTTPError("the server redirects to an address that is not http or https")
      }
      if next.authority != link.authority || link.scheme == "https" && next.scheme != "https" {
        request.credentials = [:]
      }
      request.url = location
      link = next
      spent += reply.duration
    }
    throw HTTPError("the server redirects more than \(Self.redirectLimit) times")
  }

  private func exchange(_ request: HTTPRequest, with link: Link, after spent: Duration)
    async throws(HTTPError) -> Transfer.Reply
  {
    func transfer(sharing room: BodyRoom?) -> Transfer {
      Transfer(request, host: link.host, timeSpent: spent, sharing: room)
    }
    // A stream would keep its place for good.
    guard request.stream == nil else { return try await multi.perform(transfer(sharing: nil)) }
    let reply: Transfer.Reply? = try await connect(to: link) { () async throws(HTTPError) in
      // A POST must not be sent twice.
      let first: Transfer = transfer(sharing: request.method == .get ? room : nil)
      do throws(HTTPError) {
        return try await multi.perform(first)
      } catch {
        if first.hasMadeWay { return nil } else { throw error }
      }
    }
    if let reply { return reply }
    return try await largeReplies.pass { () async throws(HTTPError) in
      try await connect(to: link) { () async throws(HTTPError) in
        try await multi.perform(transfer(sharing: nil))
      }
    }
  }

  /// Runs `body` once there is a connection to spare.
  private func connect<Value>(to link: Link, _ body: @EventLoop () async throws(HTTPError) -> Value)
    async throws(HTTPError) -> Value
  {
    let host: Gate = hosts[link.authority] ?? Gate(capacity: Self.connectionsPerHost)
    hosts[link.authority] = host
    defer { if host.isEmpty { hosts[link.authority] = nil } }
    return try await host.pass { () async throws(HTTPError) in try await connections.pass(body) }
  }
}
