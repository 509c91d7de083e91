import Model
import Rules
import Text

/// Reads the keys of a feed's table that belong to its source.
struct SourceReader {
  let table: Table

  func read() -> SourceSettings? {
    guard let kind = kind(), let section = Section.feeds[kind] else {
      table.reportStrays(for: .union(of: Section.feeds, title: "a feed"))
      return nil
    }
    table.reportStrays(for: section)
    switch kind {
    case "hn": return list().map(SourceSettings.hackerNews)
    case "hn-search": return search().map(SourceSettings.search)
    case "hn-replies": return user().map(SourceSettings.replies)
    case "hn-thread": return thread().map(SourceSettings.thread)
    case "newsapi": return .newsAPI(newsAPI())
    case "json":
      let mapping: JSONMapping = mapping()
      return table.endpoint().map { .json($0, mapping) }
    default: return table.endpoint().map(SourceSettings.web)
    }
  }

  private func kind() -> String? {
    if table.has("source") { return table.choice("source", among: Section.feeds.keys.sorted()) }
    if table.has("url") { return "web" }
    if HackerNewsList(rawValue: table.name) != nil { return "hn" }
    let near: String? = table.name.nearest(among: HackerNewsList.allCases.map(\.rawValue))
    table.report(
      "the feed `\(table.name)` has neither `url` nor `source`; add one"
        + (near.map { ", or did you mean `\($0)`?" } ?? ""))
    return nil
  }

  private func list() -> HackerNewsList? {
    let list: HackerNewsList? = HackerNewsList(rawValue: table.name)
    if list == nil {
      let names: [String] = HackerNewsList.allCases.map(\.rawValue)
      table.report("a Hacker News list goes by its own name; \(table.name.suggestion(among: names))")
    }
    return list
  }

  private func search() -> SearchSettings? {
    table.require("query", example: "\"a phrase\"")
    if table.isEmptyList("query") { table.report("`query` lists no phrase; add one", at: "query") }
    let range: SearchSettings.Range = table.choice("in") ?? .both
    return table.phrases("query").map { SearchSettings(phrases: $0.map(\.text), range: range) }
  }

  private func user() -> String? {
    table.require("user", example: "\"name\"")
    return table.string("user")
  }

  private func thread() -> ThreadSettings? {
    guard table.has("id") else {
      table.require("title", example: "\"Who is hiring\", or give the thread's id")
      guard let user = user(), let title = table.string("title") else { return nil }
      return .newest(user: user, title: title)
    }
    if table.has("user") || table.has("title") {
      table.report("a thread is named by `id` or by `user` and `title`, not both; remove one", at: "id")
    }
    return table.integer("id", atLeast: 1).map(ThreadSettings.item)
  }

  private func mapping() -> JSONMapping {
    var paths: [JSONMapping.Field: String] = [:]
    if let fields = table.table("fields", section: .fields) {
      for field in JSONMapping.Field.allCases { paths[field] = fields.string(field.rawValue) }
    }
    return JSONMapping(items: table.parsed("items") { $0.trimmed }?.nonEmpty, fields: paths)
  }

  private func newsAPI() -> NewsAPISettings {
    var settings = NewsAPISettings()
    settings.country = code("country", example: "us")
    settings.language = code("language", example: "en")
    settings.category = table.choice("category", among: NewsAPISettings.categories)
    settings.sources = commaSeparated("sources")
    settings.domains = commaSeparated("domains")
    settings.query = table.string("query")

    for key in ["sources", "domains"] where table.has(key) && (table.has("country") || table.has("category"))
    {
      table.report(
        "NewsAPI cannot combine `\(key)` with `country` or `category`; make them two feeds", at: key)
    }
    if settings.sources.count > 20 {
      table.report("NewsAPI takes at most 20 sources in a request; split them over two feeds", at: "sources")
    }
    if settings.query?.count ?? 0 > 500 {
      table.report("NewsAPI takes at most 500 characters in `query`; shorten it", at: "query")
    }
    return settings
  }

  private func commaSeparated(_ key: String) -> [String] {
    table.strings(key)?.flatMap { $0.split(separator: ",") }.map { $0.trimmed.lowercased() } ?? []
  }

  private func code(_ key: String, example: String) -> String? {
    table.parsed(key) { text throws(Failure) in
      guard text.trimmed.utf8.count == 2, text.trimmed.utf8.allSatisfy(\.isASCIILetter) else {
        throw Failure("`\(key)` must be a two-letter code such as \"\(example)\"")
      }
      return text.trimmed.lowercased()
    }
  }
}
