import Text

/// A character reference such as `&eacute;` or `&#x27;`.
struct Entity {
  private static let longestName: Int = 32
  /// Publishers number these as Windows-1252 does, and browsers oblige.
  private static let windowsRange: [Unicode.Scalar] = Array(
    String(decoding: Charset.western.toUTF8(Array(0x80...0x9F)), as: UTF8.self).unicodeScalars)

  /// What stands between `&` and `;`.
  let name: ArraySlice<UInt8>
  /// The index after the last `;`.
  let end: Int
  private let trail: UInt32?

  /// The reference whose `&` is at `index`, if it is shaped like one.
  init?(in bytes: [UInt8], at index: Int) {
    guard let name = Self.name(in: bytes, at: index) else { return nil }
    self.name = name
    // Some generators write an emoji as the two halves of its UTF-16.
    let isLead = Self.number(in: name).map { (0xD800...0xDBFF).contains($0) } ?? false
    let next: ArraySlice<UInt8>? =
      isLead && bytes.has("&#", at: name.endIndex + 1) ? Self.name(in: bytes, at: name.endIndex + 1) : nil
    trail = next.flatMap(Self.number).flatMap { (0xDC00...0xDFFF).contains($0) ? $0 : nil }
    end = (trail == nil ? name : next ?? name).endIndex + 1
  }

  private static func number(in name: ArraySlice<UInt8>) -> UInt32? {
    guard name.first == UInt8(ascii: "#") else { return nil }
    let isHex = name.dropFirst().first?.asciiLowercased == UInt8(ascii: "x")
    return UInt32(String(decoding: name.dropFirst(isHex ? 2 : 1), as: UTF8.self), radix: isHex ? 16 : 10)
  }

  private static func name(in bytes: [UInt8], at index: Int) -> ArraySlice<UInt8>? {
    var end: Int = index + 1
    while end < bytes.count, end - index <= Self.longestName,
      bytes[end].isASCIILetter || bytes[end].isASCIIDigit || bytes[end] == UInt8(ascii: "#")
    {
      end += 1
    }
    guard end > index + 1, end < bytes.count, bytes[end] == UInt8(ascii: ";") else { return nil }
    return bytes[index + 1..<end]
  }

  /// Nil for an unknown name.
  var scalar: Unicode.Scalar? {
    guard name.first == UInt8(ascii: "#") else {
      let text = String(decoding: name, as: UTF8.self)
      switch text {
      case "amp": return "&"
      case "lt": return "<"
      case "gt": return ">"
      case "quot": return "\""
      default: return EntityNames.all[text]
      }
    }
    guard let number = Self.number(in: name) else { return nil }
    if let trail { return Unicode.Scalar(0x10000 + (number - 0xD800) << 10 + trail - 0xDC00) }
    if (0x80...0x9F).contains(number) { return Self.windowsRange.dropFirst(Int(number) - 0x80).first }
    return Unicode.Scalar(number) ?? "\u{FFFD}"
  }
}
