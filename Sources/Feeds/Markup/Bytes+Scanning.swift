import Text

extension [UInt8] {
  /// Whether `literal` stands at `index`. Capitals in the bytes match lower case in `literal`.
  func has(_ literal: StaticString, at index: Int) -> Bool {
    literal.withUTF8Buffer { literal in
      index + literal.count <= count
        && literal.indices.allSatisfy { self[index + $0].asciiLowercased == literal[$0] }
    }
  }

  /// The index just past the next `literal` from `start` on.
  func index(past literal: StaticString, from start: Int) -> Int? {
    let first: UInt8 = literal.withUTF8Buffer { $0[0] }
    var index: Int = start
    while index < count {
      if self[index] == first, has(literal, at: index) { return index + literal.utf8CodeUnitCount }
      index += 1
    }
    return nil
  }

  /// The index just past the `>` of the tag that starts at `start`, minding quoted attribute values.
  func endOfTag(from start: Int) -> Int? {
    var quote: UInt8?
    var previous: UInt8 = 0
    for index in start..<count {
      let byte: UInt8 = self[index]
      if let open = quote {
        if byte == open { quote = nil }
      } else if byte == UInt8(ascii: ">") {
        return index + 1
      } else if previous == UInt8(ascii: "="), byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "'") {
        quote = byte
      }
      if !byte.isASCIISpace { previous = byte }
    }
    return nil
  }

  /// The name of a tag, which starts at `start`.
  func tagName(at start: Int) -> ArraySlice<UInt8> {
    self[start...].prefix(64).prefix {
      !$0.isASCIISpace && $0 != UInt8(ascii: ">") && $0 != UInt8(ascii: "/")
    }
  }
}
