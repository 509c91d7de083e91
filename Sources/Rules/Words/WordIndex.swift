import Model

/// Tells which of many texts a query could match, so that the rest need not be read.
///
/// It keeps the eight characters that follow each place where `Lexicon` could begin a match, a byte each, in one
/// flat array. A million of those are compared in a millisecond.
public struct WordIndex {
  /// A text with more words would take too much room, and is read for every query.
  private static let mostWords: Int = 100

  private var openings: [UInt64] = []
  private var owners: [Int32] = []
  private var unindexed: Set<Int> = []
  private var ownersByDomain: [String: [Int]] = [:]

  public init() {}

  /// For a title, and for a text that stands in for one.
  public mutating func add(_ text: String, of owner: Int) {
    let units: [FoldedText.Unit] = FoldedText(text).units
    let starts: [Int] = units.indices.filter { units.canBeginMatch(at: $0) && units[$0].role != .gap }
    guard starts.count <= Self.mostWords, let number = Int32(exactly: owner) else {
      unindexed.insert(owner)
      return
    }
    openings += starts.map { Self.opening(of: units[$0...]) }
    owners += repeatElement(number, count: starts.count)
  }

  public mutating func add(home: Link, of owner: Int) {
    for domain in home.domains { ownersByDomain[domain, default: []].append(owner) }
  }

  /// Nil if any of them could match.
  public func candidates(for book: RuleBook) -> Set<Int>? {
    candidates(for: .any(book.entries.map(\.condition)), among: book.lexicon.phrases)?.union(unindexed)
  }

  private func candidates(for condition: Expression<Range<Int>>, among phrases: [Phrase]) -> Set<Int>? {
    switch condition {
    case .all(let parts):
      let sets: [Set<Int>] = parts.compactMap { candidates(for: $0, among: phrases) }
      return sets.first.map { sets.reduce($0) { $0.intersection($1) } }
    case .any(let parts):
      let sets: [Set<Int>] = parts.compactMap { candidates(for: $0, among: phrases) }
      return sets.count == parts.count ? Set(sets.joined()) : nil
    case .words(let range, .main), .words(let range, .title):
      return Set(phrases[range].flatMap(owners(of:)))
    case .term(.site(let sites)):
      return Set(sites.flatMap { ownersByDomain[$0] ?? [] })
    case .words, .not, .term:
      return nil
    }
  }

  private func owners(of phrase: Phrase) -> [Int] {
    let shared: Int = zip(phrase.units, phrase.irregularPlural ?? phrase.units).prefix {
      $0.value == $1.value
    }.count
    let wanted: UInt64 = Self.opening(of: phrase.units[..<shared])
    let mask: UInt64 = ~(.max << (8 * shared))
    return openings.indices.filter { openings[$0] & mask == wanted }.map { Int(owners[$0]) }
  }

  private static func opening(of units: ArraySlice<FoldedText.Unit>) -> UInt64 {
    units.prefix(8).reversed().reduce(0) { $0 << 8 | UInt64($1.value & 0xFF) }
  }
}
