import Settings
import Text

extension JSONSource {
  static let kind: SourceKind = SourceKind(
    name: "json",
    section: Section(
      title: "a json feed",
      keys: [
        Key("url", "The endpoint; required."), .headers, .updates,
        Key("items", "The dotted path to the array or the one object, if that is not the whole reply."),
        Key("fields", "A table of paths for \(Field.allCases.map(\.rawValue).listed())."),
      ]),
    summary: "Any JSON endpoint, every 5 minutes.",
    example: """
      [feeds.releases]
      source = "json"
      url = "https://api.example.org/releases"
      fields = { title = "name", url = "links.html" }
      """,
    read: JSONSource.init)

  private static let fields: Section = Section(
    title: "`fields`", keys: Field.allCases.map { Key($0.rawValue, "") })

  private init?(_ table: Table) {
    let fields: Table? = table.table("fields", section: Self.fields)
    paths = Field.allCases.reduce(into: [:]) { $0[$1] = fields?.string($1.rawValue) }
    itemsPath = table.parsed("items") { $0.trimmed }?.nonEmpty
    updates = table.boolean("updates") ?? false
    guard let endpoint = table.endpoint() else { return nil }
    address = endpoint
  }
}
