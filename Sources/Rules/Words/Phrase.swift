import Text

/// A word or several, and the rules for where they count as found.
public struct Phrase: Equatable, Sendable {
  /// The first that fits counts. A vowel before `y` takes the bare `s`.
  private static let pluralEndings: [(singular: String, cut: Int, suffix: String)] =
    [("sis", 2, "es"), ("uiz", 0, "zes")] + ["s", "x", "z", "ch", "sh", "o"].map { ($0, 0, "es") }
    + ("bcdfghklmnprstvwxz".map { "\($0)y" } + ["quy"]).map { ($0, 1, "ies") }

  /// As typed, without quotes or `=`.
  public let text: String
  /// Whether letter case counts, and plurals do not.
  let isExact: Bool
  /// Whether it ended in `*`.
  public let isPrefix: Bool

  let units: [FoldedText.Unit]
  /// Hyphens at either end, as in "C--", are part of the word.
  private let leadingHyphens: UInt8
  private let trailingHyphens: UInt8

  /// Nil if there is nothing in `text` to look for.
  public init?(_ text: String, isExact: Bool = false) {
    self.text = text.trimmed
    self.isExact = isExact
    isPrefix = self.text.utf8.last == UInt8(ascii: "*")
    var units: [FoldedText.Unit] = FoldedText(isPrefix ? String(self.text.dropLast()) : self.text).units
    leadingHyphens = units.first?.role == .gap ? units.removeFirst().hyphens : 0
    trailingHyphens = units.last?.role == .gap ? units.removeLast().hyphens : 0
    guard !units.isEmpty else { return nil }
    self.units = units
  }

  /// Its plural, where that is not made with a bare `s`.
  var irregularPlural: [FoldedText.Unit]? {
    // Three letters and an `s` are more often an acronym, as DOS is, which has no plural in "doses".
    let least: Int = ends(in: "s") || ends(in: "o") ? 4 : 3
    guard !isExact, !isPrefix, trailingHyphens == 0, units.count >= least,
      units.suffix(least).allSatisfy({ $0.role == .letter }),
      let (cut, suffix) = Self.pluralEndings.first(where: { ends(in: $0.singular) }).map({
        ($0.cut, $0.suffix)
      })
    else { return nil }
    return units.dropLast(cut) + FoldedText(suffix).units
  }

  /// Whether it reads as a plural, and so will miss its singular.
  public var looksPlural: Bool {
    !isPrefix && units.count >= 4 && ends(in: "s")
      && !["ss", "us", "is", "os", "news"].contains(where: ends(in:))
  }

  /// Given that `text` spells `irregularPlural` at `range`, where the match ends, or nil if it does not count.
  func end(ofPluralAt range: Range<Int>, in text: [FoldedText.Unit]) -> Int? {
    let isWhole = text.dropFirst(range.upperBound).first?.isWordPart != true
    return isWhole && !text[range.upperBound - 1].isCapital ? range.upperBound : nil
  }

  /// Given that `text` spells the phrase at `range`, where the match ends, or nil if it does not count.
  func end(ofMatchAt range: Range<Int>, in text: [FoldedText.Unit]) -> Int? {
    let found: ArraySlice<FoldedText.Unit> = text[range]
    let after: ArraySlice<FoldedText.Unit> = text[range.upperBound...]
    guard !isExact || found.elementsEqual(units, by: { $0.isCapital == $1.isCapital }),
      text[..<range.lowerBound].last?.hyphens ?? 0 >= leadingHyphens,
      after.first?.hyphens ?? 0 >= trailingHyphens
    else { return nil }

    if isPrefix { return after.prefix(while: \.isWordPart).endIndex }
    guard let last = found.last, last.isWordPart, let next = after.first else { return range.upperBound }
    let second: FoldedText.Unit? = after.dropFirst().first
    if next.isWordPart {
      let isPlural = next.isCharacter("s") && !next.isCapital && second?.isWordPart != true
      return isPlural && !isExact && Self.takesPlural(found) ? range.upperBound + 1 : nil
    }
    let namesAnotherLanguage =
      next.isCharacter("#") || next.isCharacter("+") && second?.isCharacter("+") == true
    return last.role == .letter && namesAnotherLanguage ? nil : range.upperBound
  }

  private func ends(in ending: String) -> Bool {
    units.reversed().starts(with: ending.utf8.reversed()) { $0.value == $1 }
  }

  /// Short words take no plural ("new" is not "news") unless they are written as acronyms.
  private static func takesPlural(_ found: ArraySlice<FoldedText.Unit>) -> Bool {
    let lastWord: [FoldedText.Unit] = found.reversed().prefix { $0.role == .letter }
    let letters: [FoldedText.Unit] = found.filter { $0.role == .letter }
    return lastWord.count >= 4 || lastWord.count(where: \.isCapital) >= 2
      || letters.count >= 2 && letters.allSatisfy(\.isCapital)
  }
}
