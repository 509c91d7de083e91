import Model
import Runtime
import Settings

/// An RSS, Atom or JSON feed.
public struct WebFeedSource: Source {
  public static let kind: SourceKind = SourceKind(
    name: "web",
    section: Section(
      title: "a web feed", keys: [Key("url", "The feed's address; required."), .headers, .updates]),
    summary: "RSS, Atom or JSON Feed, every 30 minutes. A feed with a url needs no source.",
    example: """
      # Any RSS, Atom or JSON Feed. `newsbell add URL` finds a site's feed and writes this for you.
      [feeds.swift-blog]
      url = "https://www.swift.org/atom.xml"
      notify = "all"                 # or "matches", for only what keywords and rules match
      """,
    read: { table in
      let updates = table.boolean("updates") ?? false
      return table.endpoint().map { WebFeedSource($0, updates: updates) }
    }, claims: { $0.has("url") },
    story: { StoryID($0, withPrefix: "web") }, feed: { page, _ in KnownSites.feed(for: page) },
    offer: KnownSites.offer,
    mentions: { KnownSites.newsSearch(for: $0.asExactSearch) })

  public let address: Endpoint

  private let updates: Bool
  /// YouTube answers 404 or 500 for days on end, for feeds that exist.
  private let isFickle: Bool

  public init(_ address: Endpoint, updates: Bool = false) {
    self.updates = updates
    self.address = address
    isFickle = Link(address.url.text).map(KnownSites.isYouTube) ?? false
  }

  public var traits: SourceTraits {
    SourceTraits(
      interval: .minutes(30), ids: .unstable, leastArchive: 1,
      announcesUpdates: updates, patience: isFickle ? .days(6) : .zero)
  }
  public var scope: [String] { [address.url.text] }
  public var endpoint: Endpoint? { address }

  public func setup(in services: Services) -> [String] { updates ? ["updates"] : [] }

  /// A status page tells of an incident's end by changing its entry, and none of that can wait.
  static func draft(at address: Template, title: String?) -> FeedDraft {
    let isStatus = KnownSites.isStatusFeed(Link(address.text), titled: title)
    var draft = FeedDraft(
      title: title, keys: ["url": address.text],
      source: WebFeedSource(Endpoint(url: address), updates: isStatus))
    guard isStatus else { return draft }
    draft.keys.append(("updates", "true"))
    draft.urgency = .high
    draft.remark =
      "It is a status page, so each change to an incident comes at once: updates = true, urgency = \"high\"."
    return draft
  }

  @EventLoop
  public func list(in context: PollContext) async throws(FeedError) -> Listing {
    let document: Document
    do {
      document = try await Document(fetching: address, accept: WebFeed.mediaTypes, context: context)
    } catch {
      guard isFickle, error.isFromServer, error.retryAfter == nil else { throw error }
      throw FeedError(
        "YouTube has no feed for it now, which can last for days; check the address only if it never worked",
        kind: .refused)
    }
    guard let response = document.response else { return document.listing() }
    var feed = try WebFeed(response, base: document.base, limit: context.limit)
    if !updates { feed.entries.removeAll(where: \.isRevision) }
    let stories: [Story] = feed.stories(at: address.url)
    var listing: Listing = document.listing(pace: feed.pace)
    // Broken sites serve an empty feed now and then, so one says nothing about what is new.
    listing.entries = stories.isEmpty ? nil : stories.map(Listing.Entry.story)
    listing.title = feed.title
    listing.warnings = feed.warnings
    return listing
  }
}

extension Key {
  static let updates: Key = Key(
    "updates", "true announces an entry again when its title or text changes, as on a status page.")
}

extension StoryID {
  /// An entry of a web feed or JSON endpoint, whose own ids mean something only at that address.
  public static func entry(_ key: String, at address: Template) -> StoryID {
    StoryID(rawValue: "web:\(Fingerprint(address.text, key))")
  }
}
