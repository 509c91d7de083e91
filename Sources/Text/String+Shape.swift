extension StringProtocol {
  @inlinable public var trimmed: String {
    // Asking Unicode is slow, and seldom needed.
    if unicodeScalars.first?.isASCIIInk == true, unicodeScalars.last?.isASCIIInk == true {
      return String(self)
    }
    func isInk(_ character: Character) -> Bool {
      !(character.asciiValue?.isASCIISpace ?? character.isWhitespace)
    }
    guard let start = firstIndex(where: isInk), let end = lastIndex(where: isInk) else { return "" }
    return String(self[start...end])
  }

  /// The parts before and after the first `separator`.
  public func cut(at separator: Character) -> (before: String, after: String)? {
    guard let index = firstIndex(of: separator) else { return nil }
    return (String(self[..<index]), String(self[self.index(after: index)...]))
  }
}

extension Unicode.Scalar {
  @inlinable var isASCIIInk: Bool { (0x21..<0x7F).contains(value) }
}

extension String {
  public var nonEmpty: String? { isEmpty ? nil : self }

  /// The text with each run of ASCII white space as one space, and none at either end.
  public var collapsingSpaces: String {
    var bytes: [UInt8] = []
    bytes.reserveCapacity(utf8.count)
    var owesSpace = false
    for byte in utf8 {
      if byte.isASCIISpace {
        owesSpace = !bytes.isEmpty
      } else {
        if owesSpace { bytes.append(0x20) }
        owesSpace = false
        bytes.append(byte)
      }
    }
    return String(decoding: bytes, as: UTF8.self)
  }

  /// At most about `limit` bytes of the text, ending in an ellipsis where it was cut.
  public func shortened(toBytes limit: Int) -> String {
    guard utf8.count > limit else { return self }
    var end: Index = utf8.index(startIndex, offsetBy: Swift.max(0, limit - "…".utf8.count))
    while end > startIndex, UTF8.isContinuation(utf8[end]) { end = utf8.index(before: end) }
    let lastWords: Substring.UTF8View = self[..<end].utf8.suffix(Swift.min(20, limit / 4))
    return String(decoding: utf8[..<(lastWords.lastIndex(of: 0x20) ?? end)], as: UTF8.self) + "…"
  }

  /// The same with a limit in UTF-16 units, which is how chat services count characters.
  public func shortened(toLength limit: Int) -> String {
    guard utf16.count > limit else { return self }
    var room: Int = limit - 1
    let fitting: Substring.UnicodeScalarView = unicodeScalars.prefix { scalar in
      room -= scalar.utf16.count
      return room >= 0
    }
    let lastSpace: Index? = fitting.suffix(Swift.min(20, limit / 4)).lastIndex(of: " ")
    return String(unicodeScalars[..<(lastSpace ?? fitting.endIndex)]) + "…"
  }

  /// `prefix` is lower-case ASCII.
  public func starts(withAnyCase prefix: StaticString) -> Bool {
    var native: String = self
    return native.withUTF8 { bytes in
      prefix.withUTF8Buffer { bytes.starts(with: $0) { $0.asciiLowercased == $1 } }
    }
  }

  public func padded(toDigits count: Int) -> String {
    String(repeating: "0", count: Swift.max(0, count - utf8.count)) + self
  }

  public var capitalizedFirst: String { prefix(1).uppercased() + dropFirst() }
}

extension Substring {
  /// Removes and returns the leading characters that satisfy `predicate`.
  public mutating func take(while predicate: (Character) -> Bool) -> Substring {
    let taken: Substring = prefix(while: predicate)
    self = self[taken.endIndex...]
    return taken
  }
}
