import FoundationEssentials
import Model
import Text

/// The stories of a web page that has no feed.
public struct WebPage {
  private typealias Node = HTMLTree.Node

  /// A link, or an element that stands for one story.
  struct Item {
    let url: String?
    let title: String
    /// Of several links to one address, the one in a heading is the best named.
    var isHeadline: Bool = false
    var text: String?
    var time: Date?
  }

  static let itemLimit: Int = 1_000
  private let tree: HTMLTree
  private let address: String?
  private let base: String?

  public init(_ bytes: [UInt8], charset: String? = nil, address: String?) throws(Failure) {
    let metas: [XMLElement] = HTML.elements(named: ["meta"], in: Array(bytes.prefix(4_096)))
    let declared: [String?] = metas.map {
      $0["charset"]
        ?? ($0["http-equiv"]?.lowercased() == "content-type" ? $0["content"]?.cut(at: "=")?.after : nil)
    }
    tree = try HTMLTree(Charset.normalized(bytes, labels: ([charset] + declared).compactMap { $0 }))
    self.address = address
    base =
      try tree.select("/html/head/base/@href").first?["href"].flatMap { Link.resolve($0, against: address) }
      ?? address
  }

  var title: String? { get throws(Failure) { try tree.select("/html/head/title").first?.wording } }

  /// One for each element that `xpath` gives, or else for each link of the page's content.
  public func stories(matching xpath: String?, at feed: Template) throws(Failure) -> [Story] {
    let items: [Item] =
      if let xpath { try self.items(in: tree.select(xpath).prefix(Self.itemLimit)) } else {
        try ContentLinks(tree: tree, address: address, base: base).items()
      }
    let stories: [Story] = items.map {
      Story(
        id: StoryID(rawValue: ""), kind: .article, title: $0.title, url: $0.url ?? address, time: $0.time,
        text: $0.text == $0.title ? nil : $0.text)
    }
    // A link's marks leave out what names a visit, unless that is all that tells two links apart.
    let marks: [String] = stories.map { "\($0.site ?? "") \(EntrySignature($0).link?.description ?? "")" }
    let links: [String: Set<String?>] = zip(marks, items).reduce(into: [:]) {
      $0[$1.0, default: []].insert($1.1.url)
    }
    return items.indices.map { index in
      let key: String? = items[index].url.map { links[marks[index]]?.count == 1 ? marks[index] : $0 }
      return stories[index].withID(.entry(key ?? items[index].title, at: feed))
    }.uniqued(by: \.id)
  }

  /// A link that several of the elements have, as to their category, is none's own.
  private func items(in elements: ArraySlice<Node>) -> [Item] {
    let links: [[Node]] = elements.map { element in
      let nodes: [Node] = element.nodes
      return ((nodes.first(where: \.isHeading)?.nodes ?? []) + nodes + element.ancestors).filter(\.isLink)
        .uniqued { $0["href"] }
    }
    let uses: [String?: Int] = links.joined().reduce(into: [:]) { $0[$1["href"], default: 0] += 1 }
    return zip(elements, links).compactMap { element, links in
      item(element, link: element.isLink ? element : links.first { uses[$0["href"]] == 1 })
    }
  }

  private func item(_ element: Node, link: Node?) -> Item? {
    let heading: Node? = element.nodes.first(where: \.isHeading)
    let text: String? = element.wording
    guard let title = heading.flatMap(\.label) ?? link.flatMap(\.label) ?? text?.shortened(toBytes: 200)
    else {
      return nil
    }
    let reference: String? = link?["href"] ?? (heading?["id"] ?? element["id"]).map { "#" + $0 }
    return Item(
      url: reference.flatMap { Link.resolve($0, against: base) }, title: title, text: text,
      time: element.time)
  }
}
