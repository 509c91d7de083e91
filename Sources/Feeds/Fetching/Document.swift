import FoundationEssentials
import Model
import Runtime
import Text

/// The body of a web feed or JSON endpoint, fetched only if it has changed.
struct Document {
  private struct Validators: Codable {
    let etag: String?
    let lastModified: String?
    let checksum: String?
    let fetchedAt: Int
  }

  /// Some servers answer 304 for ever, so validators are dropped this often.
  private static let validatorLife: Int = 7 * 86_400
  /// Servers misstate how long their feeds stay fresh.
  private static let longestFreshness: Int = 3_600

  /// Nil if the document is as it was.
  let response: HTTPResponse?
  /// What relative links are resolved against: the document's address without its secrets.
  let base: String?
  /// A listing with this fetch's memo and freshness, and no entries yet.
  let listing: Listing

  @EventLoop
  init(fetching endpoint: Endpoint, accept: String, context: PollContext) async throws(FeedError) {
    var request: HTTPRequest = try context.request(to: endpoint)
    let now = context.now.unixTime
    let known: Validators? = context.recall(Validators.self).flatMap { validators in
      !context.wantsEntries && (0..<Self.validatorLife).contains(now - validators.fetchedAt)
        ? validators : nil
    }
    request.headers["Accept"] = accept
    request.headers["If-None-Match"] = known?.etag
    request.headers["If-Modified-Since"] = known?.lastModified

    let reply: HTTPResponse = try await context.send(request)
    let freshFor: Duration? = Self.freshness(of: reply)
    base = Self.base(of: reply.url, hiding: endpoint.url, secrets: context.secrets)
    if reply.status == 304, known != nil {
      response = nil
      listing = Listing(memo: context.memo, freshFor: freshFor)
      return
    }
    guard reply.isSuccess else { throw FeedError(refusal: reply) }
    guard context.keepsMemo else {
      response = reply
      listing = Listing()
      return
    }
    let validators = Validators(
      etag: reply.headers["etag"], lastModified: reply.headers["last-modified"],
      checksum: reply.body.checksum, fetchedAt: now)
    response = validators.checksum == known?.checksum ? nil : reply
    listing = Listing(memo: JSON.encode(validators), freshFor: freshFor)
  }

  private static func freshness(of reply: HTTPResponse) -> Duration? {
    guard let lifetime = reply.directive("max-age", in: "cache-control").flatMap({ UInt($0) }),
      !["no-cache", "no-store"].contains(where: (reply.headers["cache-control"] ?? "").lowercased().contains)
    else { return nil }
    let age: UInt = min(lifetime, reply.headers["age"].flatMap { UInt($0) } ?? 0)
    return .seconds(min(Int(clamping: lifetime - age), longestFreshness))
  }

  private static func base(of url: String, hiding template: Template, secrets: Secrets) -> String? {
    Link(url).map { link in
      let path: String = link.path.split(separator: "/", omittingEmptySubsequences: false)
        .map { secrets.redact(String($0), of: [template]) }.joined(separator: "/")
      return "\(link.scheme)://\(link.authority)\(path)"
    }
  }
}
