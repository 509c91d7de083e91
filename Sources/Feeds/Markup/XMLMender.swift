import Text

/// Mends what publishers most often get wrong, before libxml2 sees it: HTML's entities, bare ampersands
/// and angle brackets, and control characters. libxml2's own recovery would drop text without a word.
///
/// It also takes the DOCTYPE out, so that no entity can be loaded or multiplied.
struct XMLMender {
  private let bytes: [UInt8]
  private var result: [UInt8] = []
  /// `bytes` up to here are in `result` or were dropped.
  private var copied: Int = 0
  private var declared: DeclaredEntities = DeclaredEntities()
  private var strays: Int = 0

  static func mend(_ bytes: [UInt8]) throws(Failure) -> [UInt8] {
    var mender = XMLMender(bytes: bytes)
    try mender.run()
    if mender.copied > 0 { mender.replace(bytes.count..<bytes.count, with: []) }
    let mended: [UInt8] = mender.copied > 0 ? mender.result : bytes
    try checkAttributes(in: mended)
    return mended
  }

  /// This limit has to be checked beforehand: libxml2 reports a tag only once it has done the work.
  private static func checkAttributes(in bytes: [UInt8]) throws(Failure) {
    var next: Int? = bytes.index(of: UInt8(ascii: "<"), from: 0)
    while let start = next {
      next = bytes.index(of: UInt8(ascii: "<"), from: start + 1)
      guard (next ?? bytes.count) - start > XMLLimit.attributes.most, !"!?".utf8.contains(bytes[start + 1])
      else { continue }
      try XMLLimit.attributes.check(bytes.tag(at: start, before: next).values)
    }
  }

  private mutating func run() throws(Failure) {
    var next = 0
    /// The end of the CDATA section or comment that the search is in.
    var literalEnd = 0
    while let index = nextSuspect(from: next) {
      next = index + 1
      switch bytes[index] {
      case 0..<0x09, 0x0B, 0x0C, 0x0E..<0x20:
        replace(index..<next, with: [])
      case 0xEF where index + 2 < bytes.count && bytes[index + 1] == 0xBF && bytes[index + 2] >= 0xBE:
        next = index + 3
        replace(index..<next, with: [])
      case UInt8(ascii: "&") where index >= literalEnd:
        next = try mendReference(at: index)
      case UInt8(ascii: "<") where index >= literalEnd:
        if bytes.has("<![cdata[", at: index) {
          literalEnd = bytes.index(past: "]]>", from: index) ?? bytes.count
        } else if bytes.has("<!--", at: index) {
          literalEnd = bytes.index(past: "-->", from: index) ?? bytes.count
        } else if bytes.has("<!doctype", at: index) {
          next = try dropDoctype(at: index)
        } else if next < bytes.count, bytes[next] < 0x80, !"?_".utf8.contains(bytes[next]) {
          try escapeStray(at: index)
        }
      default: break
      }
    }
  }

  /// Skips plain text, tags, and the `&lt;` and `&gt;` that escaped HTML is full of.
  private func nextSuspect(from start: Int) -> Int? {
    let span: Span<UInt8> = bytes.span

    var index: Int = start
    while index < span.count {
      index = Self.endOfPlainText(in: span, from: index)
      let byte: UInt8 = span[index]
      if byte == UInt8(ascii: "&") {
        guard index + 3 < span.count, span[index + 3] == UInt8(ascii: ";"),
          span[index + 2] == UInt8(ascii: "t"),
          span[index + 1] == UInt8(ascii: "l") || span[index + 1] == UInt8(ascii: "g")
        else { return index }
        index += 3
      } else if byte == UInt8(ascii: "<") {
        guard index + 1 < span.count, span[index + 1].isASCIILetter || span[index + 1] == UInt8(ascii: "/")
        else { return index }
      } else if byte < 0x20 && byte != 0x0A || byte == 0xEF {
        return index
      }
      index += 1
    }
    return nil
  }

  /// Looks at eight bytes at a time for `&`, `<`, 0xEF or a control character, and leaves the last few to its caller.
  @inline(__always)
  private static func endOfPlainText(in span: Span<UInt8>, from start: Int) -> Int {
    let ones: UInt64 = .max / 0xFF
    /// The lowest byte of `word` that is under `limit` gets its top bit set, and no lower one does.
    func under(_ limit: UInt64, in word: UInt64) -> UInt64 { (word &- ones &* limit) & ~word & (ones << 7) }
    var index: Int = start
    while index + 8 < span.count {
      let word = UInt64(littleEndian: span.bytes.unsafeLoadUnaligned(fromByteOffset: index, as: UInt64.self))
      let found: UInt64 =
        under(0x20, in: word) | under(1, in: word ^ (ones &* 0x26)) | under(1, in: word ^ (ones &* 0x3C))
        | under(1, in: word ^ (ones &* 0xEF))
      guard found == 0 else { return index + found.trailingZeroBitCount / 8 }
      index += 8
    }
    return index
  }

  /// Returns where to go on from.
  private mutating func mendReference(at index: Int) throws(Failure) -> Int {
    if bytes[index...].starts(with: "&amp;".utf8) { return index + 5 }
    if let entity = Entity(in: bytes, at: index) {
      if let value = try declared.expand(entity) {
        replace(index..<entity.end, with: value)
        return entity.end
      }
      if let scalar = entity.scalar {
        replace(index..<entity.end, with: Self.spelling(of: scalar).utf8)
        return entity.end
      }
    }
    try escapeStray(at: index)
    return index + 1
  }

  /// Nothing, for a character that XML forbids.
  private static func spelling(of scalar: Unicode.Scalar) -> String {
    switch scalar.value {
    case 0x09, 0x0A, 0x0D, 0x20..<0x80: "&#" + String(scalar.value) + ";"
    case ..<0x20, 0xFFFE, 0xFFFF: ""
    default: String(scalar)
    }
  }

  private mutating func escapeStray(at index: Int) throws(Failure) {
    strays += 1
    try XMLLimit.strayCharacters.check(strays)
    replace(index..<index + 1, with: (bytes[index] == UInt8(ascii: "&") ? "&#38;" : "&#60;").utf8)
  }

  private mutating func dropDoctype(at start: Int) throws(Failure) -> Int {
    var end =
      bytes[start...].firstIndex { $0 == UInt8(ascii: ">") || $0 == UInt8(ascii: "[") } ?? bytes.count
    if end < bytes.count, bytes[end] == UInt8(ascii: "[") {
      let subsetEnd = bytes.index(past: "]", from: end) ?? bytes.count
      try declared.read(Array(bytes[end..<subsetEnd]))
      end = bytes.index(of: UInt8(ascii: ">"), from: subsetEnd) ?? bytes.count
    }
    end = min(bytes.count, end + 1)
    replace(start..<end, with: bytes[start..<end].filter { $0 == 0x0A })
    return end
  }

  private mutating func replace(_ range: Range<Int>, with replacement: some Sequence<UInt8>) {
    if copied == 0 { result.reserveCapacity(bytes.count + bytes.count / 16) }
    result += bytes[copied..<range.lowerBound]
    result += replacement
    copied = range.upperBound
  }
}
