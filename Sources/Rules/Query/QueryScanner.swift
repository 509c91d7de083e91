/// A cursor over a query's characters.
struct QueryScanner {
  private let text: String
  private let characters: [Character]
  var offset: Int = 0

  init(_ text: String) {
    self.text = text
    characters = Array(text)
  }

  var current: Character? { peek(0) }

  var isAtQuote: Bool { current.map(Self.isQuote) ?? false }

  /// Whether no term can start here.
  var isAtBreak: Bool { current.map { $0.isWhitespace || $0 == ")" } ?? true }

  func peek(_ distance: Int) -> Character? {
    offset + distance < characters.count ? characters[offset + distance] : nil
  }

  func error(_ message: String, at offset: Int? = nil) -> QueryError {
    QueryError(message: message, query: text, offset: offset ?? self.offset)
  }

  mutating func skipSpaces() {
    _ = take(while: \.isWhitespace)
  }

  mutating func skip(_ literal: String) -> Bool {
    guard characters[offset...].starts(with: literal) else { return false }
    offset += literal.count
    return true
  }

  /// Whether the next word is `keyword` and nothing more.
  func isAt(_ keyword: String) -> Bool {
    characters[offset...].starts(with: keyword) && peek(keyword.count).map(Self.endsWord) ?? true
  }

  mutating func skip(keyword: String) -> Bool {
    isAt(keyword) && skip(keyword)
  }

  mutating func take(while predicate: (Character) -> Bool) -> String {
    let taken: ArraySlice<Character> = characters[offset...].prefix(while: predicate)
    offset = taken.endIndex
    return String(taken)
  }

  mutating func takeWord() -> String {
    take { !Self.endsWord($0) }
  }

  /// A bare word, or what stands between quotes.
  mutating func takeValue() throws(QueryError) -> String {
    guard isAtQuote else { return takeWord() }
    let start: Int = offset
    offset += 1
    let value: String = take { !Self.isQuote($0) }
    guard isAtQuote else { throw error("this quote is never closed; add a \" after the phrase", at: start) }
    offset += 1
    return value
  }

  /// What stands between slashes, with its backslashes.
  mutating func takePattern() throws(QueryError) -> String {
    let start: Int = offset
    offset += 1
    while let character = current, character != "/" {
      offset += character == "\\" && peek(1) != nil ? 2 : 1
    }
    guard skip("/") else {
      throw error("this regex is never closed; add a / after it, or put the word in quotes", at: start)
    }
    return String(characters[start + 1..<offset - 1])
  }

  /// Word processors and phones curl the quotes that people type.
  private static func isQuote(_ character: Character) -> Bool {
    character == "\"" || character == "“" || character == "”" || character == "„"
  }

  private static func endsWord(_ character: Character) -> Bool {
    character.isWhitespace || character == "(" || character == ")" || isQuote(character)
  }
}
