import Text

/// What in a title tells one version, part or month of something from the next.
struct Instalment: Sendable {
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
  private static let partWords: Set<String> = [
    "part", "pt", "episode", "chapter", "volume", "vol", "issue", "lesson",
  ]

  /// Its numbers and months, with repeats, but not its amounts of money or its percentages.
  private(set) var numbers: [String] = []
  /// What makes it a later part, or an early version: "2", "beta".
  private var stages: Set<String> = []

  /// Whether each has a number that the other lacks, or one is at a stage that the other is not.
  func differs(from other: Instalment) -> Bool {
    stages != other.stages || hasNumber(lackedBy: other) && other.hasNumber(lackedBy: self)
  }

  mutating func note(_ word: String, hasDigit: Bool, after previous: String?, before next: String?) {
    if let previous, Self.partWords.contains(previous), let number = Int(word) ?? Self.counts[word] {
      numbers.append(String(number))
      if number > 1 { stages.insert(String(number)) }
    } else if ["alpha", "beta", "rc"].contains(word.prefix(while: \.isLetter)),
      previous?.last?.isASCIIDigit == true
    {
      stages.insert(word)
    } else if hasDigit {
      numbers.append(word)
    } else if let number = Self.period(word, before: next) ?? Self.romanNumeral(word, isLast: next == nil) {
      numbers.append(number)
    }
  }

  /// "v1.2.0" is "1.2".
  static func plainNumber(_ word: String) -> String {
    let hasPrefix = word.first == "v" && word.dropFirst().first?.isASCIIDigit == true
    var number: Substring = word.dropFirst(hasPrefix ? 1 : 0)
    while number.hasSuffix(".0") { number = number.dropLast(2) }
    return String(number)
  }

  private func hasNumber(lackedBy other: Instalment) -> Bool {
    numbers.contains { number in numbers.count { $0 == number } > other.numbers.count { $0 == number } }
  }

  /// A month, a season or a quarter. "May" and "Mar" are months only before a number.
  private static func period(_ word: String, before next: String?) -> String? {
    if word.utf8.count == 3 {
      return next?.first?.isASCIIDigit == true ? months.first { $0.hasPrefix(word) } : nil
    }
    let isQuarter = ordinals.contains(word) && ["quarter", "half"].contains(next)
    return isQuarter || seasons.contains(word) || months.contains(word) ? word : nil
  }

  /// A lone "I" or "X" is more often a word, unless "I" ends the title.
  private static func romanNumeral(_ word: String, isLast: Bool) -> String? {
    guard word.utf8.allSatisfy("ivx".utf8.contains), word.count > 1 || word == "v" || word == "i" && isLast
    else {
      return nil
    }
    return counts[word].map(String.init)
  }
}
