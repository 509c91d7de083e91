import Model
import Text

/// The stories of a web page that has no feed.
public struct WebPage {
  static let itemLimit: Int = 1_000
  /// Where to look for the content, until there is some.
  private static let attempts: [(root: String, furniture: HTMLTree.FurnitureSigns)] = [
    ("(/descendant::main | /descendant::*[@role='main'])[1]", .all), ("/html/body", .all),
    ("/html/body", .tagsAndRoles),
  ]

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

  /// One for each element that `xpath` gives, or else for each of the page's repeated units.
  public func stories(matching xpath: String?, at feed: Template) throws(Failure) -> [Story] {
    try contents(matching: xpath).stories(at: feed)
  }

  func contents(matching xpath: String?) throws(Failure) -> PageContents {
    let title: String? = try tree.select("/html/head/title").first?.children.compactMap(\.text).joined()
    var contents = PageContents(
      title: title?.shortened(toBytes: 2_000).collapsingSpaces.nonEmpty, address: address)
    if let xpath {
      let outline = Outline(
        items: try tree.select(xpath).prefix(Self.itemLimit), address: address, base: base)
      contents.units = UnitReader(outline.parts, of: outline).units(areChosen: true)
      return contents
    }
    for (path, furniture) in Self.attempts where contents.units.isEmpty {
      guard let root = try tree.select(path).first else { continue }
      let outline = Outline(contentOf: root, telling: furniture, address: address, base: base)
      let (units, isRepeated) = outline.units()
      guard isRepeated || furniture == .all else { break }
      contents.runs = outline.runs
      (contents.units, contents.isRepeated) = (Array(units.prefix(Self.itemLimit)), isRepeated)
    }
    return contents
  }
}
