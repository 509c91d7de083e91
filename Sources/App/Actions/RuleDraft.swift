import Model
import Rules
import Text

/// What was typed as something to watch or mute: a query, or keywords with commas between them.
public struct RuleDraft {
  public let rule: Rule
  /// Empty for a query.
  public let keywords: [Phrase]

  public init(_ typed: String, topics: TopicCatalog) throws {
    let text: String = typed.oneLine.trimmed
    if let link = Link(text) {
      throw UsageError(
        "`\(text)` is an address, which no title has; for stories that link there, give only \(link.site), "
          + "and for its own posts: newsbell add \(text)")
    }
    if text.looksLikeQuery {
      rule = try Rule(when: text, topics: topics)
      keywords = []
      return
    }
    keywords = text.listedPhrases.compactMap { Phrase($0) }
    guard !keywords.isEmpty else {
      throw UsageError("`\(typed)` has nothing to look for; give a word or phrase")
    }
    rule = Rule(list: text, query: Query(keywords: keywords))
  }

  /// For text that is meant as a query, whatever it looks like.
  public init(query: String, topics: TopicCatalog) throws(QueryError) {
    rule = try Rule(when: query, topics: topics)
    keywords = []
  }

  /// The query that finds the same stories.
  public var query: String {
    keywords.isEmpty ? rule.text : keywords.map { Query.text(forKeyword: $0.text) }.joined(separator: " OR ")
  }

  public var kind: String {
    switch keywords.count {
    case 0: "a query"
    case 1: "a keyword"
    default: "keywords"
    }
  }
}
