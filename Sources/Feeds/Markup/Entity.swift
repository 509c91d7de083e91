import CXML
import Text

/// A character reference such as `&eacute;` or `&#x27;`.
struct Entity {
  private static let longestName: Int = 32
  /// Names that HTML 5 added and feeds use; libxml2 knows those of HTML 4.
  private static let newer: [String: Unicode.Scalar] = [
    "AMP": "&", "LT": "<", "GT": ">", "QUOT": "\"", "colon": ":", "comma": ",", "period": ".", "excl": "!",
    "quest": "?", "num": "#", "dollar": "$", "percnt": "%", "lpar": "(", "rpar": ")", "ast": "*", "plus": "+",
    "sol": "/", "equals": "=", "commat": "@", "lsqb": "[", "rsqb": "]", "lowbar": "_", "vert": "|",
    "hyphen": "‐", "dash": "‐", "check": "✓", "star": "☆",
  ]
  /// Publishers number these as Windows-1252 does, and browsers oblige.
  private static let windowsRange: [Unicode.Scalar] = Array(
    String(decoding: Charset.western.toUTF8(Array(0x80...0x9F)), as: UTF8.self).unicodeScalars)

  /// What stands between `&` and `;`.
  let name: ArraySlice<UInt8>

  /// The reference whose `&` is at `index`, if it is shaped like one.
  init?(in bytes: [UInt8], at index: Int) {
    var end: Int = index + 1
    while end < bytes.count, end - index <= Self.longestName,
      bytes[end].isASCIILetter || bytes[end].isASCIIDigit || bytes[end] == UInt8(ascii: "#")
    {
      end += 1
    }
    guard end > index + 1, end < bytes.count, bytes[end] == UInt8(ascii: ";") else { return nil }
    name = bytes[index + 1..<end]
  }

  /// The index after the `;`.
  var end: Int { name.endIndex + 1 }

  /// Nil for an unknown name.
  var scalar: Unicode.Scalar? {
    let text: String = String(decoding: name, as: UTF8.self)
    guard name.first == UInt8(ascii: "#") else {
      switch text {
      case "amp": return "&"
      case "lt": return "<"
      case "gt": return ">"
      case "quot": return "\""
      default: return htmlEntityLookup(text).flatMap { Unicode.Scalar($0.pointee.value) } ?? Self.newer[text]
      }
    }
    let isHex: Bool = name.dropFirst().first?.asciiLowercased == UInt8(ascii: "x")
    guard let number = UInt32(text.dropFirst(isHex ? 2 : 1), radix: isHex ? 16 : 10) else { return nil }
    if (0x80...0x9F).contains(number) { return Self.windowsRange.dropFirst(Int(number) - 0x80).first }
    return Unicode.Scalar(number) ?? "\u{FFFD}"
  }
}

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
