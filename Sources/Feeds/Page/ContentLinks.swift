import Model
import Text

/// Tells the links of a page's content from those of its menus, and finds what to call each.
struct ContentLinks {
  private typealias Node = HTMLTree.Node
  typealias Item = WebPage.Item

  private static let furniture: Set<Substring> = [
    "nav", "navbar", "navigation", "menu", "menubar", "aside", "sidebar", "complementary", "footer",
    "contentinfo", "banner", "breadcrumb", "breadcrumbs", "pagination", "pager", "search", "dialog",
    "template", "toc", "site-header", "site-footer", "site-nav", "tags", "share",
  ]
  private static let relations: Set<Substring> = [
    "tag", "category", "author", "next", "prev", "me", "license", "home",
  ]

  let tree: HTMLTree
  let address: String?
  let base: String?

  func items() throws(Failure) -> [Item] {
    for root in ["(/descendant::main | /descendant::*[@role='main'])[1]", "/html/body"] {
      var links: [Node] = []
      for element in try tree.select(root) { collectLinks(in: element, into: &links) }
      let items: [Item] = links.compactMap(item(forLink:)).grouped(by: \.url).compactMap { _, same in
        same.first(where: \.isHeadline) ?? same.max { $0.title.count < $1.title.count }
      }
      if !items.isEmpty { return items }
    }
    return []
  }

  private func collectLinks(in element: Node, into links: inout [Node]) {
    for child in element.children where links.count < WebPage.itemLimit {
      guard let name = child.name,
        Self.furniture.isDisjoint(with: [name[...]] + child.words(in: "role", "class", "id")),
        name != "header" || isOfPost(header: child)
      else { continue }
      if child.isLink { links.append(child) } else { collectLinks(in: child, into: &links) }
    }
  }

  private func isOfPost(header: Node) -> Bool {
    header.ancestors.contains { $0.name == "article" }
      || header.nodes.contains { $0.isHeading && $0.name != "h1" }
  }

  private func item(forLink link: Node) -> Item? {
    guard Self.relations.isDisjoint(with: link.words(in: "rel")),
      let url = link["href"].flatMap({ Link.resolve($0, against: base) })
    else { return nil }
    let ancestors: [Node] = Array(link.ancestors.prefix(5))
    let own: Node? = link.nodes.first(where: \.isHeading) ?? ancestors.prefix(2).first(where: \.isHeading)
    // A link to this very page is news only as a heading's anchor, as in a changelog.
    let isHere = url.prefix { $0 != "#" } == address?.prefix { $0 != "#" }
    guard !isHere || own != nil && url.contains("#") else { return nil }
    let post: Node? = ancestors.first { $0.name == "article" || $0.name == "li" }
    // The other links of a post that has a headline lead to its author, month and comments.
    let headline: Node? = post?.nodes.first(where: \.isHeading)?.nodes.first(where: \.isLink)
    guard own != nil || post?.name != "article" || headline?["href"]?.hasPrefix("#") ?? true else {
      return nil
    }
    guard
      let title = own.flatMap(\.label) ?? link.label
        ?? soleHeading(among: ancestors.prefix(3)).flatMap(\.label)
    else { return nil }
    return Item(url: url, title: title, isHeadline: own != nil, time: (post ?? link).time)
  }

  private func soleHeading(among ancestors: ArraySlice<Node>) -> Node? {
    let headings: [Node]? = ancestors.lazy.map { $0.nodes.filter(\.isHeading) }.first { !$0.isEmpty }
    return headings?.count == 1 ? headings?.first : nil
  }
}
