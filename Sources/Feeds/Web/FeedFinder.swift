import Model
import Runtime
import Settings
import Text

/// Finds the feed at an address, or the feed or source that follows the web page there.
@EventLoop
public struct FeedFinder {
  public typealias Found = (draft: FeedDraft, entryCount: Int)

  private static let feedTypes: [String] = [
    "application/atom+xml", "application/rss+xml", "application/feed+json", "application/rdf+xml",
    "application/json",
  ]
  /// Where site generators put a feed that their pages do not mention.
  private static let usualPaths: [String] = ["/feed", "/feed.xml", "/atom.xml", "/rss.xml", "/index.xml"]

  private let context: PollContext

  public init(context: PollContext) {
    self.context = context
  }

  public func find(at address: Template) async throws(FeedError) -> Found {
    if let link = Link(address.text),
      let draft = SourceKind.all.lazy.compactMap({ [context] in $0.feed(link, context.services) }).first
    {
      return (draft, try await draft.source.list(in: context).entries?.count ?? 0)
    }
    let page: HTTPResponse = try await fetch(context.expand(address), reach: .anywhere)
    let direct: Result<Found, FeedError> = Result { () throws(FeedError) in
      try found(in: page, at: address)
    }
    guard case .failure(let notAFeed) = direct else { return try direct.get() }
    guard
      XMLOutline(bytes: page.body).looksLikePage || page.headers["content-type"]?.contains("html") == true,
      address.names.isEmpty
    else { throw notAFeed }

    let advertised: [String] = advertisedFeeds(in: page)
    var firstFailure: FeedError?
    for url in advertised.prefix(5) + Self.usualPaths.compactMap({ Link.resolve($0, against: page.url) }) {
      do {
        let response: HTTPResponse = try await fetch(
          url, reach: .publicInternet(orHost: Link(page.url)?.host))
        // An address that a page supplied must not get to name one of the user's secrets.
        return try found(in: response, at: Template(literalAddress: url))
      } catch {
        firstFailure = firstFailure ?? error
      }
    }
    guard let first = advertised.first, let firstFailure else {
      throw FeedError(
        "that page names no feed; look for an RSS or Atom link on the site and give that address")
    }
    throw FeedError("the page's feed \(first) failed: \(firstFailure)")
  }

  private func fetch(_ url: String, reach: HTTPRequest.Reach) async throws(FeedError) -> HTTPResponse {
    var request = HTTPRequest(url: url, headers: ["Accept": WebFeed.mediaTypes])
    request.reach = reach
    let response: HTTPResponse = try await context.send(request)
    guard response.isSuccess else { throw FeedError(refusal: response) }
    return response
  }

  private func found(in response: HTTPResponse, at address: Template) throws(FeedError) -> Found {
    let feed = try WebFeed(response, base: nil)
    let source = WebFeedSource(Endpoint(url: address))
    return (
      FeedDraft(title: feed.title, keys: [("url", address.text.tomlQuoted)], source: source),
      feed.entries.count
    )
  }

  /// In the page's order, but with feeds of comments last.
  private func advertisedFeeds(in page: HTTPResponse) -> [String] {
    let collector = ElementCollector()
    XMLReader().readHTML(
      HTML.tags(named: ["link", "base"], in: Charset.normalized(page.body)), into: collector)
    let base: String? = collector.elements.first { $0.name == "base" }?["href"].flatMap {
      Link.resolve($0, against: page.url)
    }
    let urls: [String] = collector.elements.compactMap { link in
      guard
        link["rel"]?.lowercased().split(separator: " ").contains(where: { $0 == "alternate" || $0 == "feed" })
          == true,
        let type = link["type"]?.lowercased(), Self.feedTypes.contains(where: type.hasPrefix)
      else { return nil }
      return link["href"].flatMap { Link.resolve($0, against: base ?? page.url) }
    }
    return urls.filter { !$0.contains("comments") } + urls.filter { $0.contains("comments") }
  }
}

private final class ElementCollector: XMLHandler {
  private(set) var elements: [XMLElement] = []

  func start(_ element: XMLElement) {
    elements.append(element)
  }
}
