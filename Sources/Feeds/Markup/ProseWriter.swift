import Text

/// Writes text with white space as a browser shows it: collapsed, and absent at the ends.
struct ProseWriter {
  private(set) var bytes: [UInt8] = []
  private var separator: UInt8?

  init(capacity: Int) {
    bytes.reserveCapacity(capacity)
  }

  mutating func write(_ byte: UInt8) {
    guard !byte.isASCIISpace else {
      separator = separator ?? 0x20
      return
    }
    if let separator, !bytes.isEmpty { bytes.append(separator) }
    separator = nil
    bytes.append(byte)
  }

  mutating func breakLine() {
    separator = 0x0A
  }
}
