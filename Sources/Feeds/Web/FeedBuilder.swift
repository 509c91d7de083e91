import Model
import Text

/// Collects a feed's entries from the elements of any XML feed format.
final class FeedBuilder: XMLHandler {
  /// The element whose text is being gathered.
  private struct Capture {
    let element: XMLElement
    let depth: Int
    var bytes: [UInt8] = []
    var hasChildren: Bool = false
    /// A person's `name`.
    var name: Range<Int>?

    var text: String { String(decoding: bytes[name ?? bytes.indices], as: UTF8.self) }
  }

  private static let capturedNames: Set<String> = [
    "title", "link", "guid", "id", "description", "summary", "content", "content:encoded", "pubdate",
    "published",
    "issued", "updated", "modified", "created", "author", "comments", "dc:title", "dc:date", "dc:creator",
    "dc:description", "media:description", "itunes:summary", "itunes:author", "itunes:title", "category",
    "dc:subject", "dc:issued", "dc:created", "dc:modified", "dc:available", "dc:author", "itunes:owner",
    "source", "arxiv:announce_type",
  ]

  private(set) var feed: WebFeed = WebFeed()
  private var isAtom: Bool = false
  /// The open elements' names, and the base address inside each.
  private var open: [(name: String, base: String?)] = []
  private let documentBase: String?
  /// How many more entries are wanted.
  private var wanted: Int
  private var entry: WebFeed.Entry?
  private var entryDepth: Int = 0
  private var links: EntryLinks = EntryLinks()
  private var feedAuthors: [String] = []
  private var capture: Capture?

  init(base: String?, wanted: Int = .max) {
    documentBase = base
    // Some entries prove to have nothing to show only once their markup is worked out.
    self.wanted = min(wanted, Listing.entryLimit) + 50
  }

  var isFull: Bool { wanted == 0 || feed.entries.count > Listing.entryLimit }
  var wantsText: Bool { capture != nil }

  private var base: String? { open.last?.base ?? documentBase }

  func start(_ element: XMLElement) {
    let parent: String? = open.last?.name
    let ownBase: String? = capture == nil ? element["base"].flatMap { Link.resolve($0, against: base) } : nil
    open.append((element.name, ownBase ?? base))
    if capture != nil { return startMarkup(element) }
    if open.count == 1 { isAtom = element.name == "feed" }

    if entry == nil, element.name == "item" || element.name == "entry" {
      entry = WebFeed.Entry(guid: element["about"]?.trimmed.nonEmpty, base: base)
      entryDepth = open.count
    } else if entry == nil {
      let describesFeed = parent == "channel" || parent == "feed"
      let isPace = describesFeed && element.name == "ttl" || parent == "skiphours" || parent == "skipdays"
      if isPace || describesFeed && (element.name == "title" || isAtom && element.name == "author") {
        capture = Capture(element: element, depth: open.count)
      }
    } else if open.count == entryDepth + 1 || element.name.hasPrefix("media:") {
      if !element.attributes.isEmpty { readAttributes(of: element) }
      if Self.capturedNames.contains(element.name) { capture = Capture(element: element, depth: open.count) }
    }
  }

  func text(_ bytes: [UInt8]) {
    if capture?.element["type"] == "xhtml" {
      capture?.bytes += String(decoding: bytes, as: UTF8.self).markupEscaped.utf8
    } else if capture?.bytes.isEmpty == true {
      capture?.bytes = bytes
    } else {
      capture?.bytes += bytes
    }
  }

  func end() {
    guard let closing = open.last else { return }
    if let depth = capture?.depth, depth < open.count {
      endMarkup(closing.name)
    } else if let finished = capture.take() {
      if entry == nil { describeFeed(with: finished) } else { fillEntry(with: finished) }
    } else if open.count == entryDepth {
      finishEntry()
    }
    open.removeLast()
  }

  func finishEntry() {
    guard var finished = entry.take() else { return }

    finished.link = links.best
    if finished.authors.isEmpty { finished.authors = feedAuthors }
    feed.entries.append(finished)
    if !finished.isBlank { wanted -= 1 }
    links = EntryLinks()
  }

  /// Elements inside a text are kept as tags, for `HTML.text` to lay out.
  private func startMarkup(_ element: XMLElement) {
    capture?.hasChildren = true
    capture?.bytes += "<\(element.localName)>".utf8
    if element.localName == "name", ["author", "itunes:owner"].contains(capture?.element.name),
      let count = capture?.bytes.count
    {
      capture?.name = count..<count
    }
  }

