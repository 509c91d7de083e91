/// A headline in two integers: a Bloom filter of its stems, and its weight. By it, most of the earlier titles that share
/// a word with a new one are passed over without being read.
public struct HeadlineSketch: Equatable, Sendable {
  private static let filterBits: UInt64 = 120
  private static let bitsPerStem: UInt64 = 4

  private let bits: UInt128

  public init(high: Int, low: Int) {
    bits = UInt128(UInt(bitPattern: high)) << 64 | UInt128(UInt(bitPattern: low))
  }

  init(stems: [Int64], weight: Double) {
    let filter: UInt128 = stems.reduce(0) { $0 | Self.mask(of: $1) }
    bits = filter | UInt128(min(weight, 255)) << Self.filterBits
  }

  public var high: Int { Int(truncatingIfNeeded: bits >> 64) }
  public var low: Int { Int(truncatingIfNeeded: bits) }

  /// A blank sketch tells nothing, and so rules nothing out.
  var isBlank: Bool { bits == 0 }
  /// No more than the headline's own.
  var weight: Double { Double(UInt8(bits >> Self.filterBits)) }

  func mayHave(stem: Int64) -> Bool {
    let mask: UInt128 = Self.mask(of: stem)
    return bits & mask == mask
  }

  private static func mask(of stem: Int64) -> UInt128 {
    let hash = UInt64(bitPattern: stem)
    return (0..<bitsPerStem).reduce(0) { mask, part in mask | 1 << ((hash >> (16 * part)) % filterBits) }
  }
}
