import Model
import Runtime
import Settings
import Text

/// Finds the feed at an address, or the feed or source that follows the web page there.
@EventLoop
public struct FeedFinder {
  public struct Found: Sendable {
    public let draft: FeedDraft
    /// Nil if it was not fetched.
    public let entryCount: Int?
    /// What was taken for the stories of a page with no feed.
    public let links: [Story]
    /// The page's other feeds.
    public fileprivate(set) var others: [String] = []

    public init(draft: FeedDraft, entryCount: Int? = nil, links: [Story] = []) {
      self.draft = draft
      self.entryCount = entryCount
      self.links = links
    }
  }

  /// Where site generators put a feed that their pages do not mention.
  private static let usualPaths: [String] = ["/feed", "/feed.xml", "/atom.xml", "/rss.xml", "/index.xml"]

  private let address: Template
  private let context: PollContext
  /// What the address stands for, if it looks like a page of a known service.
  private let known: FeedDraft?

  public init(at address: Template, context: PollContext) {
    self.address = address
    self.context = context
    known =
      address.names.isEmpty
      ? Link(address.text).flatMap { FeedDraft(page: $0, services: context.services) } : nil
  }

  /// Why a feed at this address may not work.
  public var caveat: String? { Link(address.text).flatMap(KnownSites.caveat) }

  /// Why a feed at this address may fail now, and still be worth adding.
  public var excuse: String? {
    Link(address.text).map(KnownSites.isYouTube) == true ? "YouTube's feeds can fail for days on end" : caveat
  }

  /// What the address stands for by its look alone.
  public func assume(asPage: Bool) throws(FeedError) -> Found {
    if asPage { return Found(draft: PageSource.draft(at: address, title: nil)) }
    if known == nil, let link = Link(address.text), KnownSites.isYouTube(link), link.steps.first != "feeds" {
      throw FeedError("only its page tells which channel that is; add it without --no-check")
    }
    return Found(draft: known ?? WebFeedSource.draft(at: address, title: nil))
  }

  /// The page's own links, whether or not it has a feed.
  public func findLinks() async throws(FeedError) -> Found {
    try links(in: await fetch(context.expand(address), accept: Document.pageTypes))
  }

  public func find() async throws(FeedError) -> Found {
    if let known, !known.isGuess { return try await check(known) }
    let page: HTTPResponse
    do {
      page = try await fetch(context.expand(address))
    } catch {
      guard error.isFromServer, case .success(let guessed) = await checkGuess() else { throw error }
      return guessed
    }
    do {
      return try found(in: page, as: WebFeedSource.draft(at: address, title: nil))
    } catch {
      let isPage =
        XMLOutline(bytes: page.body).looksLikePage || page.headers["content-type"]?.contains("html") == true
      guard isPage, address.names.isEmpty else { throw error }
    }
    let guessed: Result<Found, FeedError>? = await checkGuess()
    if case .success(let found) = guessed { return found }
    if let named = try await feed(of: page) { return named }
    // One link is no list of news, and a page that cannot be read has none.
    guard let found = try? links(in: page), found.links.count > 1 else {
      let advice =
        "that page names no feed; look for an RSS or Atom link on the site and give that address, or watch the page with --page"
      guard let known, case .failure(let error) = guessed else { throw FeedError(advice) }
      throw FeedError("\(advice). Taken as \(known.source.kind.section.title), \(error)")
    }
    return found
  }

  /// Nil if the page names none, and the usual places have none.
  private func feed(of page: HTTPResponse) async throws(FeedError) -> Found? {
    let advertised: [String] = AdvertisedFeeds(in: page).addresses
    var firstFailure: FeedError?
    for url in advertised.prefix(5) + Self.usualPaths.compactMap({ Link.resolve($0, against: page.url) }) {
      do {
        let response: HTTPResponse = try await fetch(
          url, reach: .publicInternet(orHost: Link(page.url)?.host))
        // An address that a page supplied must not get to name one of the user's secrets.
        var found: Found = try found(
          in: response, as: WebFeedSource.draft(at: Template(literalAddress: url), title: nil))
        found.others = advertised.filter { $0 != url }
        return found
      } catch {
        firstFailure = firstFailure ?? error
      }
    }
    guard let first = advertised.first, let firstFailure else { return nil }
    throw FeedError("the page's feed \(first) failed: \(firstFailure)")
  }

  private func checkGuess() async -> Result<Found, FeedError>? {
    guard let known else { return nil }
    return await Result { () async throws(FeedError) in try await check(known) }
  }

  private func check(_ draft: FeedDraft) async throws(FeedError) -> Found {
    guard let feed = draft.source as? WebFeedSource else {
      return Found(draft: draft, entryCount: try await draft.source.listing(in: context).entries?.count ?? 0)
    }
    return try found(in: await fetch(feed.address.url.text), as: draft)
  }

  private func fetch(_ url: String, accept: String = WebFeed.mediaTypes, reach: HTTPRequest.Reach = .anywhere)
    async throws(FeedError) -> HTTPResponse
  {
    var request = HTTPRequest(url: url, headers: ["Accept": accept])
    request.reach = reach
    let response: HTTPResponse = try await context.send(request)
    guard response.isSuccess else { throw FeedError(refusal: response) }
    return response
  }

  private func found(in response: HTTPResponse, as draft: FeedDraft) throws(FeedError) -> Found {
    let feed = try WebFeed(response, base: nil)
    var titled: FeedDraft = draft
    titled.title = draft.title ?? feed.title
    return Found(draft: titled, entryCount: feed.entries.count)
  }

  private func links(in page: HTTPResponse) throws(FeedError) -> Found {
    let base: String? = SecretAddress.base(of: page.url, hiding: address, secrets: context.secrets)
    let (title, stories) = try PageSource(address: Endpoint(url: address), items: nil).read(page, at: base)
    let secret = SecretAddress([address], secrets: context.secrets)
    return Found(
      draft: PageSource.draft(at: address, title: title), entryCount: stories.count,
      links: stories.map { secret?.hide(in: $0, base: base) ?? $0 })
  }
}
