import Text

/// Mends what publishers most often get wrong, before libxml2 sees it: HTML's entities, bare ampersands
/// and angle brackets, and control characters. libxml2's own recovery would drop text without a word.
///
/// It also takes the DOCTYPE out, so that no entity can be loaded or multiplied.
struct XMLMender {
  private static let longestDeclaredValue: Int = 256
  private static let substitutionLimit: Int = 1 << 20
  /// libxml2 compares every attribute of a tag with every other.
  private static let attributeLimit: Int = 500

  private let bytes: [UInt8]
  private var result: [UInt8] = []
  /// `bytes` up to here are in `result` or were dropped.
  private var copied: Int = 0
  private var declared: [ArraySlice<UInt8>: ArraySlice<UInt8>] = [:]
  private var substituted: Int = 0

  static func mend(_ bytes: [UInt8]) throws(Failure) -> [UInt8] {
    var mender: XMLMender = XMLMender(bytes: bytes)
    try mender.run()
    return mender.copied == 0 ? bytes : mender.result + bytes[mender.copied...]
  }

  private mutating func run() throws(Failure) {
    var index: Int = 0
    /// The end of the CDATA section or comment that `index` is in.
    var literalEnd: Int = 0
    var tag: (isOpen: Bool, attributes: Int) = (false, 0)
    while let found = nextSignificant(from: index) {
      index = found
      var next: Int = index + 1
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
        } else if next < bytes.count, !bytes[next].isASCIILetter, bytes[next] < 0x80,
          !"/?_".utf8.contains(bytes[next])
        {
          replace(index..<next, with: "&#60;".utf8)
        } else {
          tag = (true, 0)
        }
      case UInt8(ascii: "=") where tag.isOpen && index >= literalEnd:
        tag.attributes += 1
        guard tag.attributes <= Self.attributeLimit else {
          throw Failure("a tag has more than \(Self.attributeLimit) attributes")
        }
      case UInt8(ascii: ">"):
        tag.isOpen = false
      default: break
      }
      index = next
    }
  }

  /// Skips plain text, and the `&lt;` and `&gt;` that escaped HTML is full of.
  private func nextSignificant(from start: Int) -> Int? {
    let span: Span<UInt8> = bytes.span
    for index in start..<max(start, span.count) {
      switch span[index] {
      case UInt8(ascii: "&"):
        let isBracket: Bool =
          index + 3 < span.count && span[index + 3] == UInt8(ascii: ";")
          && span[index + 2] == UInt8(ascii: "t")
          && (span[index + 1] == UInt8(ascii: "l") || span[index + 1] == UInt8(ascii: "g"))
        if !isBracket { return index }
      case 0..<0x20, UInt8(ascii: "<")...UInt8(ascii: ">"), 0xEF: return index
      default: break
      }
    }
    return nil
  }

  private mutating func mendReference(at index: Int) throws(Failure) -> Int {
    guard let entity = Entity(in: bytes, at: index) else { return escapeAmpersand(at: index) }
    if let value = declared[entity.name] {
      substituted += value.count
      guard substituted <= Self.substitutionLimit else {
        throw Failure("its entities expand past the limit of 1 MiB")
      }
      replace(
        index..<entity.end, with: value.flatMap { "&<\"'".utf8.contains($0) ? Array("&#\($0);".utf8) : [$0] })
    } else if let scalar = entity.scalar {
      let isLegal: Bool =
        (scalar.value >= 0x20
          || UInt8(scalar.value).isASCIISpace && scalar.value != 0x0B && scalar.value != 0x0C)
        && scalar.value != 0xFFFE && scalar.value != 0xFFFF
      replace(index..<entity.end, with: (isLegal ? "&#\(scalar.value);" : "").utf8)
    } else {
      return escapeAmpersand(at: index)
    }
    return entity.end
  }

  private mutating func escapeAmpersand(at index: Int) -> Int {
    replace(index..<index + 1, with: "&#38;".utf8)
    return index + 1
  }

  private mutating func dropDoctype(at start: Int) throws(Failure) -> Int {
    var end: Int =
      bytes[start...].firstIndex { $0 == UInt8(ascii: ">") || $0 == UInt8(ascii: "[") } ?? bytes.count
    if end < bytes.count, bytes[end] == UInt8(ascii: "[") {
      let subsetEnd: Int = bytes.index(past: "]", from: end) ?? bytes.count
      try readDeclarations(in: Array(bytes[end..<subsetEnd]))
      end = bytes[subsetEnd...].firstIndex(of: UInt8(ascii: ">")) ?? bytes.count
    }
    end = min(bytes.count, end + 1)
    replace(start..<end, with: bytes[start..<end].filter { $0 == 0x0A })
    return end
  }

  /// Keeps entities that stand for a short text. External ones stay unknown, and so remain as written.
  private mutating func readDeclarations(in subset: [UInt8]) throws(Failure) {
    var index: Int = 0
    while let start = subset.index(past: "<!entity", from: index) {
      let name: ArraySlice<UInt8> = subset[start...].drop(while: \.isASCIISpace).prefix { !$0.isASCIISpace }
      let rest: ArraySlice<UInt8> = subset[name.endIndex...].drop(while: \.isASCIISpace)
      index = rest.startIndex
      guard let quote = rest.first, "\"'".utf8.contains(quote) else { continue }
      let raw: ArraySlice<UInt8> = rest.dropFirst().prefix { $0 != quote }
      index = raw.endIndex
      let value: [UInt8] = Array(HTML.decodingEntities(String(decoding: raw, as: UTF8.self)).utf8)
      let refersOn: Bool = value.indices.contains {
        value[$0] == UInt8(ascii: "&") && Entity(in: value, at: $0) != nil
      }
      guard !refersOn, value.count <= Self.longestDeclaredValue else {
        throw Failure("it declares entities that are long or expand into others, which is refused")
      }
      declared[name] = value[...]
    }
  }

  private mutating func replace(_ range: Range<Int>, with replacement: some Sequence<UInt8>) {
    if copied == 0 { result.reserveCapacity(bytes.count + bytes.count / 16) }
    result += bytes[copied..<range.lowerBound]
    result += replacement
    copied = range.upperBound
  }
}
