import Model
import Text

/// A title, as far as it tells which event its story is about.
///
/// Two are the same news when they share enough of their weight, where a word weighs more the rarer it is.
public struct Headline: Sendable {
  private static let threshold: Double = 0.405
  /// Added to the titles' own weight, so that short ones need more in common.
  private static let damping: Double = 10
  /// The weight of a word that the list of rarities lacks: a new name, such as that of a flaw.
  private static let rarest: Double = 11
  private static let newNameBonus: Double = 5
  /// Titles that share little but a number, as "v1.2.0" or "Release 3" do, tell nothing.
  private static let leastSubstance: Double = 6.5
  /// By how much a word must be rarer than all that two titles share, to be what its title is about.
  private static let nameMargin: Double = 2
  /// Two titles that are alike share one of their rarest few words.
  private static let keyCount: Int = 6
  private static let months: [String] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
  ]
  private static let seasons: Set<String> = ["spring", "summer", "autumn", "winter"]
  private static let ordinals: Set<String> = ["first", "second", "third", "fourth"]
  private static let counts: [String: Int] = [
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10,
    "i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "vii": 7, "viii": 8, "ix": 9, "x": 10,
  ]
  private static let instalments: Set<String> = [
    "part", "pt", "episode", "chapter", "volume", "vol", "issue", "lesson",
  ]

  /// The whole, for a title that has no words to go by.
  private let text: String
  private var weights: [String: Double] = [:]
  /// Its numbers and months, with repeats, but not its amounts of money or its percentages.
  private var numbers: [String] = []
  /// What makes it a later part, or an early version: "2", "beta".
  private var stages: Set<String> = []

  private var spellings: [String] = []

  /// Nil for a story that is never grouped.
  public init?(_ story: Story) {
    guard let title = story.title, [.story, .show, .article].contains(story.kind) else { return nil }
    text = title.lowercased().trimmed
    // A web feed of Hacker News tells its kinds only by their titles.
    guard !text.hasPrefix("launch hn"), !text.hasPrefix("ask hn"), !text.contains(" is hiring") else {
      return nil
    }
    let found = TitleWords(title)
    guard !found.isForeign else { return }
    spellings = found.words.map { String(decoding: found.bytes[$0.spelling], as: UTF8.self) }
    let label: Int = spellings.dropFirst().first == "hn" ? 2 : 0
    for (index, word) in found.words.enumerated().dropFirst(label) {
      let (before, after) = (
        found.bytes[..<word.source.lowerBound].last, found.bytes[word.source.upperBound...].first
      )
      let spelling: String = word.hasDigit ? Self.plainNumber(spellings[index]) : spellings[index]
      // "$", "%", and the last bytes of "£" and "€".
      let isAmount = before == 0x24 || before == 0xA3 || before == 0xAC || after == 0x25
      if !isAmount {
        note(
          spelling, hasDigit: word.hasDigit, after: spellings[..<index].last,
          before: spellings.dropFirst(index + 1).first)
      }
      // "[pdf]" and "(2019)".
      guard before != UInt8(ascii: "[") || after != UInt8(ascii: "]"),
        before != UInt8(ascii: "(") || !word.hasDigit || word.source.upperBound + 1 < found.bytes.count
      else { continue }
      let key: String = word.stem.map { String(decoding: found.bytes[$0], as: UTF8.self) } ?? spelling
      let tenths: Int? = WordFile.rarities.value(for: key.utf8).flatMap {
        Int(String(decoding: $0, as: UTF8.self))
      }
      weights[key] = tenths.map { Double($0) / 10 } ?? Self.rarest
    }
  }

  /// What to find it by.
  public var keys: [Fingerprint] {
    weights.isEmpty
      ? [Fingerprint(text)]
      : weights.sorted { ($0.value, $0.key) > ($1.value, $1.key) }.prefix(Self.keyCount).map {
        Fingerprint($0.key)
      }
  }

  public func isSameNews(as other: Headline) -> Bool {
    guard !weights.isEmpty, !other.weights.isEmpty else { return text == other.text }
    let shared: [String: Double] = weights.filter { other.weights[$0.key] != nil }
    let names: [String: Double] = shared.filter { $0.key.first?.isASCIIDigit == false }
    guard !contradicts(other), names.values.reduce(0, +) >= Self.leastSubstance else { return false }
    guard !isTemplate(sharing: names, with: other) else { return false }
    let hasNewName =
      min(weights.count, other.weights.count) >= 3
      && names.contains { $0.value == Self.rarest && $0.key.count >= 4 }
    let size: Double = (weights.values.reduce(0, +) * other.weights.values.reduce(0, +)).squareRoot()
    return (shared.values.reduce(0, +) + (hasNewName ? Self.newNameBonus : 0)) / (size + Self.damping)
      >= Self.threshold
  }

  /// Whether they are two versions, parts or months of something, however alike.
  public func contradicts(_ other: Headline) -> Bool {
    func lacks(_ some: [String], _ all: [String]) -> Bool {
      all.contains { number in all.count { $0 == number } > some.count { $0 == number } }
    }
    return stages != other.stages || isSequel(of: other) || other.isSequel(of: self)
      || lacks(numbers, other.numbers) && lacks(other.numbers, numbers)
  }

  /// Whether each is about a name of its own, and they share only commoner words, as "Open source X alternative" does.
  private func isTemplate(sharing shared: [String: Double], with other: Headline) -> Bool {
    let rarestShared: Double = shared.values.max() ?? 0
    return [self, other].allSatisfy { headline in
      headline.weights.contains {
        shared[$0.key] == nil && $0.key.first?.isASCIIDigit == false
          && $0.value > rarestShared + Self.nameMargin
      }
    }
  }

  /// Whether it is the other's very title and a number, as "Pico 2" is. A year only dates it.
  private func isSequel(of other: Headline) -> Bool {
    guard let last = spellings.last, numbers.count > other.numbers.count else { return false }
    return spellings.dropLast().elementsEqual(other.spellings) && Int(last) ?? 0 < 1_900
  }

  private mutating func note(_ word: String, hasDigit: Bool, after previous: String?, before next: String?) {
    let isBeforeNumber = next?.first?.isASCIIDigit == true
    if let previous, Self.instalments.contains(previous), let number = Int(word) ?? Self.counts[word] {
      numbers.append(String(number))
      if number > 1 { stages.insert(String(number)) }
    } else if ["alpha", "beta", "rc"].contains(word.prefix(while: \.isLetter)),
      previous?.last?.isASCIIDigit == true
    {
      stages.insert(word)
    } else if hasDigit {
      numbers.append(word)
    } else if let month = Self.months.first(where: {
      word.count == 3 ? isBeforeNumber && $0.hasPrefix(word) : $0 == word
    }) {
      numbers.append(month)
    } else if Self.seasons.contains(word)
      || Self.ordinals.contains(word) && ["quarter", "half"].contains(next)
    {
      numbers.append(word)
    } else if word.allSatisfy("ivx".contains), word.count > 1 || word == "v" || word == "i" && next == nil,
      let number = Self.counts[word]
    {
      numbers.append(String(number))
    }
  }

  /// "v1.2.0" is "1.2".
  private static func plainNumber(_ word: String) -> String {
    var number: Substring =
      word.first == "v" && word.dropFirst().first?.isASCIIDigit == true ? word.dropFirst() : word[...]
    while number.hasSuffix(".0") { number = number.dropLast(2) }
    return String(number)
  }
}
