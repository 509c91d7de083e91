/// Which way a title leans, where that can be told by a word: passed or rejected, up or down, is or is not.
struct Stance: Sendable {
  private typealias Side = (question: Int, isFirst: Bool)

  /// Each side of each question. A word of five letters or more stands for all that start with those five.
  private static let opposites: [(String, String)] = [
    (
      "pass passe approve allow accept uphold upheld grant clear legalize adopt back support confirm admit enable",
      "reject block ban banned veto vetoe deny denie refuse overturn strike struck revoke repeal oppose dismiss disable"
    ),
    ("win won victory beat", "lose lost loss losing defeat"),
    (
      "rise rose rising raise gain grow grew soar surge jump climb increase higher high expand hike faster",
      "fall fell drop cut cutting plunge sink sank shrink decline decrease lower low reduce slump slower"
    ),
    (
      "launch open start begin resume restore return reopen revive reinstate unban add hire join",
      "end ended stop halt shut close cancel suspend pause kill terminate remove discontinue fire fired quit leave"
    ),
    ("succeed success resolve fixed", "fail faile crash unfixed unpatched"),
    ("guilty convict", "acquit innocent"), ("buy acquire", "sell sold"), ("north", "south"), ("east", "west"),
  ]
  private static let negations: Set<String> = ["not", "no", "never", "cannot"]
  /// Words that tell the same news in each other's place.
  private static let synonyms: [String] = [
    "release announce launch introduce unveil out here available arrive ship", "buy bought acquire purchase",
    "die died dead death", "fix fixe fixed patch", "flaw bug vulnerability",
    "shut close kill end discontinue",
  ]

  /// A stem may take several, as that of "acquit" and "acquire" does.
  private static let sides: [String: [Side]] = opposites.enumerated().reduce(into: [:]) { sides, pair in
    for stem in stems(pair.element.0) { sides[stem, default: []].append((pair.offset, true)) }
    for stem in stems(pair.element.1) { sides[stem, default: []].append((pair.offset, false)) }
  }
  private static let meanings: [String: Int] = synonyms.enumerated().reduce(into: [:]) { meanings, group in
    for stem in stems(group.element) { meanings[stem] = group.offset }
  }

  /// The stems that take a side.
  private let leanings: Set<String>
  private let isNegated: Bool

  init(_ words: [HeadlineWord]) {
    leanings = Set(words.map(\.stem).filter { Self.sides[$0] != nil })
    let hasContraction = zip(words, words.dropFirst()).contains {
      $0.spelling.hasSuffix("n") && $1.spelling == "t"
    }
    isNegated = hasContraction || words.contains { Self.negations.contains($0.spelling) }
  }

  static func areSynonyms(_ first: HeadlineWord, _ second: HeadlineWord) -> Bool {
    meanings[first.stem] != nil && meanings[first.stem] == meanings[second.stem]
  }

  /// A word that both titles have, as "ban" is in "Senate passes ban" and "Senate rejects ban", takes no side.
  func opposes(_ other: Stance) -> Bool {
    guard isNegated == other.isNegated else { return true }
    let others = other.leanings.subtracting(leanings).flatMap { Self.sides[$0] ?? [] }
    return leanings.subtracting(other.leanings).flatMap { Self.sides[$0] ?? [] }.contains { own in
      others.contains { $0.question == own.question && $0.isFirst != own.isFirst }
    }
  }

  private static func stems(_ words: String) -> [String] {
    words.split(separator: " ").map { String($0.prefix(5)) }
  }
}
