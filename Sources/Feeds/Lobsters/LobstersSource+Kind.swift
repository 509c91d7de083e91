import Model
import Settings
import Text

extension LobstersSource {
  static let service: Service = Service("lobsters", .address("https://\(site)"), "Lobsters.")
  private static let site: String = "lobste.rs"

  static let kind: SourceKind = SourceKind(
    name: "lobsters",
    section: Section(
      title: "a lobsters feed",
      keys: [
        Key("list", "\"hottest\", which is the default, or \"newest\"."),
        Key("tagged", "In place of either, the newest stories with any of these tags."),
      ]),
    summary: "Lobsters, every 15 minutes. Its score and comments work in thresholds.",
    example: """
      [feeds.lobsters]
      source = "lobsters"
      list = "hottest"
      """,
    read: LobstersSource.init, services: [service], site: site, story: story(meantBy:), feed: draft,
    offer: { $0.site == site ? "the front page, /newest, or the stories with a tag" : nil })

  private init(_ table: Table) {
    self.init(list: table.choice("list") ?? .hottest, tags: Self.tags(in: table.strings("tagged") ?? []))
  }

  /// In one order, so that reordering them takes no new baseline.
  private static func tags(in typed: [String]) -> [String] {
    Set(typed.flatMap { $0.split(separator: ",") }.compactMap { $0.trimmed.lowercased().nonEmpty }).sorted()
  }

  private static func story(meantBy typed: String) -> StoryID? {
    if let id = StoryID(typed, withPrefix: "lobsters") { return id }
    guard let link = Link(typed: typed), link.site == site, link.path.hasPrefix("/s/") else { return nil }
    return link.path.split(separator: "/").dropFirst().first.map { id(String($0)) }
  }

  /// Its own RSS addresses are left to be web feeds.
  private static func draft(for page: Link, services: Services) -> FeedDraft? {
    guard page.site == site || page.authority == Link(services[service].text)?.authority else { return nil }
    let steps: [String] = page.steps
    switch (steps.first, steps.count) {
    case (nil, _) where page.site == site:
      return FeedDraft(title: "lobsters", keys: [:], source: LobstersSource(list: .hottest, tags: []))
    case ("newest", 1):
      return FeedDraft(
        title: "lobsters newest", keys: ["list": "newest"], source: LobstersSource(list: .newest, tags: []))
    case ("t", 2) where !steps[1].contains("."):
      let tags: [String] = tags(in: [steps[1]])
      var draft = FeedDraft(
        title: "lobsters " + tags.joined(separator: " "), keys: [:],
        source: LobstersSource(list: .hottest, tags: tags))
      draft.keys.append(("tagged", tags.tomlList))
      return draft
    default:
      return nil
    }
  }
}
