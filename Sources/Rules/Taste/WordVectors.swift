/// The table that Tools/words/vectors.py makes. It is read where it lies in the program, and so takes no memory of its own.
///
/// It starts with the mean of the usual stories' meanings, and the 64 rows of their covariance. Then comes a record for
/// each word, in the order of their hashes: the hash, a scale, and 64 signed bytes.
enum WordVectors {
  /// One word's record.
  struct Word {
    /// Where it stands in its title's UTF-8.
    let source: Range<Int>
    fileprivate let offset: Int

    func add(to sum: inout Meaning) {
      let table: WordFile = .vectors
      let scale: Float = table.load(at: offset + 4)
      sum.add { Float(Int8(bitPattern: table[offset + 8 + $0])) * scale }
    }
  }

  private static let rowSize: Int = 4 * Meaning.dimensions
  private static let firstRecord: Int = (1 + Meaning.dimensions) * rowSize
  private static let recordSize: Int = 8 + Meaning.dimensions

  static let usual: Meaning = row(0)

  /// The standard deviation of the usual stories in one dimension.
  static func spread(in dimension: Int) -> Float { row(1 + dimension)[dimension].squareRoot() }

  /// The same along any direction.
  static func spread(along direction: Meaning) -> Float {
    max(0, Meaning { direction.dot(row(1 + $0)) }.dot(direction)).squareRoot()
  }

  /// Of length 1. Nil for a title in another script, or with no word of the table.
  static func meaning(of title: String) -> Meaning? {
    let sum: Meaning = sum(of: words(of: title))
    let length: Float = sum.length
    return length > 0 ? sum.scaled(by: 1 / length) : nil
  }

  static func sum(of words: [Word]) -> Meaning { words.reduce(into: Meaning()) { $1.add(to: &$0) } }

  /// Each of the title's words that the table has, once.
  static func words(of title: String) -> [Word] {
    let found = TitleWords(title)
    guard !found.isForeign else { return [] }
    return found.words.reduce(into: []) { words, word in
      guard let offset = record(for: hash(of: found.bytes[word.spelling])),
        !words.contains(where: { $0.offset == offset })
      else { return }
      words.append(Word(source: word.source, offset: offset))
    }
  }

  private static func row(_ number: Int) -> Meaning {
    Meaning { WordFile.vectors.load(at: number * rowSize + 4 * $0) }
  }

  /// FNV-1a, in 32 bits.
  private static func hash(of word: ArraySlice<UInt8>) -> UInt32 {
    word.reduce(0x811C_9DC5) { ($0 ^ UInt32($1)) &* 0x0100_0193 }
  }

  private static func record(for hash: UInt32) -> Int? {
    let table: WordFile = .vectors
    var rest: Range<Int> = 0..<(table.count - firstRecord) / recordSize
    while !rest.isEmpty {
      let middle: Int = rest.lowerBound + rest.count / 2
      let offset: Int = firstRecord + middle * recordSize
      let found: UInt32 = table.load(at: offset)
      if found == hash { return offset }
      rest = hash < found ? rest.lowerBound..<middle : middle + 1..<rest.upperBound
    }
    return nil
  }
}
