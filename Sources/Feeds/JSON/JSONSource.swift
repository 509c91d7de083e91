import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// Any JSON endpoint, mapped to stories by dotted paths.
struct JSONSource: Source {
  enum Field: String, CaseIterable {
    case id, title, url, text, by, time, score, image, tags
  }

  let address: Endpoint
  /// Nil when the reply itself is the array.
  let itemsPath: String?
  let paths: [Field: String]
  let updates: Bool

  var traits: SourceTraits {
    SourceTraits(
      interval: .minutes(5), review: .eachPoll, ids: .local, leastArchive: 10, announcesUpdates: updates
    )
  }
  var scope: [String] { [address.url.text, itemsPath ?? "", paths[.id] ?? ""] }
  var endpoint: Endpoint? { address }

  /// What came after the first release counts only if it is set, so that the stored hash stays.
  func setup(in services: Services) -> [String] {
    Field.allCases.compactMap { $0 == .tags ? paths[$0] : paths[$0] ?? "" } + (updates ? ["updates"] : [])
  }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let document = try await Document(
      fetching: address, accept: "application/json", context: context)
    guard let response = document.response else { return document.listing() }
    let (items, count): ([JSONNode], Int) = try items(in: response.json())
    try checkPaths(against: items)

    let stories: [Story] = items.compactMap { story(from: $0, base: document.base) }
    if stories.isEmpty, let first = items.first {
      throw FeedError(
        "no item has an id and a title; map them in `fields` (\(DottedPath.contents(of: first)))")
    }
    var listing = document.listing()
    listing.entries = stories.map(Listing.Entry.story)
    if stories.count < items.count {
      listing.warnings = [
        "skipped \((items.count - stories.count).counting("item")) without an id or anything to show"
      ]
    }
    if count > items.count { listing.warnings.append(Listing.cutWarning) }
    return listing
  }

  /// Those within the limit, and how many there are.
  private func items(in root: JSONNode) throws(FeedError) -> (items: [JSONNode], count: Int) {
    let path = DottedPath(itemsPath ?? "")
    guard let node = path.node(in: root) else {
      throw FeedError("`items`: \(path.explainMiss(in: root))")
    }
    if isOneStory(node) { return ([node.opened], 1) }
    guard let items = node.array else {
      let place: String = itemsPath.map { "`\($0)`" } ?? "the reply"
      throw FeedError(
        "\(place) is not an array; set `items` to the path of one (\(DottedPath.contents(of: node)))")
    }
    return (items.prefix(Listing.entryLimit).map(\.opened), items.count)
  }

  /// An object that has stories inside it, and no id, is only their wrapper.
  private func isOneStory(_ node: JSONNode) -> Bool {
    guard let object = node.object, story(from: node, base: nil) != nil else { return false }
    return DottedPath(paths[.id] ?? "id").node(in: node) != nil
      || !object.keys.prefix(100).contains {
        object[$0]?.array?[0].flatMap { story(from: $0, base: nil) } != nil
      }
  }

  /// A list, one string, or a flag, which gives its own name when it is true.
  private func tags(_ node: JSONNode) -> [String] {
    guard !node.isTrue else {
      return (paths[.tags] ?? "tags").split(separator: ".").suffix(1).map(String.init)
    }
    return node.strings(limit: Story.nameLimit) ?? node.string.map { [$0] } ?? []
  }

  /// One item may lack a field; a path that no item has is a mistake.
  private func checkPaths(against items: [JSONNode]) throws(FeedError) {
    guard let sample = items.first(where: { $0.object != nil }) ?? items.first else { return }
    for field in Field.allCases {
      guard let path = paths[field].map(DottedPath.init), !items.contains(where: path.isPresent)
      else { continue }
      throw FeedError("`fields.\(field)`: \(path.explainMiss(in: sample))")
    }
  }

  private func story(from item: JSONNode, base: String?) -> Story? {
    func node(_ field: Field) -> JSONNode? {
      DottedPath(paths[field] ?? field.rawValue).node(in: item)
    }
    func link(_ field: Field) -> String? {
      node(field)?.string.flatMap { Link.resolve($0, against: base) }
    }
    let title: String? = node(.title)?.string.map(HTML.title)?.nonEmpty
    let text: String? = node(.text)?.string.map {
      HTML.isMarkup($0) ? HTML.text($0) : HTML.decodingEntities($0)
    }
    let url: String? = link(.url)
    guard title != nil || text != nil || url != nil,
      let key = node(.id)?.string?.nonEmpty
        ?? (paths[.id] == nil ? Story.likeness(url: url, wording: title ?? text).description : nil)
    else { return nil }
    return Story(
      id: .entry(key, at: address.url), kind: .article, title: title, url: url, author: node(.by)?.string,
      coauthors: node(.by)?.strings(limit: Story.nameLimit) ?? [],
      tags: node(.tags).map(tags) ?? [],
      time: node(.time).flatMap(Self.date), score: node(.score)?.integer, text: text, image: link(.image))
  }

  /// Unix seconds or milliseconds, or a written date.
  private static func date(_ node: JSONNode) -> Date? {
    guard let number = node.integer else { return node.string.flatMap(Date.init(published:)) }
    return Date(secondsOrMilliseconds: number)
  }
}
