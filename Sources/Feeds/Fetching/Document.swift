import FoundationEssentials
import Model
import Runtime
import Text

/// The body of a web feed or JSON endpoint, fetched only if it has changed.
@EventLoop
struct Document {
  private struct Memo: Codable {
    let etag: String?
    let lastModified: String?
    let checksum: String
    let fetchedAt: Int
    var pace: PublisherPace?
  }

  /// Some servers answer 304 for ever, so validators are dropped this often.
  private static let validatorLife: Int = 7 * 86_400
  /// Servers misstate how long their feeds stay fresh.
  private static let longestFreshness: Duration = .hours(1)
  /// A redirect that is only a day's mistake is not taken at its word.
  private static let moveProbation: Duration = .days(2)

  static let pageTypes: String = "text/html, */*;q=0.8"

  /// Nil if the document is as it was.
  let response: HTTPResponse?
  /// What relative links are resolved against: the document's address without its secrets.
  let base: String?
  /// Whether the document is as it was, even if `response` has it all the same.
  var isUnchanged: Bool { memo?.checksum == context.recall(Memo.self)?.checksum }
  private let reply: HTTPResponse
  private let memo: Memo?
  private let move: Move?
  private let context: PollContext

  init(fetching endpoint: Endpoint, accept: String, context: PollContext) async throws(FeedError) {
    var request: HTTPRequest = try context.request(to: endpoint)
    let now = context.now.unixTime
    let known: Memo? = context.recall(Memo.self).flatMap { memo in
      !context.wantsEntries && (0..<Self.validatorLife).contains(now - memo.fetchedAt) ? memo : nil
    }
    request.headers["Accept"] = accept
    request.headers["If-None-Match"] = known?.etag
    request.headers["If-Modified-Since"] = known?.lastModified
    (reply, move) = try await Self.fetch(request, from: endpoint, context: context)
    self.context = context
    base = SecretAddress.base(of: reply.url, hiding: endpoint.url, secrets: context.secrets)
    if reply.status == 304 {
      guard known != nil else { throw FeedError(refusal: reply) }
      (response, memo) = (nil, known)
    } else if context.keepsMemo {
      let checksum: String = reply.body.checksum
      memo = Memo(
        etag: reply.headers["etag"], lastModified: reply.headers["last-modified"], checksum: checksum,
        fetchedAt: now, pace: known?.pace)
      response = checksum == known?.checksum ? nil : reply
    } else {
      (response, memo) = (reply, nil)
    }
  }

  /// A listing with this fetch's memo, freshness and move, and no entries yet. `pace` is what a new body asks for.
  func listing(pace: PublisherPace? = nil) -> Listing {
    var memo = memo
    if let pace { memo?.pace = pace == PublisherPace() ? nil : pace }
    let hints: [Duration?] =
      context.defaultInterval.map { [expiry, memo?.pace?.wait(at: context.now, inPlaceOf: $0)] } ?? []
    let freshFor: Duration? = (hints + [maxAge]).compactMap { $0 }.max()
    return Listing(
      memo: memo.map(JSON.encode), freshFor: freshFor.map { min($0, Self.longestFreshness) }, move: move,
      base: base)
  }

  /// A feed that has moved has two addresses, and the one that is not asked first stands by.
  private static func fetch(_ request: HTTPRequest, from endpoint: Endpoint, context: PollContext)
    async throws(FeedError) -> (HTTPResponse, Move?)
  {
    let secret = SecretAddress(endpoint.templates, secrets: context.secrets)
    func ask(_ known: Move?) async throws(FeedError) -> (HTTPResponse, Move?) {
      let target: HTTPRequest? = try known.map { move throws(FeedError) in
        try context.withSecrets { _ throws(Failure) in
          try secret?.expand(move: move.address) ?? move.address.text
        }
      }.flatMap(request.redirected)
      let reply: HTTPResponse = try await context.send(target ?? request)
      guard reply.isSuccess || reply.status == 304 else { throw FeedError(refusal: reply) }
      // An old address often ends up as a page about the move, or about the domain being for sale.
      if context.move != nil, request.headers["Accept"] != pageTypes, reply.isPage,
        XMLOutline(bytes: reply.body).looksLikePage
      {
        throw FeedError(unreadable: "it is a web page", in: reply)
      }
      guard var address = reply.movedTo.map(Address.init), address.wireForm != Address(request.url).wireForm
      else { return (reply, known) }
      address.login = nil
      let stored: Template =
        secret?.template(forMove: address.wireForm) ?? Template(literalAddress: address.wireForm)
      return (reply, stored == context.move?.address ? context.move : Move(to: stored, since: context.now))
    }
    guard let move = context.move else { return try await ask(nil) }
    let isSettled = context.now - move.since >= moveProbation
    do {
      return try await ask(isSettled ? move : nil)
    } catch {
      // Of two failures, the first is the one to tell.
      guard error.retryAfter == nil, let other = try? await ask(isSettled ? nil : move) else { throw error }
      return other
    }
  }

  private var forbidsCaching: Bool {
    ["no-cache", "no-store"].contains(where: (reply.headers["cache-control"] ?? "").lowercased().contains)
  }

  private var maxAge: Duration? {
    guard let lifetime = reply.directive("max-age", in: "cache-control").flatMap({ UInt($0) }),
      !forbidsCaching
    else { return nil }
    let age: UInt = min(lifetime, reply.headers["age"].flatMap { UInt($0) } ?? 0)
    return .seconds(Int32(clamping: lifetime - age))
  }

  /// By the server's own clock, where it tells that.
  private var expiry: Duration? {
    guard maxAge == nil, !forbidsCaching, let end = reply.headers["expires"].flatMap(Date.init(published:))
    else { return nil }
    return end - (reply.headers["date"].flatMap(Date.init(published:)) ?? context.now)
  }
}
