import Model
import Text

/// Subscription lists, as feed readers exchange them.
public enum OPML {
  public struct Subscription: Encodable, Equatable, Sendable {
    public let title: String?
    public let url: String
    /// The folders around it, and its categories.
    public let tags: [String]

    public init(title: String?, url: String, tags: [String]) {
      self.title = title
      self.url = url
      self.tags = tags
    }
  }

  public static func parse(_ bytes: [UInt8]) throws(Failure) -> [Subscription] {
    let outline = XMLOutline(bytes: try XMLMender.mend(Charset.normalized(xml: bytes)))
    guard let root = outline.root, root.localName == "opml" else {
      throw Failure("it is not OPML; export the subscriptions from your feed reader as OPML")
    }
    let collector = OutlineCollector()
    do {
      let skippedLines: [UInt8] = outline.bytes[..<root.tag.lowerBound].filter { $0 == 0x0A }
      try XMLReader().read(skippedLines[...] + outline.bytes[root.tag.lowerBound...], into: collector)
    } catch {
      throw Failure(
        outline.isClosed(root)
          ? "\(error); mend that line or export it again" : "it is cut short; export it again")
    }
    return collector.subscriptions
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
  private(set) var subscriptions: [OPML.Subscription] = []
  /// For each open element, its name if it is a folder.
  private var folders: [String?] = []

  func start(_ element: XMLElement) {
    let title: String? = [element["title"], element["text"]].compactMap {
      $0.map(HTML.title)?.oneLine.nonEmpty
    }.first
    guard element.localName == "outline" else { return folders.append(nil) }
    guard let url = element["xmlurl"]?.trimmed.nonEmpty else { return folders.append(title) }
    let categories: [String] =
      element["category"]?.split { $0 == "," || $0 == "/" }.compactMap { $0.trimmed.nonEmpty } ?? []
    let around: [String] = folders.compactMap { $0 }
    subscriptions.append(
      OPML.Subscription(title: title, url: url, tags: around + categories.filter { !around.contains($0) }))
    folders.append(nil)
  }

  func end() {
    _ = folders.popLast()
  }
}
