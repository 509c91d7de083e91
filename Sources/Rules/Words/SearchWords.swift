import Model

/// What a full-text index needs to narrow a search: a story's tokens, and the tokens that a query cannot do without.
/// The index only finds candidates, which the matcher then judges, so it may find too many but never too few.
public enum SearchWords {
  public indirect enum Requirement: Equatable, Sendable {
    case all([Requirement])
    case any([Requirement])
    case token(String)
    case prefix(String)
  }

  /// Longer words are told apart by their start.
  private static let longestToken: Int = 24

  /// Between spaces. A token has no ASCII character but lower-case letters and digits.
  public static func tokens(of story: Story) -> String {
    let texts: [String] = [story.title, story.isKnownByText ? story.text : nil].compactMap { $0 }
    let words: [String] = texts.flatMap { text in
      let units: [FoldedText.Unit] = FoldedText(text).units
      return units.indices.filter(units.canBeginMatch).compactMap { token(startingAt: units[$0...]) }
    }
    let sites: [String] = story.home?.domains.map(token(ofSite:)) ?? []
    let authors: [String] = story.authors.map { token(ofAuthor: $0.lowercased()) }
    return (words + sites + authors).uniqued.joined(separator: " ")
  }

  /// Nil if any story could match.
  public static func requirement(of book: RuleBook) -> Requirement? {
    requirement(of: .any(book.rules.map(\.query)))
  }

  private static func requirement(of query: Query) -> Requirement? {
    switch query {
    case .all(let parts): all(parts.compactMap(requirement(of:)))
    case .any(let parts): any(parts.map(requirement(of:)))
    case .words(let phrases, .main), .words(let phrases, .title): any(phrases.map(requirement(of:)))
    case .term(.site(let sites)): any(sites.sorted().map { .token(token(ofSite: $0)) })
    case .term(.author(let name)): .token(token(ofAuthor: name))
    case .words, .not, .term: nil
    }
  }

  /// Each word of the phrase, with any ending, as far as the singular and the plural agree.
  private static func requirement(of phrase: Phrase) -> Requirement? {
    let stem: [FoldedText.Unit] = zip(phrase.units, phrase.irregularPlural ?? phrase.units)
      .prefix { $0.value == $1.value }.map(\.0)
    let starts: [Int] = stem.indices.filter { $0 == 0 || !stem[$0].joinsWords || !stem[$0 - 1].joinsWords }
    return all(starts.compactMap { token(startingAt: stem[$0...]) }.map(Requirement.prefix))
  }

  private static func all(_ parts: [Requirement]) -> Requirement? { parts.isEmpty ? nil : .all(parts) }

  private static func any(_ parts: [Requirement?]) -> Requirement? {
    parts.isEmpty || parts.contains(nil) ? nil : .any(parts.compactMap { $0 })
  }

  /// A word, or one character of a script that puts no spaces between words. Nil at ASCII punctuation.
  private static func token(startingAt units: ArraySlice<FoldedText.Unit>) -> String? {
    let word: ArraySlice<FoldedText.Unit> = units.prefix(longestToken).prefix(while: \.joinsWords)
    let token: ArraySlice<FoldedText.Unit> =
      word.isEmpty ? units.prefix(1).filter { $0.value >= 0x80 }[...] : word
    return token.isEmpty
      ? nil : String(String.UnicodeScalarView(token.compactMap { Unicode.Scalar($0.value) }))
  }

  private static func token(ofSite site: String) -> String { "·" + spelled(site) }
  private static func token(ofAuthor name: String) -> String { "§" + spelled(name) }

  private static func spelled(_ name: String) -> String {
    String(
      name.unicodeScalars.filter { !$0.isASCII || $0.properties.isAlphabetic || ("0"..."9").contains($0) })
  }
}
