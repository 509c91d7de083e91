/// What a title is about, as a direction. Titles on one subject point the same way.
typealias Meaning = SIMD64<Float>

extension Meaning {
  func dot(_ other: Meaning) -> Float { (self * other).sum() }
}

/// The table that Tools/words/vectors.py makes. It is read where it lies in the program, and so takes no memory of its own.
///
/// It starts with the mean of the usual stories' meanings, and the 64 rows of their covariance. Then comes a record for
/// each word, in the order of their hashes: the hash, a scale, and 64 signed bytes.
enum WordVectors {
  private static let rowSize: Int = 256
  private static let firstRecord: Int = 65 * rowSize
  private static let recordSize: Int = 72

  static var usual: Meaning { WordFile.vectors.load(at: 0) }

  /// Their standard deviation in each dimension.
  static var spreads: Meaning {
    var variances: Meaning = .zero
    for index in variances.indices {
      variances[index] = WordFile.vectors.load(at: (index + 1) * rowSize + index * 4)
    }
    return variances.squareRoot()
  }

  /// The standard deviation of the usual stories along a direction.
  static func spread(along direction: Meaning) -> Float {
    var covariances: Meaning = .zero
    for index in direction.indices {
      covariances[index] = direction.dot(WordFile.vectors.load(at: (index + 1) * rowSize))
    }
    return max(0, covariances.dot(direction)).squareRoot()
  }

  /// Of length 1. Nil for a title in another script, or with no word of the table.
  static func meaning(of title: String) -> Meaning? {
    let sum: Meaning = words(of: title).reduce(.zero) { $0 + $1.vector }
    let length: Float = sum.dot(sum).squareRoot()
    return length > 0 ? sum / length : nil
  }

  /// Each of the title's words that the table has, once, with where it stands in the title's UTF-8.
  static func words(of title: String) -> [(source: Range<Int>, vector: Meaning)] {
    let found = TitleWords(title)
    guard !found.isForeign else { return [] }
    var records: [Int] = []
    return found.words.compactMap { word in
      guard let record = record(for: hash(of: found.bytes[word.spelling])), !records.contains(record) else {
        return nil
      }
      records.append(record)
      let (scale, steps): (Float, SIMD64<Int8>) = (
        WordFile.vectors.load(at: record + 4), WordFile.vectors.load(at: record + 8)
      )
      var vector: Meaning = .zero
      for index in vector.indices { vector[index] = Float(steps[index]) * scale }
      return (word.source, vector)
    }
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
