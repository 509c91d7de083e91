import Model
import Text

extension QueryParser {
  static let fieldNames: [String] = ["title", "text", "url", "site", "by", "feed", "tag", "topic", "type"]

  /// What other search boxes call the same things.
  private static let synonyms: [String: String] = [
    "points": "score", "votes": "score", "upvotes": "score", "descendants": "comments", "position": "rank",
    "author": "by", "user": "by", "from": "by", "domain": "site", "host": "site", "link": "url",
    "category": "tag",
    "body": "text",
  ]

  mutating func term(in field: Field) throws(QueryError) -> Query {
    let start: Int = scanner.offset
    let name = scanner.take { $0.isASCII && $0.isLetter }.lowercased()
    if !name.isEmpty {
      if let labelled = try labelledTerm(name, at: start) { return labelled }
      if let comparison = try comparison(name, at: start) { return .term(.comparison(comparison)) }
    }
    scanner.offset = start
    return try textTerm(in: field)
  }

  private mutating func textTerm(in field: Field) throws(QueryError) -> Query {
    if scanner.current == "/" { return .term(.pattern(try pattern(), in: field)) }
    let start: Int = scanner.offset
    let isExact = scanner.skip("=")
    let isQuoted = scanner.isAtQuote
    var text: String = try scanner.takeValue()
    if isQuoted, scanner.skip("*") { text += "*" }
    if !isQuoted, let keyword = ["|": "OR", "||": "OR", "&&": "AND"][text] {
      throw scanner.error("`\(text)` is not an operator; did you mean `\(keyword)`?", at: start)
    }
    if !isQuoted, text.dropLast().contains("*") {
      throw scanner.error("a * can only end a word; for anything else use a /regex/", at: start)
    }
    guard let phrase = Phrase(text, isExact: isExact) else {
      throw scanner.error("there is nothing to look for here; add a word", at: start)
    }
    return .words([phrase], in: field)
  }

  private mutating func pattern() throws(QueryError) -> Pattern {
    let start: Int = scanner.offset
    let source: String = try scanner.takePattern()
    guard !source.isEmpty else {
      throw scanner.error("this regex is empty; write one between the slashes", at: start)
    }
    guard scanner.isAtBreak else {
      throw scanner.error(
        "nothing may follow a regex, which always ignores case; write a / inside one as \\/")
    }
    do {
      return try Pattern(source)
    } catch {
      let read = String(decoding: source.utf8.prefix(error.offset), as: UTF8.self).count
      throw scanner.error(
        "bad regex: \(error.message); put a \\ before a character that means itself", at: start + 1 + read)
    }
  }

  /// A `name:value` term, or nil if `name` is only the start of a word such as "std::vector".
  private mutating func labelledTerm(_ name: String, at start: Int) throws(QueryError) -> Query? {
    guard scanner.current == ":", scanner.peek(1) != ":" else { return nil }
    guard Self.fieldNames.contains(name) else {
      guard let next = scanner.peek(1), !next.isWhitespace, next != "/" || scanner.peek(2) != "/" else {
        return nil
      }
      if let measure = Measure(rawValue: Self.synonyms[name] ?? name) {
        throw scanner.error("`\(name)` takes a sign, not a colon; did you mean `\(measure)>=…`?", at: start)
      }
      let advice: String = (Self.synonyms[name] ?? name).suggestion(among: Self.fieldNames)
      throw scanner.error("`\(name):` is not a field; \(advice) (Quote a word that has a colon.)", at: start)
    }
    scanner.offset += 1
    guard !scanner.isAtBreak else { throw scanner.error("`\(name):` needs a value right after the colon") }
    switch Field(rawValue: name) {
    case .url where scanner.current == "/" && isAtWholePattern:
      return .term(.pattern(try pattern(), in: .url))
    case .url, nil: return .term(try valueTerm(name))
    case let field?: return scanner.current == "(" ? try group(in: field) : try textTerm(in: field)
    }
  }

