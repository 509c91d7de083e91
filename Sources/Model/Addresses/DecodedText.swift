import Text

/// Text without the ways in which servers respell an address: percent-encoding, however often it is applied,
/// letter case, and `+` for a space.
struct DecodedText {
  enum Region {
    case login, host, other
  }

  /// A host name has at most 253 bytes, and this leaves as much for a login.
  private static let longestAuthority: Int = 512

  private(set) var bytes: [UInt8] = []
  /// Where each byte began in the original, and then the original's end.
  private var offsets: [Int] = []

  init(_ text: String) {
    let source: [UInt8] = Array(text.utf8)
    var index = 0
    while index < source.count {
      var byte: UInt8 = source[index]
      offsets.append(index)
      index += 1
      while byte == UInt8(ascii: "%"), let escaped = Self.hexByte(source[index...].prefix(2)) {
        byte = escaped
        index += 2
      }
      bytes.append(byte == UInt8(ascii: "+") ? UInt8(ascii: " ") : byte.asciiLowercased)
    }
    offsets.append(source.count)
  }

  func source(of range: Range<Int>) -> Range<Int> { offsets[range.lowerBound]..<offsets[range.upperBound] }

  func isWholeWord(_ range: Range<Int>) -> Bool {
    [bytes[..<range.lowerBound].last, bytes[range.upperBound...].first].allSatisfy { neighbour in
      neighbour?.isASCIILetter != true && neighbour?.isASCIIDigit != true
    }
  }

  /// Whether it starts where a path segment or a query value would.
  func followsDelimiter(_ range: Range<Int>) -> Bool {
    bytes[..<range.lowerBound].last.map("/=?&".utf8.contains) ?? false
  }

  func region(of range: Range<Int>) -> Region {
    func isInAuthority(_ byte: UInt8) -> Bool { !"/?# \n".utf8.contains(byte) }
    let before: ArraySlice<UInt8> = bytes[..<range.lowerBound].suffix(Self.longestAuthority)
    guard let delimiter = before.lastIndex(where: { !isInAuthority($0) }),
      before[...delimiter].suffix(3).elementsEqual("://".utf8)
    else { return .other }
    let after: ArraySlice<UInt8> = bytes[range.upperBound...].prefix(Self.longestAuthority)
    return after.prefix(while: isInAuthority).contains(UInt8(ascii: "@")) ? .login : .host
  }

  private static func hexByte(_ digits: ArraySlice<UInt8>) -> UInt8? {
    let values: [Int] = digits.compactMap { Character(Unicode.Scalar($0)).hexDigitValue }
    return values.count == 2 ? UInt8(values[0] * 16 + values[1]) : nil
  }
}
