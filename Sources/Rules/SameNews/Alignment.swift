/// Two titles side by side, without their commonest words: what they share, and what each has in the gaps between.
struct Alignment {
  /// Words in a row that only one title has.
  private struct Gap {
    /// The shared words on either side; nil at the title's ends.
    let before: String?
    var after: String?
    var words: [HeadlineWord] = []

    var hasName: Bool { words.contains { $0.isName && $0.isCapitalised } }
    var isAmount: Bool { words.allSatisfy(\.isNumber) }

    func isInSlot(of other: Gap) -> Bool { before == other.before && after == other.after }
    func isBeside(_ other: Gap) -> Bool { before == other.before || after == other.after }
  }

  private struct Side {
    var shared: [HeadlineWord] = []
    var gaps: [Gap] = []

    init(_ words: [HeadlineWord], against others: [HeadlineWord]) {
      var gap = Gap(before: nil)
      for word in words where word.hasContent {
        guard others.contains(where: word.isSame) else {
          gap.words.append(word)
          continue
        }
        gap.after = word.stem
        if !gap.words.isEmpty { gaps.append(gap) }
        gap = Gap(before: word.stem)
        shared.append(word)
      }
      if !gap.words.isEmpty { gaps.append(gap) }
    }
  }

  /// With no name in common, it takes so many words to tell one event. An acronym counts as two.
  private static let leastUnnamed: Int = 5

  /// The stems of what any project's notices say.
  private static let boilerplate: Set<Substring> = Set(
    """
    advis annou avail bug chang criti custo fix fixe impor impro incid issue lates maint major minor month newsl note
    notic patch perfo relea sched secur servi updat upgra urgen user versi vulne weekl
    """.split(whereSeparator: \.isWhitespace))

  private let first: Side
  private let second: Side
  private let isPassive: Bool

  init(_ one: [HeadlineWord], _ other: [HeadlineWord]) {
    first = Side(one, against: other)
    second = Side(other, against: one)
    isPassive = (one + other).contains { $0.spelling == "by" }
  }

  /// Whether what they share names something, as "Security update" does not.
  var namesOneThing: Bool {
    let shared: [HeadlineWord] = first.shared + second.shared
    if shared.contains(where: { $0.isName && !$0.isAcronym }) { return true }
    let substance: Int = min(Self.substance(of: first.shared), Self.substance(of: second.shared))
    let namesTwoThings = [first, second].allSatisfy { $0.gaps.contains(where: \.hasName) }
    return substance >= Self.leastUnnamed && !namesTwoThings
  }

  /// Whether one has a name where the other has another: "… in Chrome" and "… in Safari".
  var swapsNames: Bool {
    first.gaps.contains { own in
      second.gaps.contains { own.hasName && $0.hasName && own.isBeside($0) }
    }
  }

  /// Whether they are one sentence with a word or two changed. Those words are then the point of each.
  var swapsWords: Bool {
    let (own, others) = (first.gaps.filter { !$0.isAmount }, second.gaps.filter { !$0.isAmount })
    guard own.count <= 2, others.count <= 2, (own + others).reduce(0, { $0 + $1.words.count }) <= 5 else {
      return false
    }
    return own.contains { gap in
      others.contains { other in
        let isRewording = gap.words.contains { word in other.words.contains { Stance.areSynonyms(word, $0) } }
        return gap.isInSlot(of: other) && !isRewording
      }
    }
  }

  /// Whether two names have changed places: "Acme sues Widgetco" and "Widgetco sues Acme".
  var swapsRoles: Bool {
    guard first.shared.count == second.shared.count, !isPassive else { return false }
    let moved: [Int] = first.shared.indices.filter { first.shared[$0].key != second.shared[$0].key }
    return moved.count == 2 && moved[1] - moved[0] > 1 && moved.allSatisfy { first.shared[$0].isName }
  }

  private static func substance(of words: [HeadlineWord]) -> Int {
    words.filter { !boilerplate.contains($0.stem[...]) }.reduce(0) { $0 + ($1.isAcronym ? 2 : 1) }
  }
}