  /// Tells the regex in `url:/\.pdf$/` from the path in `url:/blog/2026`.
  private var isAtWholePattern: Bool {
    var ahead: QueryScanner = scanner
    return (try? ahead.takePattern()) != nil && ahead.isAtBreak
  }

  private mutating func valueTerm(_ name: String) throws(QueryError) -> Term {
    let start: Int = scanner.offset
    let value = try scanner.takeValue().lowercased()
    guard !value.isEmpty else {
      throw scanner.error("`\(name):` takes one value; for several, write \(name):a OR \(name):b", at: start)
    }
    switch name {
    case "url": return .urlContains(value)
    case "by": return .author(value)
    case "feed": return .feed(value)
    case "tag": return .tag(value)
    case "topic":
      do {
        return .topics(anyOf: [try topics.topic(named: value)])
      } catch {
        throw scanner.error(error.description, at: start)
      }
    case "site":
      guard let site = Link.site(from: value),
        Link(value)?.path ?? value == "/" || !value.dropLast().contains("/")
      else {
        throw scanner.error(
          "`site:` takes a host such as github.com; for part of a link use `url:`", at: start)
      }
      return .site(anyOf: [site])
    default:
      guard let kind = Story.Kind(rawValue: value) else {
        let advice: String = value.suggestion(among: Story.Kind.allCases.map(\.rawValue))
        throw scanner.error("`\(value)` is not a type; \(advice)", at: start)
      }
      return .kind(kind)
    }
  }

  /// A `name >= number` term, or nil if `name` is a word such as the one in "vector<bool>".
  private mutating func comparison(_ name: String, at start: Int) throws(QueryError) -> Comparison? {
    let isSpaced = !scanner.take(while: \.isWhitespace).isEmpty
    let signStart: Int = scanner.offset
    let signs: String = scanner.skip("!=") ? "!=" : scanner.take { "<>=≤≥".contains($0) }
    let startsExactWord = isSpaced && signs == "=" && !scanner.isAtBreak
    scanner.skipSpaces()
    let isBeforeNumber = scanner.current?.isASCIIDigit ?? false
    guard !signs.isEmpty else { return nil }
    guard let measure = Measure(rawValue: name) else {
      guard isBeforeNumber, !startsExactWord else { return nil }
      let advice: String = (Self.synonyms[name] ?? name).suggestion(among: Measure.allCases.map(\.rawValue))
      throw scanner.error("`\(name)` cannot be compared; \(advice)", at: start)
    }
    if startsExactWord, !isBeforeNumber { return nil }
    guard let sign = Comparison.Sign(rawValue: ["≤": "<=", "≥": ">=", "==": "="][signs] ?? signs) else {
      throw scanner.error("`\(signs)` is not a sign; use <, <=, =, >= or >", at: signStart)
    }
    return Comparison(
      measure: measure, sign: sign, bound: measure == .age ? try age() : try count(of: measure))
  }

  private mutating func count(of measure: Measure) throws(QueryError) -> Int {
    let start: Int = scanner.offset
    guard let count = UInt32(scanner.takeWord()) else {
      throw scanner.error("`\(measure)` needs a whole number, as in \(measure)>=10", at: start)
    }
    return Int(count)
  }

  private mutating func age() throws(QueryError) -> Int {
    let start: Int = scanner.offset
    let value: String = try scanner.takeValue()
    // The unit may stand apart, as in "age < 2 hours".
    var ahead: QueryScanner = scanner
    ahead.skipSpaces()
    if Double(value) != nil, let spaced = try? Duration(parsing: value + ahead.take(while: \.isLetter)) {
      scanner = ahead
      return spaced.wholeSeconds
    }
    do {
      return try Duration(parsing: value).wholeSeconds
    } catch {
      throw scanner.error(error.description, at: start)
    }
  }
}
