import Model
import Text

/// A tree of terms. The parser builds it with phrases; a rule book swaps those for places in its lexicon.
public indirect enum Expression<Words: Equatable & Sendable>: Equatable, Sendable {
  case all([Expression])
  case any([Expression])
  case not(Expression)
  /// True when any of the words is in the field.
  case words(Words, in: Field)
  case term(Term)

  /// Its leaves other than words.
  public var terms: [Term] {
    switch self {
    case .all(let parts), .any(let parts): parts.flatMap(\.terms)
    case .not(let part): part.terms
    case .term(let term): [term]
    case .words: []
    }
  }

  /// The measures that the expression compares.
  public var measures: Set<Measure> {
    Set(terms.compactMap { if case .comparison(let comparison) = $0 { comparison.measure } else { nil } })
  }

  public var topics: [Topic] {
    terms.flatMap { if case .topics(let topics) = $0 { topics } else { [Topic]() } }
  }

  func mapWords<Other>(_ transform: (Words) -> Other) -> Expression<Other> {
    switch self {
    case .all(let parts): .all(parts.map { $0.mapWords(transform) })
    case .any(let parts): .any(parts.map { $0.mapWords(transform) })
    case .not(let part): .not(part.mapWords(transform))
    case .words(let words, let field): .words(transform(words), in: field)
    case .term(let term): .term(term)
    }
  }
}

public typealias Query = Expression<[Phrase]>

public enum Field: String, Sendable {
  /// The title; for a comment or an entry without one, the text; for a post, both.
  case main
  case title, text, url
  /// The start of the text, which topics read.
  case summary
}

public enum Term: Equatable, Sendable {
  case pattern(Pattern, in: Field)
  /// Names and substrings are in lower case.
  case urlContains(String)
  case site(anyOf: Set<String>)
  case author(String)
  case feed(String)
  case tag(String)
  case topics(anyOf: [Topic])
  /// It is on a list where most stories go unread, so that only its points tell whether it matters.
  case needsPoints
  case kind(Story.Kind)
  case comparison(Comparison)
}

public enum Measure: String, CaseIterable, Sendable {
  case score, comments, rank, forecast, age
}

public struct Comparison: Equatable, Sendable {
  public enum Sign: String, CaseIterable, Sendable {
    case atMost = "<="
    case atLeast = ">="
    case under = "<"
    case over = ">"
    case exactly = "="
  }

  public let measure: Measure
  public let sign: Sign
  /// In seconds for `age`.
  public let bound: Int

  /// The values that satisfy it. The parser keeps bounds far from overflow.
  var accepted: ClosedRange<Int> {
    switch sign {
    case .under: .min...bound - 1
    case .atMost: .min...bound
    case .exactly: bound...bound
    case .atLeast: bound...Int.max
    case .over: bound + 1...Int.max
    }
  }
}

extension Query {
  public init(parsing text: String, topics: TopicCatalog) throws(QueryError) {
    var parser = QueryParser(text, topics: topics)
    self = try parser.parse()
  }

  /// A query that finds what the keyword does.
  public static func text(forKeyword keyword: String) -> String {
    let bare = keyword.filter { !"\"“”„".contains($0) }
    let isWord = bare.allSatisfy { $0.isLetter || $0.isNumber } && !["OR", "AND", "NOT"].contains(bare)
    let words = isWord ? bare : bare.hasSuffix("*") ? "\"\(bare.dropLast())\"*" : "\"\(bare)\""
    return site(ofKeyword: keyword).map { "(\(words) OR site:\($0))" } ?? words
  }

  private static func site(ofKeyword text: String) -> String? {
    let isDomain =
      text.utf8.contains(UInt8(ascii: ".")) && text.first != "."
      && text.allSatisfy { $0.isLetter || $0.isNumber || $0 == "." || $0 == "-" }
    return isDomain ? Link.site(from: text) : nil
  }

  /// Any of some plain phrases. One that looks like a domain also matches links to that site.
  public init(keywords: [Phrase], in field: Field = .main) {
    let sites = Set(keywords.lazy.compactMap { Self.site(ofKeyword: $0.text) })
    let words: Query = .words(keywords, in: field)
    self = sites.isEmpty ? words : .any([words, .term(.site(anyOf: sites))])
  }
}
