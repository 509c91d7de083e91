import Text

/// A subject that stories can be about, with the words that tell.
public struct Topic: Hashable, Sendable {
  /// A title fits once its words' weights add up to this.
  static let needed: Int = 100
  /// The weights of a word that is enough by itself, and of one that rules a title out.
  static let enough: Int = 3_000
  static let against: Int = -20_000

  /// By name.
  public static let builtIn: [Topic] = WordFile.topics.split(separator: UInt8(ascii: "[")).compactMap(
    Topic.init)

  public let name: String
  public let summary: String
  /// How many stories a day fit a built-in topic on Hacker News and reach 50 points, as measured when its words were made.
  public let perDay: Double?
  /// Nil for a built-in topic.
  public let interest: Interest?
  /// Where a built-in topic's weights are.
  private let lines: Range<Int>

  public init(_ interest: Interest) {
    name = interest.name
    summary = interest.about ?? interest.words.map(\.text).listed("or", limit: 6)
    perDay = nil
    self.interest = interest
    lines = 0..<0
  }

  private init?(section: WordFile.SubSequence) {
    let head: WordFile.SubSequence = section.prefix { $0 != WordFile.lineFeed }
    let fields: [String] = head.split(separator: WordFile.tab).map { String(decoding: $0, as: UTF8.self) }
    guard fields.count == 3, let perDay = Double(fields[1]) else { return nil }
    (name, summary, self.perDay) = (String(fields[0].dropLast()), fields[2], perDay)
    interest = nil
    lines = head.endIndex..<section.endIndex
  }

  public func hash(into hasher: inout Hasher) { hasher.combine(name) }

  /// The words, pairs of words and sites that suffice alone, the most telling first.
  public var tellingWords: [String] {
    if let interest { return interest.words.map(\.text) }
    return weights.filter { $0.weight >= Self.needed }.map {
      String(String(decoding: $0.key, as: UTF8.self).trimmingPrefix("@"))
    }
  }

  var wordCount: Int { WordFile.topics[lines].count { $0 == WordFile.tab } }

  var weights: [(key: WordFile.SubSequence, weight: Int)] {
    WordFile.topics[lines].split(separator: WordFile.lineFeed).map { line in
      let sign: WordFile.SubSequence = line.prefix { $0 != WordFile.tab }
      let weight: Int =
        sign.first == UInt8(ascii: "+")
        ? Self.enough
        : sign.first == UInt8(ascii: "!") ? Self.against : Int(String(decoding: sign, as: UTF8.self)) ?? 0
      return (line[sign.endIndex...].dropFirst(), weight)
    }
  }
}
