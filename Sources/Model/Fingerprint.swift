import Text

/// A 64-bit FNV-1a hash. State files hold these, so the recipe can never change.
public struct Fingerprint: Hashable, Sendable, CustomStringConvertible {
  public let value: Int64

  public init(value: Int64) {
    self.value = value
  }

  /// Hashes the parts' UTF-8, joined by line feeds.
  public init(_ parts: [String]) {
    var hash: UInt64 = 0xCBF2_9CE4_8422_2325
    for byte in parts.joined(separator: "\n").utf8 { hash = (hash ^ UInt64(byte)) &* 0x100_0000_01B3 }
    value = Int64(bitPattern: hash)
  }

  public init(_ parts: String...) {
    self.init(parts)
  }

  public var description: String { String(UInt64(bitPattern: value), radix: 16).padded(toDigits: 16) }
}
