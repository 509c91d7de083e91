import Text

/// A tag's name in any letter case, hashed, since a page has too many tags to make a string of each.
struct TagName: Hashable, ExpressibleByStringLiteral {
  static let script: TagName = "script"
  static let style: TagName = "style"
  static let cell: TagName = "td"
  static let headingCell: TagName = "th"

  private var hash: UInt64 = 0

  init(stringLiteral name: String) {
    for byte in name.utf8 { add(byte) }
  }

  init(_ range: Range<Int>, of bytes: [UInt8]) {
    for index in range { add(bytes[index]) }
  }

  private mutating func add(_ byte: UInt8) {
    hash = hash &* 257 &+ UInt64(byte.asciiLowercased)
  }
}
