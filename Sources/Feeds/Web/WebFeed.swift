import FoundationEssentials
import Model
import Runtime
import Text

/// A parsed feed of any format.
public struct WebFeed {
  /// An entry as its feed spells it. Markup and dates are worked out only for entries that are wanted.
  struct Entry {
    var guid: String?
    var title: Markup?
    var link: String?
    var discussion: String?
    var authors: [String] = []
    var tags: [String] = []
    var published: String?
    var updated: String?
    var content: Markup?
    var summary: Markup?
    var image: String?
    var enclosure: String?
    /// Whom an aggregator took it from.
    var source: (name: String, url: String?)?
    /// Whether it is only a new version of a paper, which arXiv lists under a new id.
    var isRevision: Bool = false
    /// What its relative links are resolved against.
    var base: String?

    var isBlank: Bool { (title ?? content ?? summary) == nil && (link ?? enclosure) == nil }
  }

  enum Markup {
    case plain(String)
    case html(String)
    /// An RSS title, which may be either.
    case unknown(String)

    var text: String? {
      switch self {
      case .plain(let text): text.trimmed.shortened(toBytes: Story.textLimit).nonEmpty
      case .html(let html): HTML.text(html).nonEmpty
      case .unknown(let text): HTML.title(text).nonEmpty
      }
    }
  }

  static let mediaTypes: String =
    "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"

  var name: Markup?
  var entries: [Entry] = []
  /// One for each entry past those that were wanted.
  var laterGUIDs: [String?] = []
  var warnings: [String] = []
  var pace: PublisherPace = PublisherPace()
  private var limit: Int = .max

  init() {}

  /// Tells the format by the content, since servers label feeds as anything. `limit` is how many stories are wanted.
  public init(_ bytes: [UInt8], charset: String? = nil, base: String?, limit: Int? = nil) throws(Failure) {
    let text: [UInt8] = Charset.normalized(xml: bytes, label: charset)
    switch text.first(where: { !$0.isASCIISpace }) {
    case nil: throw Failure("it is empty")
    case UInt8(ascii: "{"): self = try JSONFeedParser.parse(text, base: base)
    default: self = try XMLFeedParser.parse(text, base: base, wanted: limit ?? .max)
    }
    self.limit = limit ?? .max
    if entries.count > Listing.entryLimit {
      entries.removeLast(entries.count - Listing.entryLimit)
      warnings.append(Listing.cutWarning)
    }
  }

  init(_ response: HTTPResponse, base: String?, limit: Int? = nil) throws(FeedError) {
    do {
      try self.init(
        response.body, charset: response.directive("charset", in: "content-type"), base: base, limit: limit)
    } catch {
      throw FeedError(unreadable: error, in: response)
    }
  }

  public var title: String? { name?.text?.shortened(toBytes: 2_000).oneLine.collapsingSpaces }

  /// The wanted entries that have anything to show.
  public func stories(at address: Template) -> [Story] {
    var uses: [String: Int] = [:]
    for case let guid? in entries.map(\.guid) { uses[guid, default: 0] += 1 }
    for case let guid? in laterGUIDs { uses[guid] = nil }
    var stories: [Story] = []
    // Entries often have the byline of the one before, which is then read once.
    var byline: (fields: [String], names: [String]) = ([], [])
    for entry in entries where stories.count < limit {
      if entry.authors != byline.fields { byline = (entry.authors, Byline.names(in: entry.authors)) }
      // A guid that several entries share identifies none of them.
      let guid: String? = entry.guid.flatMap { uses[$0] == 1 ? $0 : nil }
      if let story = entry.story(at: address, guid: guid, authors: byline.names) { stories.append(story) }
    }
    return stories
  }

  /// A feed's own authors go with each entry that names none, so they are kept few and short.
  static func sharedAuthors(_ names: [String]) -> [String] {
    names.prefix(5).map { $0.shortened(toBytes: 400) }
  }
}

extension WebFeed.Entry {
  fileprivate func story(at address: Template, guid: String?, authors: [String]) -> Story? {
    var title: String? = title?.text?.collapsingSpaces
    var text: String? = content?.text ?? summary?.text
    let url: String? = resolve(link) ?? resolve(enclosure)
    var publisher: String?
    // Google News hides the link, ends the title in the publisher's name, and has only more titles as a text.
    if let source, url.flatMap({ Link($0) }).map(KnownSites.isGoogleNews) == true {
      let ending: String = " - " + HTML.title(source.name)
      title = title.map { $0.hasSuffix(ending) ? String($0.dropLast(ending.count)) : $0 }
      (text, publisher) = (nil, source.url)
    }
    guard title != nil || text != nil || url != nil else { return nil }
    let key: String = guid ?? Story.likeness(url: url, wording: title ?? text).description
    var toot: Toot?
    if title == nil, case .html(let html)? = content ?? summary { toot = Toot(rss: html, at: url) }
    if let toot { (title, text) = (toot.warning.map { Story.warningPrefix + $0 }, HTML.text(toot.html)) }
    var story = Story(
      id: .entry(key, at: address), kind: .article, title: title, url: url, discussion: resolve(discussion),
      author: authors.first, coauthors: Array(authors.dropFirst()),
      tags: (Self.isPrerelease(title, at: url) ? [Story.prereleaseTag] : [])
        + tags.map { HTML.decodingEntities($0.shortened(toBytes: 200)).collapsingSpaces },
      time: published.flatMap(Date.init(published:)) ?? updated.flatMap(Date.init(published:)),
      text: text, image: resolve(image), publisher: publisher, hasOwnID: guid != nil)
    story.isPost = toot != nil
    return story
  }

  /// Off a forge, only a title that is little more than a name and a version is a release's.
  private static func isPrerelease(_ title: String?, at url: String?) -> Bool {
    let release: Release? = url.flatMap(Release.init)
    if let release, Label.isPrerelease(release.tag) { return true }
    guard let title, title.utf8.count <= 80, title.contains(byte: UInt8(ascii: ".")),
      Label.isPrerelease(title)
    else { return false }
    let label = Label(title, isHeading: false)
    return label.release.map { Label.isPrerelease($0.version) && (release != nil || label.wordCount <= 5) }
      ?? false
  }

  private func resolve(_ reference: String?) -> String? {
    reference.flatMap { Link.resolve($0, against: base) }
  }
}
