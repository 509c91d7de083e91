import Model
import Text

/// A title, as far as it tells which event its story is about.
///
/// Two are the same news when they share enough of their weight, where a word weighs more the rarer it is, and nothing
/// in them tells two things apart. In doubt they are not, which costs only a popup.
public final class Headline: Sendable {
  private static let threshold: Double = 0.32
  /// Added to the titles' own weight, so that short ones need more in common.
  private static let damping: Double = 10
  private static let newNameBonus: Double = 5
  /// Titles that share little but a number, as "v1.2.0" or "Release 3" do, tell nothing.
  private static let leastSubstance: Double = 6.5
  /// By how much a word must be rarer than all that two titles share, to be what its title is about.
  private static let nameMargin: Double = 2
  /// Two titles that are alike share one of their rarest few words.
  private static let keyCount: Int = 6
  /// A title in another script has to be this long to name something: in words, or where it has no spaces, characters.
  private static let leastForeign: (words: Int, characters: Int) = (4, 12)

  /// What to find it by.
  public let keys: [Fingerprint]
  /// In the title's order. Empty for a title in another script, or a very long one.
  private let words: [HeadlineWord]
  /// Each stem once, in the order of the keys, so that two titles are compared in one pass.
  private let stems: [(key: Int64, weight: Double, isNumber: Bool, isNewName: Bool)]
  private let weight: Double
  private let instalment: Instalment
  private let stance: Stance

  /// Nil for a story that is never grouped.
  public init?(_ story: Story) {
    guard let title = story.title, [.story, .show, .article].contains(story.kind) else { return nil }
    let text: String = title.lowercased().trimmed
    // A web feed of Hacker News tells its kinds only by their titles.
    guard !text.hasPrefix("launch hn"), !text.hasPrefix("ask hn") else { return nil }
    let (words, instalment) = Self.read(title)
    guard !zip(words, words.dropFirst()).contains(where: { $0.spelling == "is" && $1.spelling == "hiring" })
    else {
      return nil
    }
    self.words = words
    self.instalment = instalment
    stance = Stance(words)
    let distinct: [HeadlineWord] = words.uniqued(by: \.key)
    stems = distinct.sorted { $0.key.value < $1.key.value }.map {
      (
        $0.key.value, $0.weight, $0.isNumber,
        !$0.isNumber && $0.weight == HeadlineWord.rarest && $0.stem.count >= 4
      )
    }
    weight = distinct.reduce(0) { $0 + $1.weight }
    guard words.isEmpty else {
      keys = distinct.sorted { ($0.weight, $0.stem) > ($1.weight, $1.stem) }.prefix(Self.keyCount).map(\.key)
      return
    }
    let length: Int = text.split(separator: " ").count
    let namesSomething =
      length >= Self.leastForeign.words || length == 1 && text.count >= Self.leastForeign.characters
    keys = namesSomething ? [Fingerprint(text)] : []
  }

  public var sketch: HeadlineSketch { HeadlineSketch(stems: stems.map(\.key), weight: weight) }

  /// False only if it cannot resemble the headline of that sketch.
  public func mayResemble(_ sketch: HeadlineSketch) -> Bool {
    guard !sketch.isBlank else { return true }
    var (shared, hasNewName) = (0.0, false)
    for stem in stems where sketch.mayHave(stem: stem.key) {
      shared += stem.weight
      hasNewName = hasNewName || stem.isNewName
    }
    return isEnough(shared + (hasNewName ? Self.newNameBonus : 0), beside: sketch.weight)
  }

  /// Whether they share enough weight. It takes far less time than `isSameNews`, which starts with it.
  public func resembles(_ other: Headline) -> Bool {
    guard !stems.isEmpty, !other.stems.isEmpty else { return !keys.isEmpty && keys == other.keys }
    var (shared, substance, hasNewName) = (0.0, 0.0, false)
    var index = 0
    for stem in stems {
      while index < other.stems.count, other.stems[index].key < stem.key { index += 1 }
      guard index < other.stems.count, other.stems[index].key == stem.key else { continue }
      shared += stem.weight
      if !stem.isNumber { substance += stem.weight }
      hasNewName = hasNewName || stem.isNewName
    }
    if hasNewName, min(stems.count, other.stems.count) >= 3 { shared += Self.newNameBonus }
    return substance >= Self.leastSubstance && isEnough(shared, beside: other.weight)
  }