  private func endMarkup(_ name: String) {
    if let start = capture?.name?.lowerBound, capture?.name?.isEmpty == true, let count = capture?.bytes.count
    {
      capture?.name = start..<count
    }
    capture?.bytes += "</\(name.cut(at: ":")?.after ?? name)>".utf8
  }

  private func readAttributes(of element: XMLElement) {
    let isImage = element["type"]?.hasPrefix("image/") == true || element["medium"] == "image"
    var address: String? { (element["href"] ?? element["url"]).flatMap { Link.resolve($0, against: base) } }
    switch (element.name, element.relation) {
    case ("link", "alternate"):
      let kind = EntryLinks.Kind(mediaType: element["type"])
      // It may be a translation, so it does not displace a link before it.
      links.offer(address, as: element["hreflang"] == nil ? kind : min(kind, .untyped))
    case ("content", _):
      let source: String? = element["src"].flatMap { Link.resolve($0, against: base) }
      links.offer(source, as: element["type"]?.contains("html") ?? true ? .content : .otherFormat)
    case ("category", _):
      if let term = element["term"] ?? element["label"], entry?.tags.count ?? 0 < Story.nameLimit {
        entry?.tags.append(term)
      }
    case ("link", "replies") where element["type"] == "text/html":
      entry?.discussion = address
    case ("media:thumbnail", _), ("itunes:image", _):
      if entry?.image == nil { entry?.image = address }
    case ("enclosure", _), ("link", "enclosure"), ("media:content", _):
      if isImage, entry?.image == nil { entry?.image = address }
      if !isImage, entry?.enclosure == nil { entry?.enclosure = address }
    default: break
    }
  }

  private func describeFeed(with capture: Capture) {
    switch capture.element.name {
    case "author": feedAuthors = WebFeed.sharedAuthors(feedAuthors + [capture.text])
    case "title": feed.name = feed.name ?? markup(of: capture)
    default: feed.pace.read(capture.text, of: capture.element.name)
    }
  }

  private func fillEntry(with capture: Capture) {
    guard capture.bytes.contains(where: { !$0.isASCIISpace }), var filled = entry.take() else { return }
    switch capture.element.name {
    case "title": filled.title = markup(of: capture)
    case "dc:title", "itunes:title": filled.title = filled.title ?? markup(of: capture)
    case "link" where capture.element.relation == "alternate":
      // Beside an `href`, text that is no address is a label.
      guard capture.element["href"] == nil || Link.webAddress(capture.text) != nil else { break }
      let isPage = EntryLinks.Kind(mediaType: capture.element["type"]) != .otherFormat
      links.offer(capture.text.trimmed, as: isPage ? .text : .otherFormat)
    case "link":
      if capture.element.relation == "enclosure" {
        filled.enclosure = filled.enclosure ?? capture.text.trimmed
      }
    case "guid", "id":
      filled.guid = capture.text.trimmed
      if capture.element["ispermalink"]?.lowercased() != "false" {
        links.offer(filled.guid.flatMap(Link.webAddress), as: .permalink)
      }
    case "content", "content:encoded": filled.content = markup(of: capture)
    case "description", "summary": filled.summary = markup(of: capture)
    case "pubdate", "published", "issued": filled.published = capture.text
    case "dc:date", "dc:issued", "dc:created", "dc:available":
      filled.published = filled.published ?? capture.text
      // For when a `pubDate` beside it cannot be read.
      filled.updated = filled.updated ?? capture.text
    case "updated", "modified", "created", "dc:modified": filled.updated = filled.updated ?? capture.text
    case "author", "dc:creator", "dc:author", "itunes:author", "itunes:owner":
      if filled.authors.count < Story.nameLimit { filled.authors.append(capture.text) }
    case "category", "dc:subject":
      if filled.tags.count < Story.nameLimit { filled.tags.append(capture.text) }
    case "source": filled.source = (capture.text.shortened(toBytes: 400), capture.element["url"])
    case "arxiv:announce_type": filled.isRevision = capture.text.trimmed.hasPrefix("replace")
    case "comments": filled.discussion = Link.webAddress(capture.text)
    default: filled.summary = filled.summary ?? markup(of: capture)
    }
    entry = filled
  }

  private func markup(of capture: Capture) -> WebFeed.Markup {
    let isTitle = capture.element.localName == "title"
    if capture.hasChildren || capture.element["type"]?.contains("html") == true { return .html(capture.text) }
    // Atom promises plain text here, but its bodies hold HTML all the same more often than a literal tag.
    if isAtom {
      return isTitle && capture.element["mode"] != "escaped" ? .plain(capture.text) : .unknown(capture.text)
    }
    return isTitle ? .unknown(capture.text) : .html(capture.text)
  }
}
