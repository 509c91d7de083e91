import Text

extension HTMLTree {
  /// What tells a menu from content.
  enum FurnitureSigns {
    case all
    /// Not classes and ids, for a page that is all inside something called "sidebar".
    case tagsAndRoles
  }

  /// Nil unless the element is a heading.
  static func level(of name: String) -> Int? {
    name.utf8.count == 2 && name.hasPrefix("h") ? Int(name.dropFirst()) : nil
  }
}

extension HTMLTree.Node {
  /// As a tag, a role, a class or an id.
  private static let furniture: Set<Substring> = [
    "nav", "navbar", "navigation", "menu", "menubar", "aside", "sidebar", "complementary", "footer",
    "contentinfo", "banner", "breadcrumb", "breadcrumbs", "pagination", "pager", "search", "dialog",
    "template", "site-header", "site-footer", "site-nav", "tags", "share", "svg", "select", "noscript",
  ]
  private static let sideRelations: Set<Substring> = [
    "tag", "category", "author", "next", "prev", "me", "license", "home",
  ]

  var ancestors: some Sequence<Self> { sequence(first: self, next: \.parent).dropFirst() }
  var href: String? { name == "a" ? self["href"] : nil }

  /// Whether letters stand right in it, and not only in its elements.
  var hasOwnWords: Bool { children.contains { $0.text?.contains(where: \.isLetter) == true } }

  var hasWords: Bool {
    contains(within: 4) { $0.text?.contains { $0.isLetter || $0.isNumber } == true }
  }

  /// Whether it is a menu or the like. A post has a header and a footer of its own.
  func isFurniture(by signs: HTMLTree.FurnitureSigns, inArticle: Bool) -> Bool {
    switch name {
    case "header":
      !inArticle && !isOfRepeatedParent && !contains(within: 3) { HTMLTree.level(of: $0.name ?? "") ?? 0 > 1 }
    // Some themes set their newest post apart.
    case "aside" where contains(within: 3, where: { $0.name == "h1" && $0.parent?.name == "article" }): false
    case "footer" where inArticle: false
    case "a" where !Self.sideRelations.isDisjoint(with: words(in: "rel", "class")): true
    default:
      !Self.furniture.isDisjoint(
        with: [name?[...] ?? ""] + words(in: "role") + (signs == .all ? words(in: "class", "id") : []))
    }
  }

  /// The lower-case words of these attributes.
  func words(in attributes: String...) -> [Substring] {
    attributes.flatMap {
      self[$0]?.shortened(toBytes: 400).lowercased().split(whereSeparator: \.isWhitespace) ?? []
    }
  }

  /// Whether the elements beside its parent have one like it too.
  private var isOfRepeatedParent: Bool {
    let uncles: Int? = parent?.parent?.children.prefix(40).count { uncle in
      uncle.name == parent?.name && uncle.children.prefix(10).contains { $0.name == name }
    }
    return uncles ?? 0 > 1
  }

  private func contains(within depth: Int, where test: (Self) -> Bool) -> Bool {
    depth > 0 && children.contains { test($0) || $0.contains(within: depth - 1, where: test) }
  }
}
