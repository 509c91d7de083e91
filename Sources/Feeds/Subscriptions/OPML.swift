import Model
import Text

/// Subscription lists, as feed readers exchange them.
public enum OPML {
  static func parse(_ text: [UInt8]) throws(Failure) -> [Subscription] {
    let outline = XMLOutline(bytes: try XMLMender.mend(text))
    guard let root = outline.root, root.localName == "opml" else {
      throw Failure("it is not OPML; export the subscriptions from your feed reader as OPML")
    }
    // The lines before the root stay, so that an error's line is the file's.
    let document: [UInt8] =
      outline.bytes[..<root.tag.lowerBound].filter { $0 == 0x0A } + outline.bytes[root.tag.lowerBound...]
    do throws(XMLReader.ReadError) {
      return try subscriptions(in: document)
    } catch {
      switch error {
      case .malformed where !outline.isClosed(root):
        throw Failure("it is cut short at line \(text.count { $0 == 0x0A } + 1); export it again")
      case .malformed: break
      // Outlines that are never closed nest ever deeper.
      case .over(.depth) where outline.isClosed(root) && document.index(past: "xmlurl", from: 0) != nil: break
      case .over: throw Failure("\(error); export it again")
      }
    }
    do {
      return try subscriptions(in: closingOutlines(in: document))
    } catch {
      throw Failure("\(error); mend that line or export it again")
    }
  }

  private static func subscriptions(in document: [UInt8]) throws(XMLReader.ReadError) -> [Subscription] {
    let collector = OutlineCollector()
    try XMLReader().read(document[...], into: collector)
    return collector.subscriptions
  }

  /// Some exporters never close `<outline>`. A feed holds nothing, so it ends at once; a folder ends where the file
  /// says, or else at the next folder.
  private static func closingOutlines(in bytes: [UInt8]) -> [UInt8] {
    let closing = Array("</outline>".utf8)
    let closesFolders = bytes.index(past: "</outline", from: 0) != nil
    let outline = XMLOutline(bytes: bytes)
    var result: [UInt8] = []
    var (copied, next, openFolders): (Int, Int, Int) = (0, 0, 0)
    while let start = outline.nextTag(from: next), let end = bytes.tag(at: start).end {
      next = end
      let head = TagHead(in: bytes, at: start)
      guard head.name == "outline" && !bytes.has("/>", at: end - 2) || head.name == "body" else { continue }
      let isFeed = (start..<end).contains { bytes.has("xmlurl", at: $0) }
      let isFolder = head.name == "outline" && !head.isClosing && !isFeed
      let ending: Int =
        head.name == "body" || isFolder && !closesFolders
        ? openFolders : head.isClosing ? min(1, openFolders) : 0
      result += bytes[copied..<start] + repeatElement(closing, count: ending).joined()
      if head.name == "body" || !head.isClosing { result += bytes[start..<end] + (isFeed ? closing : []) }
      openFolders += (isFolder ? 1 : 0) - ending
      if isFeed, bytes.has("</outline>", at: end) { next += closing.count }
      copied = next
    }
    return result + bytes[copied...]
  }

  /// A feed's first tag is its folder, and any others are its categories.
  public static func document(for subscriptions: [Subscription]) -> String {
    func line(_ feed: Subscription, indent: String) -> String {
      let title: String = (feed.title ?? feed.url).attributeEscaped
      let categories: String = feed.tags.dropFirst().joined(separator: ",").attributeEscaped
      return
        "\(indent)<outline type=\"rss\" text=\"\(title)\" title=\"\(title)\" xmlUrl=\"\(feed.url.attributeEscaped)\""
        + (categories.isEmpty ? "/>" : " category=\"\(categories)\"/>")
    }
    let folders: [String?: [Subscription]] = Dictionary(grouping: subscriptions, by: \.tags.first)
    let body: [String] = folders.sorted { $0.key ?? "" < $1.key ?? "" }.flatMap { folder, feeds in
      guard let name = folder?.attributeEscaped else { return feeds.map { line($0, indent: "    ") } }
      return ["    <outline text=\"\(name)\" title=\"\(name)\">"] + feeds.map { line($0, indent: "      ") }
        + ["    </outline>"]
    }
    let head: [String] = [
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>", "<opml version=\"2.0\">",
      "  <head><title>newsbell</title></head>", "  <body>",
    ]
    return (head + body + ["  </body>", "</opml>"]).joined(separator: "\n")
  }
}

private final class OutlineCollector: XMLHandler {
  private(set) var subscriptions: [Subscription] = []
  /// For each open element, its name if it is a folder.
  private var folders: [String?] = []
  /// How deep the outline is that comments out what is being read.
  private var commentDepth: Int?

  func start(_ element: XMLElement) {
    let title: String? = [element["title"], element["text"]].compactMap {
      $0.map(HTML.title)?.oneLine.nonEmpty
    }.first
    if commentDepth == nil, element["iscomment"]?.lowercased() == "true" { commentDepth = folders.count }
    guard element.localName == "outline", commentDepth == nil else { return folders.append(nil) }
    guard let url = element["xmlurl"]?.trimmed.nonEmpty else { return folders.append(title) }
    let categories: [String] =
      element["category"]?.split { $0 == "," || $0 == "/" }.compactMap { $0.trimmed.nonEmpty } ?? []
    let around: [String] = folders.compactMap { $0 }
    var subscription = Subscription(
      title: title, url: url, tags: around + categories.filter { !around.contains($0) })
    if let type = element["type"], ["+xpath", "+dot"].contains(where: type.lowercased().contains) {
      subscription.scraping = type.oneLine
      subscription.items = (element["xpathitem"] ?? element["frss:xpathitem"])?.trimmed.nonEmpty
    }
    subscriptions.append(subscription)
    folders.append(nil)
  }

  func end() {
    _ = folders.popLast()
    if commentDepth == folders.count { commentDepth = nil }
  }
}
