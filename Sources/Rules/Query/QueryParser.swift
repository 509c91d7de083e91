/// Reads a query's structure by recursive descent. `QueryParser+Terms` reads its leaves.
///
///     alternatives = conjunction { "OR" conjunction }
///     conjunction  = operand { ["AND"] operand }
///     operand      = ("NOT" | "-") operand | [field ":"] "(" alternatives ")" | term
struct QueryParser {
  private static let nestingLimit: Int = 64

  let topics: TopicCatalog
  var scanner: QueryScanner
  private var depth: Int = 0

  init(_ text: String, topics: TopicCatalog) {
    self.topics = topics
    scanner = QueryScanner(text)
  }

  mutating func parse() throws(QueryError) -> Query {
    scanner.skipSpaces()
    guard scanner.current != nil else { throw scanner.error("the query is empty; write a word such as rust") }
    let query: Query = try alternatives(in: .main)
    guard scanner.current == nil else { throw scanner.error("this ) closes nothing; remove it or add a (") }
    return query
  }

  /// A parenthesised query whose words look in `field`.
  mutating func group(in field: Field) throws(QueryError) -> Query {
    let start: Int = scanner.offset
    try descend()
    defer { depth -= 1 }
    scanner.offset += 1
    let query: Query = try alternatives(in: field)
    guard scanner.skip(")") else { throw scanner.error("this ( is never closed; add a )", at: start) }
    return query
  }

  private mutating func alternatives(in field: Field) throws(QueryError) -> Query {
    // Plain words side by side become one node, so a long list costs no more to judge than a short one.
    var phrases: [Phrase] = []
    var others: [Query] = []
    repeat {
      switch try conjunction(in: field) {
      case .words(let more, field): phrases += more
      case let other: others.append(other)
      }
    } while scanner.skip(keyword: "OR")
    let parts: [Query] = (phrases.isEmpty ? [] : [.words(phrases, in: field)]) + others
    return parts.count == 1 ? parts[0] : .any(parts)
  }

  private mutating func conjunction(in field: Field) throws(QueryError) -> Query {
    var parts: [Query] = []
    repeat {
      parts.append(try operand(in: field))
      scanner.skipSpaces()
    } while scanner.skip(keyword: "AND") || !(scanner.isAtBreak || scanner.isAt("OR"))
    return parts.count == 1 ? parts[0] : .all(parts)
  }

  private mutating func operand(in field: Field) throws(QueryError) -> Query {
    scanner.skipSpaces()
    guard !scanner.isAtBreak else { throw scanner.error("a term is missing here; add one, such as a word") }
    for keyword in ["OR", "AND"] where scanner.isAt(keyword) {
      throw scanner.error(
        "\(keyword) needs a term on each side; to find the word itself, write \"\(keyword)\"")
    }
    if scanner.current == "(" { return try group(in: field) }
    if scanner.skip("-") {
      guard !scanner.isAtBreak else {
        throw scanner.error("a - must touch the term that it excludes, as in -oracle", at: scanner.offset - 1)
      }
    } else if !scanner.skip(keyword: "NOT") {
      return try term(in: field)
    }
    try descend()
    defer { depth -= 1 }
    return .not(try operand(in: field))
  }

  private mutating func descend() throws(QueryError) {
    depth += 1
    guard depth <= Self.nestingLimit else {
      throw scanner.error(
        "the query nests deeper than \(Self.nestingLimit) levels; flatten it or split the rule")
    }
  }
}
