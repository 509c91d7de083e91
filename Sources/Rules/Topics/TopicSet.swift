import Text

/// Weighs a story for several built-in topics at once. It holds eight bytes for each word of those topics, and of no others.
struct TopicSet: Sendable {
  /// One of a story's features, and what it weighs for a topic.
  struct Clue {
    /// Its place in `topics`.
    let topic: Int
    let weight: Int
    /// `.title`, `.summary`, or `.url` for the site.
    let field: Field
    /// Where it is in that field's UTF-8.
    let source: Range<Int>
  }

  /// FNV-1a, of which the upper 40 bits are kept.
  private struct Hash {
    private var value: UInt64 = 0xCBF2_9CE4_8422_2325

    var key: UInt64 { (value &* 0x9E37_79B9_7F4A_7C15) >> 24 }

    func adding(_ bytes: some Sequence<UInt8>) -> Hash {
      Hash(value: bytes.reduce(value) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 })
    }

    func adding(_ mark: Unicode.Scalar) -> Hash { adding(CollectionOfOne(UInt8(ascii: mark))) }
  }

  let topics: [Topic]
  /// Sorted. Each is a key, a topic's place in 8 bits, and a weight in 16.
  private var entries: [UInt64] = []

  init(_ topics: [Topic]) {
    self.topics = topics
    entries.reserveCapacity(topics.reduce(0) { $0 + $1.wordCount })
    for (place, topic) in topics.enumerated() {
      entries += topic.weights.map { key, weight in
        Self.hash(of: key).key << 24 | UInt64(place) << 16 | UInt64(UInt16(truncatingIfNeeded: weight))
      }
    }
    entries.sort()
  }

  /// For each topic.
  func sums(title: String?, summary: String? = nil, site: String?) -> [Int] {
    var sums = [Int](repeating: 0, count: topics.count)
    visitClues(title: title, summary: summary, site: site) { sums[$0.topic] += $0.weight }
    return sums
  }

  func fitting(title: String?, summary: String? = nil, site: String?) -> [String] {
    let sums: [Int] = sums(title: title, summary: summary, site: site)
    return sums.indices.filter { sums[$0] >= Topic.needed }.map { topics[$0].name }
  }

  func visitClues(title: String?, summary: String?, site: String?, _ visit: (Clue) -> Void) {
    var seen: [UInt64] = []
    seen.reserveCapacity(48)
    func weigh(_ hash: Hash, at source: Range<Int>, in field: Field, isForeign: Bool) {
      let key: UInt64 = hash.key
      var index: Int = firstIndex(of: key)
      guard index < entries.count, entries[index] >> 24 == key, !seen.contains(key) else { return }
      seen.append(key)
      while index < entries.count, entries[index] >> 24 == key {
        defer { index += 1 }
        let weight = Int(Int16(truncatingIfNeeded: entries[index]))
        // Among scraps of Latin, only a word that settles the matter counts.
        if isForeign, abs(weight) < Topic.enough { continue }
        // A summary strays further than a title, so its words count for half, and never against.
        let counted: Int = field == .summary ? max(0, weight) / 2 : weight
        visit(Clue(topic: Int(entries[index] >> 16 & 0xFF), weight: counted, field: field, source: source))
      }
    }
    let words = TitleWords(title ?? "")
    Self.visitFeatures(of: words) { weigh($0, at: $1, in: .title, isForeign: words.isForeign) }
    if let site, !words.words.isEmpty, !words.isForeign {
      weigh(Hash().adding("@").adding(site.utf8), at: 0..<0, in: .url, isForeign: false)
    }
    guard let more = summary.map(TitleWords.init) else { return }
    Self.visitFeatures(of: more) { weigh($0, at: $1, in: .summary, isForeign: more.isForeign) }
  }

  /// Each word, its stem, and each two words in a row.
  private static func visitFeatures(of text: TitleWords, _ visit: (Hash, _ source: Range<Int>) -> Void) {
    var previous: (hash: Hash, start: Int)?
    for word in text.words {
      let hash: Hash = Hash().adding(text.bytes[word.spelling])
      visit(hash, word.source)
      if let stem = word.stem { visit(Hash().adding(text.bytes[stem]).adding("*"), word.source) }
      if let previous {
        visit(
          previous.hash.adding(" ").adding(text.bytes[word.spelling]), previous.start..<word.source.upperBound
        )
      }
      previous = (hash, word.source.lowerBound)
    }
  }

  private func firstIndex(of key: UInt64) -> Int {
    var (low, count) = (0, entries.count)
    while count > 0 {
      let half: Int = count / 2
      (low, count) = entries[low + half] >> 24 < key ? (low + half + 1, count - half - 1) : (low, half)
    }
    return low
  }

  private static func hash(of key: WordFile.SubSequence) -> Hash {
    guard key.first != UInt8(ascii: "@") else { return Hash().adding(key) }
    let first: WordFile.SubSequence = key.prefix { $0 != UInt8(ascii: " ") }
    let second: WordFile.SubSequence = key[first.endIndex...].dropFirst()
    let hash: Hash = Hash().adding(first.prefix(TitleWords.singularLength(of: first)))
    return second.isEmpty
      ? hash : hash.adding(" ").adding(second.prefix(TitleWords.singularLength(of: second)))
  }
}
