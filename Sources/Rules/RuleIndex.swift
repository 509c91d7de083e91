import Model

/// Finds the few rules that a story could match, so that judging it costs no more for there being hundreds.
struct RuleIndex: Sendable {
  /// Something about a story that no fetch and no model will change.
  enum Clue: Hashable, Sendable {
    case phrase(Int)
    /// By its place in `patterns`.
    case pattern(Int)
    case site(String)
    case author(String)
    case tag(String)
    case feed(String)
  }

  /// The fields in which phrases are clues.
  private(set) var fields: Set<Field> = []
  /// Each has to be tried on every story, but then only once. So they are the clues of last resort.
  private(set) var patterns: [(pattern: Pattern, field: Field)] = []
  /// Rules are given by their places in the book.
  private var rulesByClue: [Clue: [Int]] = [:]
  private var rulesWithoutClues: [Int] = []

  init(_ conditions: [Expression<Range<Int>>]) {
    for (place, condition) in conditions.enumerated() {
      let earlierPatterns: Int = patterns.count
      // A long list of keywords is one rule, which is quicker to try than to index.
      let found: [Clue]? = clues(to: condition, orPatterns: false) ?? clues(to: condition, orPatterns: true)
      guard let clues = found, clues.count <= 100 else {
        rulesWithoutClues.append(place)
        patterns.removeSubrange(earlierPatterns...)
        continue
      }
      for clue in clues { rulesByClue[clue, default: []].append(place) }
    }
  }

  /// In the book's order.
  func rules(given clues: @autoclosure () -> [Clue]) -> [Int] {
    guard !rulesByClue.isEmpty else { return rulesWithoutClues }
    let clued = Set(clues().flatMap { rulesByClue[$0] ?? [] })
    return clued.isEmpty ? rulesWithoutClues : (rulesWithoutClues + clued).sorted()
  }

  /// The condition cannot hold without one of these. Nil if there is no telling.
  private mutating func clues(to condition: Expression<Range<Int>>, orPatterns: Bool) -> [Clue]? {
    switch condition {
    case .all(let parts):
      for part in parts { if let clues = clues(to: part, orPatterns: orPatterns) { return clues } }
      return nil
    case .any(let parts):
      let each: [[Clue]] = parts.compactMap { clues(to: $0, orPatterns: orPatterns) }
      return each.count == parts.count ? Array(each.joined()) : nil
    case .words(let phrases, let field):
      fields.insert(field)
      return phrases.map(Clue.phrase)
    case .term(.pattern(let pattern, let field)) where orPatterns:
      patterns.append((pattern, field))
      return [.pattern(patterns.count - 1)]
    case .term(.site(let sites)): return sites.map(Clue.site)
    case .term(.author(let name)): return [.author(name)]
    case .term(.tag(let name)): return [.tag(name)]
    case .term(.feed(let label)): return [.feed(label)]
    case .not, .term: return nil
    }
  }
}
