import Text

/// Finding one's way in markup that may not parse.
extension [UInt8] {
  /// Whether `literal` stands at `index`. Capitals in the bytes match lower case in `literal`.
  func has(_ literal: StaticString, at index: Int) -> Bool {
    literal.withUTF8Buffer { literal in
      index + literal.count <= count
        && literal.indices.allSatisfy { self[index + $0].asciiLowercased == literal[$0] }
    }
  }

  /// The index just past the next `literal` from `start` on. Its first letter, if it is one, has this very case.
  func index(past literal: StaticString, from start: Int) -> Int? {
    let first: UInt8 = literal.withUTF8Buffer { $0[0] }
    var next: Int = start
    while let found = index(of: first, from: next) {
      if has(literal, at: found) { return found + literal.utf8CodeUnitCount }
      next = found + 1
    }
    return nil
  }

  /// The tag that starts at `start`: the index just past its `>`, and how many quoted values it has.
  func tag(at start: Int, before limit: Int? = nil) -> (end: Int?, values: Int) {
    var quote: UInt8?
    var previous: UInt8 = 0
    var values = 0
    for index in start..<(limit ?? count) {
      let byte: UInt8 = self[index]
      if let open = quote {
        if byte == open { quote = nil }
      } else if byte == UInt8(ascii: ">") {
        return (index + 1, values)
      } else if previous == UInt8(ascii: "="), byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "'") {
        quote = byte
        values += 1
      }
      if !byte.isASCIISpace { previous = byte }
    }
    return (nil, values)
  }
}
