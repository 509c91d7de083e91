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

  private struct Node {
    /// The character that leads to the very next node, as most do: a phrase's own tail is laid out in a row.
    var onward: UInt32?
    /// The phrases that end here.
    var endings: [(phrase: Int, isPlural: Bool)] = []
  }

  public private(set) var phrases: [Phrase] = []
  /// The root is the first.
  private var nodes: [Node] = [Node()]
  /// From a node and any other character to the node that it leads to.
  private var forks: [UInt64: Int] = [:]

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
      var node = 0
      for index in start..<units.count {
        guard let next = step(from: node, by: units[index]) else { break }
        node = next
        for (phrase, isPlural) in nodes[node].endings {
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
    var node = 0
    for unit in units {
      if let next = step(from: node, by: unit) {
        node = next
        continue
      }
      if node == nodes.count - 1 {
        nodes[node].onward = unit.value
      } else {
        forks[Self.fork(node, unit)] = nodes.count
      }
      node = nodes.count
      nodes.append(Node())
    }
    nodes[node].endings.append((phrases.count, isPlural))
  }

  private func step(from node: Int, by unit: FoldedText.Unit) -> Int? {
    nodes[node].onward == unit.value ? node + 1 : forks[Self.fork(node, unit)]
  }

  private static func fork(_ node: Int, _ unit: FoldedText.Unit) -> UInt64 {
    UInt64(node) << 32 | UInt64(unit.value)
  }
}

extension [FoldedText.Unit] {
  func canBeginMatch(at index: Int) -> Bool {
    index == 0 || !(self[index].isWordPart && self[index - 1].isWordPart)
  }
}
