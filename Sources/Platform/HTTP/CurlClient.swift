import Model
import Runtime

/// HTTP by libcurl, with newsbell's policy on connections and redirects.
@EventLoop
public final class CurlClient: HTTPClient {
  private static let redirectLimit: Int = 5

  private var pool: CurlMulti?
  /// Requests queue here and not in libcurl, where their time limit would run while they waited.
  private let connections: HostGates = HostGates(perHost: 6, inAll: 128)
  private let room: BodyRoom = BodyRoom()
  /// Where large replies that had to make way are fetched again, so that memory stays bounded.
  private let largeReplies: Gate = Gate(capacity: 4)

  public init() {}

  /// Redirects are followed here because libcurl would take custom headers along to any host.
  public func send(_ request: HTTPRequest) async throws(HTTPError) -> HTTPResponse {
    var request = request
    request.url = Link.webAddress(request.url).map { Address($0).wireForm } ?? ""
    var chain = Transfer.Chain()
    var (isPermanent, movedTo): (Bool, String?) = (true, nil)
    for _ in 0...Self.redirectLimit {
      guard let link = Link(request.url) else {
        throw HTTPError("its address is not a valid http or https one")
      }
      let reply: Transfer.Reply = try await exchange(request, with: link, in: chain)
      var response: HTTPResponse = reply.response
      // The other redirects would turn a POST into a GET, and lose its body without a word.
      let redirects: [Int] = request.method == .get ? [301, 302, 303, 307, 308] : [307, 308]
      guard request.followsRedirects, redirects.contains(response.status), let location = reply.location
      else {
        response.movedTo = movedTo
        return response
      }
      guard let next = request.redirected(to: location) else {
        throw HTTPError("the server redirects to an address that is not http or https")
      }
      isPermanent = isPermanent && [301, 308].contains(response.status)
      if isPermanent { movedTo = next.url }
      (request, chain) = (next, reply.chain)
    }
    throw HTTPError("the server redirects more than \(Self.redirectLimit) times")
  }

  /// Transfers that are under way finish on the old ones.
  public func dropConnections() { pool = nil }

  private func perform(_ transfer: Transfer) async throws(HTTPError) -> Transfer.Reply {
    let multi = pool ?? CurlMulti()
    pool = multi
    return try await multi.perform(transfer)
  }

  private func exchange(_ request: HTTPRequest, with link: Link, in chain: Transfer.Chain)
    async throws(HTTPError) -> Transfer.Reply
  {
    func transfer(sharing room: BodyRoom?) throws(HTTPError) -> Transfer {
      try request.admit(link.authority)
      return Transfer(request, to: link, in: chain, sharing: room)
    }
    // A stream would keep its place for good.
    guard request.stream == nil else { return try await perform(transfer(sharing: nil)) }
    let reply: Transfer.Reply? = try await connections.pass(to: link.authority) {
      () async throws(HTTPError) in
      // A POST must not be sent twice.
      let first: Transfer = try transfer(sharing: request.method == .get ? room : nil)
      do throws(HTTPError) {
        return try await perform(first)
      } catch {
        if first.hasMadeWay { return nil } else { throw error }
      }
    }
    if let reply { return reply }
    return try await largeReplies.pass { () async throws(HTTPError) in
      try await connections.pass(to: link.authority) { () async throws(HTTPError) in
        try await perform(transfer(sharing: nil))
      }
    }
  }
}
