import CWords

/// Lines of tab-separated fields that are built into the program, and read where they lie.
struct WordFile: RandomAccessCollection, @unchecked Sendable {
  static let topics: WordFile = WordFile(topic_words())
  static let rarities: WordFile = WordFile(word_rarities())
  /// The words that are no names.
  static let ordinary: WordFile = WordFile(ordinary_words())
  /// Of a million usual stories, how many link to each of the commoner sites.
  static let sites: WordFile = WordFile(site_shares())
  static let vectors: WordFile = WordFile(word_vectors())

  static let tab: UInt8 = 0x09
  static let lineFeed: UInt8 = 0x0A

  /// Read-only, and there for as long as the program is.
  private let bytes: UnsafeBufferPointer<UInt8>

  private init(_ file: word_file) { bytes = UnsafeBufferPointer(start: file.bytes, count: file.count) }

  var startIndex: Int { 0 }
  var endIndex: Int { bytes.count }

  subscript(index: Int) -> UInt8 { bytes[index] }

  /// In a binary file, the little-endian value that starts there.
  func load<Value: BitwiseCopyable>(at offset: Int) -> Value {
    precondition(offset >= 0 && offset + MemoryLayout<Value>.size <= bytes.count)
    return UnsafeRawBufferPointer(bytes).loadUnaligned(fromByteOffset: offset, as: Value.self)
  }

  /// In a file that is sorted by its first field, the second field of the line that starts with `key`.
  func value(for key: some Collection<UInt8>) -> SubSequence? {
    var rest: SubSequence = self[...]
    while !rest.isEmpty {
      let middle: Int = rest.startIndex + rest.count / 2
      let start: Int = rest[..<middle].lastIndex(of: Self.lineFeed).map { $0 + 1 } ?? rest.startIndex
      let line: SubSequence = rest[start...].prefix { $0 != Self.lineFeed }
      let name: SubSequence = line.prefix { $0 != Self.tab }
      if name.elementsEqual(key) { return line[name.endIndex...].dropFirst() }
      rest = key.lexicographicallyPrecedes(name) ? rest[..<start] : rest[line.endIndex...].dropFirst()
    }
    return nil
  }

  /// The same, where that field is a number.
  func number(for key: some Collection<UInt8>) -> Int? {
    value(for: key).flatMap { Int(String(decoding: $0, as: UTF8.self)) }
  }
}