  public func isSameNews(as other: Headline) -> Bool {
    guard resembles(other) else { return false }
    guard !words.isEmpty else { return true }
    return !contradicts(other) && Alignment(words, other.words).namesOneThing
      && !isTemplate(sharedWith: other)
  }

  /// Whether they are about two versions, parts or things, or say the opposite, however alike they are.
  public func contradicts(_ other: Headline) -> Bool {
    if instalment.differs(from: other.instalment) || isSequel(of: other) || other.isSequel(of: self) {
      return true
    }
    if stance.opposes(other.stance) { return true }
    let alignment = Alignment(words, other.words)
    return alignment.swapsNames || alignment.swapsWords || alignment.swapsRoles
  }

  private func isEnough(_ shared: Double, beside otherWeight: Double) -> Bool {
    shared / ((weight * otherWeight).squareRoot() + Self.damping) >= Self.threshold
  }

  /// Whether each is about a word of its own, and they share only commoner ones, as "Open source X alternative" does.
  private func isTemplate(sharedWith other: Headline) -> Bool {
    func own(_ words: [HeadlineWord], beside others: [HeadlineWord]) -> [HeadlineWord] {
      words.filter { !$0.isNumber && !others.contains(where: $0.isSame) }
    }
    let shared: [HeadlineWord] = words.filter { !$0.isNumber && other.words.contains(where: $0.isSame) }
    let least: Double = (shared.map(\.weight).max() ?? 0) + Self.nameMargin
    return [own(words, beside: other.words), own(other.words, beside: words)].allSatisfy { words in
      words.contains { $0.weight > least }
    }
  }

  /// Whether it is the other's very title and a number, as "Pico 2" is. A year only dates it.
  private func isSequel(of other: Headline) -> Bool {
    guard let last = words.last, instalment.numbers.count > other.instalment.numbers.count else {
      return false
    }
    return words.dropLast().elementsEqual(other.words) { $0.spelling == $1.spelling }
      && Int(last.spelling) ?? 0 < 1_900
  }

  private static func read(_ title: String) -> (words: [HeadlineWord], instalment: Instalment) {
    let found = TitleWords(title)
    guard !found.isForeign else { return ([], Instalment()) }
    let written: [UInt8] = Array(title.utf8)
    let spellings: [String] = found.words.map { String(decoding: found.bytes[$0.spelling], as: UTF8.self) }
    let isSentenceCase: Bool = found.isSentenceCase(written: written)
    let labelLength: Int = spellings.dropFirst().first == "hn" ? 2 : 0
    var words: [HeadlineWord] = []
    var instalment = Instalment()
    for (index, word) in found.words.enumerated().dropFirst(labelLength) {
      let (before, after) = (written[..<word.source.lowerBound], written[word.source.upperBound...])
      let spelling: String = word.hasDigit ? Instalment.plainNumber(spellings[index]) : spellings[index]
      // "$", and the last bytes of "£" and "€".
      let isAmount = [0x24, 0xA3, 0xAC].contains(before.last) || after.first == UInt8(ascii: "%")
      if !isAmount {
        instalment.note(
          spelling, hasDigit: word.hasDigit, after: spellings[..<index].last,
          before: spellings[(index + 1)...].first)
      }
      // "[pdf]", and "(2019)" at the end.
      let isFormat = before.last == UInt8(ascii: "[") && after.first == UInt8(ascii: "]")
      let isYear = before.last == UInt8(ascii: "(") && word.hasDigit && after.count <= 1
      guard !isFormat, !isYear else { continue }
      let isMidClause = before.dropLast().last.map { $0.isASCIILetter || $0.isASCIIDigit } ?? false
      words.append(
        HeadlineWord(
          spelling, stem: word.stem.map { String(decoding: found.bytes[$0], as: UTF8.self) } ?? spelling,
          written: written[word.source], isCaseTelling: isSentenceCase && isMidClause))
    }
    return (words, instalment)
  }
}

extension TitleWords {
  /// Whether half or more of its longer words are in lower case, so that a capital marks a name.
  fileprivate func isSentenceCase(written: [UInt8]) -> Bool {
    let longer: [Word] = words.dropFirst().filter { $0.isPlain && $0.source.count >= 4 }
    let lower: Int = longer.count { written[$0.source].allSatisfy { $0 == $0.asciiLowercased } }
    return lower > 0 && 2 * lower >= longer.count
  }
}
