/// Finds any number of phrases in one pass over a text.
///
/// The phrases share a trie. A match can only begin where a word does, so the trie is entered there and
/// needs no failure links; the work depends on the text and not on the number of phrases.
public struct Lexicon: Sendable {
  public struct Hit: Equatable, Sendable {
    /// What `add` returned for the phrase.
    public let phrase: Int
    /// Offsets into the text's UTF-8.
    public let range: Range<Int>
  }

  public private(set) var phrases: [Phrase] = []
  /// From a node and a character to the next node. The root is node 0.
  private var edges: [UInt64: Int32] = [:]
  /// The phrases that end at each node.
  private var endings: [[(phrase: Int, isPlural: Bool)]] = [[]]

  public init() {}

  @discardableResult
  public mutating func add(_ phrase: Phrase) -> Int {
    insert(phrase.units, isPlural: false)
    if let plural = phrase.irregularPlural { insert(plural, isPlural: true) }
    phrases.append(phrase)
    return phrases.count - 1
  }

  public func hits(in text: String) -> [Hit] {
    guard !phrases.isEmpty else { return [] }
    let units: [FoldedText.Unit] = FoldedText(text).units
    var hits: [Hit] = []
    for start in units.indices where units.canBeginMatch(at: start) {
      var node: Int32 = 0
      for index in start..<units.count {
        guard let next = edges[Self.edge(node, units[index])] else { break }
        node = next
        for (phrase, isPlural) in endings[Int(node)] {
          let range: Range<Int> = start..<index + 1
          guard
            let end = isPlural
              ? phrases[phrase].end(ofPluralAt: range, in: units)
              : phrases[phrase].end(ofMatchAt: range, in: units)
          else { continue }
          hits.append(Hit(phrase: phrase, range: Int(units[start].start)..<Int(units[end - 1].end)))
        }
      }
    }
    return hits
  }

  /// Spells out the phrase that is about to be appended.
  private mutating func insert(_ units: [FoldedText.Unit], isPlural: Bool) {
    var node: Int32 = 0
    for unit in units {
      if let next = edges[Self.edge(node, unit)] {
        node = next
      } else {
        edges[Self.edge(node, unit)] = Int32(endings.count)
        node = Int32(endings.count)
        endings.append([])
      }
    }
    endings[Int(node)].append((phrases.count, isPlural))
  }

  private static func edge(_ node: Int32, _ unit: FoldedText.Unit) -> UInt64 {
    UInt64(node) << 32 | UInt64(unit.value)
  }
}

extension [FoldedText.Unit] {
  func canBeginMatch(at index: Int) -> Bool {
    index == 0 || !(self[index].isWordPart && self[index - 1].isWordPart)
  }
}
