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
    /// Those of the feed's first entries.
    fileprivate var entryLinks: [String?] = []

    public init(draft: FeedDraft, entryCount: Int? = nil, links: [Story] = []) {
      self.draft = draft
      self.entryCount = entryCount
      self.links = links
    }
  }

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
    try refuseGuesswork()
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
    try refuseGuesswork()
    if let known, !known.isGuess { return try await check(known) }
    let page: HTTPResponse
    do {
      page = try await fetch(context.expand(address))
    } catch {
      guard error.isFromServer, case .success(let guessed) = await checkGuess() else { throw error }
      return guessed
    }
    do {
      return try found(in: page, at: address)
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

  /// On a known site, an address that stands for no feed is not taken for another.
  private func refuseGuesswork() throws(FeedError) {
    guard known?.isGuess != false, address.names.isEmpty, let link = Link(address.text), !link.namesFeed,
      let offer = SourceKind.all.lazy.compactMap({ $0.offer(link) }).first
    else { return }
    throw FeedError(
      "newsbell has no source for that page. On \(link.site) it can watch \(offer). --page reads the page as it is"
    )
  }

  /// Nil if the page names none, and the usual places have none.
  private func feed(of page: HTTPResponse) async throws(FeedError) -> Found? {
    let advertised = AdvertisedFeeds(in: page)
    var failures: [String: FeedError] = [:]
    func look(at url: String) async -> Found? {
      do throws(FeedError) {
        let response: HTTPResponse = try await fetch(
          url, reach: .publicInternet(orHost: Link(page.url)?.host))
        // An address that a page supplied must not get to name one of the user's secrets.
        var found: Found = try found(in: response, at: Template(literalAddress: url))
        found.others = advertised.addresses.filter { $0 != url }
        // What lies beside a post is the feed of its comments.
        let hasPosts = found.entryLinks.contains { $0?.contains("#comment") != true }
        return hasPosts || url == advertised.addresses.first || Link(url)?.steps.count == 1 ? found : nil
      } catch {
        failures[url] = error
        return nil
      }
    }
    func fit(_ found: Found?) -> Double {
      advertised.fit(ofFeedLinking: found?.entryLinks.compactMap { $0 } ?? [])
    }
    var best: Found?
    for url in advertised.candidates where best == nil { best = await look(at: url) }
    // Its name does not always tell a section's feed, but what it lists does.
    for url in advertised.linked.filter({ !advertised.candidates.contains($0) }).prefix(3) {
      let other: Found? = await look(at: url)
      if fit(other) > fit(best) { best = other }
    }
    if let best { return best }
    guard let first = advertised.addresses.first, let failure = failures[first] else { return nil }
    throw FeedError("the page's feed \(first) failed: \(failure)")
  }

  private func checkGuess() async -> Result<Found, FeedError>? {
    guard let known else { return nil }
    return await Result { () async throws(FeedError) in try await check(known) }
  }

  private func check(_ draft: FeedDraft) async throws(FeedError) -> Found {
    guard let feed = draft.source as? WebFeedSource else {
      return Found(draft: draft, entryCount: try await draft.source.listing(in: context).entries?.count ?? 0)
    }
    return try found(in: await fetch(feed.address.url.text), at: feed.address.url, title: draft.title)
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

  private func found(in response: HTTPResponse, at address: Template, title: String? = nil) throws(FeedError)
    -> Found
  {
    let feed = try WebFeed(response, base: nil)
    var found = Found(
      draft: WebFeedSource.draft(at: address, title: hidingSecrets(in: title ?? feed.title, of: address)),
      entryCount: feed.entries.count)
    found.entryLinks = feed.entries.prefix(20).map {
      $0.link.flatMap { Link.resolve($0, against: response.url) }
    }
    return found
  }

  /// A feed is named after its title, in which a server may repeat the address's token.
  private func hidingSecrets(in title: String?, of address: Template) -> String? {
    title.map { SecretAddress([address], secrets: context.secrets)?.hide(inProse: $0) ?? $0 }
  }

  private func links(in page: HTTPResponse) throws(FeedError) -> Found {
    let base: String? = SecretAddress.base(of: page.url, hiding: address, secrets: context.secrets)
    let contents: PageContents = try PageSource(address: Endpoint(url: address), items: nil).read(
      page, at: base)
    let stories: [Story] = contents.stories(at: address)
    let secret = SecretAddress([address], secrets: context.secrets)
    var draft: FeedDraft = PageSource.draft(
      at: address, title: hidingSecrets(in: contents.title, of: address))
    if !contents.isRepeated {
      draft.remark =
        "The page repeats no post, release or row, so each new link counts. To choose its stories, set `items` to an XPath."
    }
    return Found(
      draft: draft, entryCount: stories.count, links: stories.map { secret?.hide(in: $0, base: base) ?? $0 })
  }
}
