import Feeds
import Model
import Text

extension Option {
  fileprivate static let country: Option = Option(
    name: "country", value: "CODE", summary: "only this country, such as us")
  fileprivate static let category: Option = Option(
    name: "category", value: "NAME", completion: .words(NewsAPIClient.categories),
    summary: "only this category, such as technology")
  fileprivate static let language: Option = Option(
    name: "language", value: "CODE", summary: "only this language, such as en")
}

extension Command {
  static let sources: Command = Command(
    name: "sources", operands: Operands(synopsis: "[TEXT]", count: 0...Int.max),
    options: [.country, .category, .language],
    summary: "list NewsAPI's publishers",
    details:
      "Lists NewsAPI's publishers whose name has the text. Their ids go into a feed's `sources`. It costs one request of the quota.",
    examples: ["sources --category technology", "sources bbc"]
  ) { context in
    _ = try context.arguments.choice(.category)
    let filters: [(name: String, value: String)] = [Option.country, .category, .language].compactMap {
      option in
      context.arguments[option].map { (option.name, $0.lowercased()) }
    }
    let text = context.arguments.operands.joined(separator: " ").lowercased()
    let publishers: [NewsAPIClient.Publisher] = try await NewsAPIClient(
      context: context.pollContext(context.configFile.load())
    )
    .publishers(filters).filter {
      text.isEmpty || $0.name.lowercased().contains(text) || $0.id.contains(text)
    }

    if context.wantsJSON {
      for publisher in publishers { context.console.print(JSON.encode(publisher)) }
    } else if publishers.isEmpty {
      context.console.remark("No publisher matches.")
    } else {
      context.console.print(
        TextTable(
          columns: [TextTable.Column(heading: "ID"), TextTable.Column(heading: "NAME", narrowest: 16)]
            + ["CATEGORY", "COUNTRY", "LANGUAGE"].map { TextTable.Column(heading: $0, isOptional: true) },
          rows: publishers.map { publisher in
            [StyledText(publisher.id, .bold)]
              + [publisher.name, publisher.category, publisher.country, publisher.language].map {
                StyledText($0)
              }
          }))
    }
    return .success
  }
}
