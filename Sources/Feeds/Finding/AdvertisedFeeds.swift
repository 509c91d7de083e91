import Model
import Runtime
import Text

/// Where the feed of a web page may be.
struct AdvertisedFeeds {
  private typealias Offer = (url: String, title: String)

  private static let types: [String] = [
    "application/atom+xml", "application/rss+xml", "application/feed+json", "application/rdf+xml",
    "application/json",
  ]
  /// What site generators call a feed that their pages do not mention.
  private static let usualNames: [String] = [
    "feed", "feed.xml", "atom.xml", "rss.xml", "index.xml", "rss", "feed.atom", "feed.rss",
  ]
  private static let feedWords: Set<Substring> = ["rss", "atom", "feed", "feeds", "xml", "all"]

  /// Those that its head names: the page's own first, and feeds of comments last.
  let addresses: [String]
  /// All that are worth a try, in order: a section's own before the whole site's.
  let candidates: [String]
  /// The ordinary links that look like feeds.
  let linked: [String]
  private let pageLinks: Set<String>

  init(in page: HTTPResponse) {
    let html: [UInt8] = Charset.normalized(page.body)
    let elements: [XMLElement] = HTML.elements(named: ["link", "base"], in: html)
    let base: String =
      elements.first { $0.name == "base" }?["href"].flatMap { Link.resolve($0, against: page.url) }
      ?? page.url
    let own: Set<Substring> = Self.words(in: page.url)
    func merit(_ offer: Offer) -> Int {
      let words: Set<Substring> = Self.words(in: offer.url)
      let isComments =
        words.subtracting(own).contains("comments") || offer.title.lowercased().contains("comments")
      return isComments ? -1 : words.intersection(own).count
    }
    let offers: [Offer] = elements.compactMap { Self.offer(in: $0, base: base) }
    addresses = offers.prefix(100).sorted { merit($0) > merit($1) }.map(\.url).uniqued

    let here: Link? = Link(page.url)
    let links: [Link] = HTML.elements(named: ["a"], in: html).compactMap {
      $0["href"].flatMap { Link.resolve($0, against: base) }.flatMap { Link($0) }
    }
    pageLinks = Set(links.map(\.identity))
    let feeds: [Link] = links.filter(Self.looksLikeFeed)
    linked = feeds.map(\.withoutFragment).uniqued
    let section: Set<Substring> = here?.steps.map { Self.words(inText: $0) }.last { !$0.isEmpty } ?? []
    // A link with more words than the page's leads to a narrower feed, or to another section's.
    let plain: [String] = feeds.filter { $0.site == here?.site }.map(\.withoutFragment).filter {
      Self.words(in: $0).isSubset(of: own.union(Self.feedWords))
    }
    let ofSection: [String] = (addresses + plain).filter {
      !section.isEmpty && Self.words(in: $0).isSuperset(of: section)
    }
    let names: [String] =
      (here.map(KnownSites.isStatusHost) == true ? ["history.atom"] : []) + Self.usualNames
    let beside: [String] = here.map { section.isEmpty ? [] : Self.neighbours(of: $0) } ?? []
    let atRoot: [String] = names.compactMap { Link.resolve("/" + $0, against: page.url) }
    candidates = (ofSection.prefix(3) + beside + addresses.prefix(5) + plain.prefix(3) + atRoot).uniqued
  }

  /// More for a feed that lists more of what the page links to, and less besides.
  func fit(ofFeedLinking links: [String]) -> Double {
    let shared = Double(links.count { Link($0).map { pageLinks.contains($0.identity) } == true })
    return shared * shared / Double(max(1, links.count))
  }

  private static func offer(in link: XMLElement, base: String) -> Offer? {
    guard let url = link["href"].flatMap({ Link.resolve($0, against: base) }) else { return nil }
    let relations: [Substring] = link["rel"]?.lowercased().split(separator: " ") ?? []
    // The page of a YouTube handle may name only the channel's own page.
    if relations == ["canonical"], let channel = Link(url), KnownSites.isYouTube(channel) {
      return KnownSites.feed(for: channel)?.source.endpoint.map { ($0.url.text, "") }
    }
    guard relations.contains("alternate") || relations.contains("feed"),
      let type = link["type"]?.lowercased(),
      types.contains(where: type.hasPrefix), !url.contains("/wp-json/")
    else { return nil }
    return (url, link["title"] ?? "")
  }

  private static func looksLikeFeed(_ link: Link) -> Bool {
    link.path.hasSuffix(".xml")
      || !words(inText: link.path + " " + (link.query ?? "")).isDisjoint(with: ["rss", "atom", "feed"])
  }

  /// For /news/ or /news.html: /news/feed, /news.xml and the like.
  private static func neighbours(of page: Link) -> [String] {
    guard !KnownSites.isYouTube(page) else { return [] }
    var steps: [Substring] = page.path.split(separator: "/")
    if let file = steps.popLast(), case let stem = file.cut(at: ".")?.before ?? String(file), stem != "index"
    {
      steps.append(["html", "htm", "php"].contains(file.cut(at: ".")?.after) ? stem[...] : file)
    }
    let folder: String = page.origin + "/" + steps.joined(separator: "/")
    return steps.isEmpty
      ? [] : usualNames.map { "\(folder)/\($0)" } + [".xml", ".rss", ".atom"].map { folder + $0 }
  }

  /// Those of its path and query, which a section's feed shares with the section's page.
  private static func words(in url: String) -> Set<Substring> {
    Link(url).map { words(inText: $0.steps.joined(separator: " ") + " " + ($0.query ?? "")) } ?? []
  }

  private static func words(inText text: String) -> Set<Substring> {
    Set(text.lowercased().split { !$0.isLetter && !$0.isNumber }).subtracting(["index", "html", "htm", "php"])
  }
}

extension Link {
  fileprivate var withoutFragment: String { origin + path + (query.map { "?" + $0 } ?? "") }
}
