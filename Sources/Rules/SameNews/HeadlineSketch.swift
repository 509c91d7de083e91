/// A headline in 64 bits: a Bloom filter of its stems, and its weight. By it, most of the earlier titles that share a
/// word with a new one are passed over without being read.
public struct HeadlineSketch: Equatable, Sendable {
  private static let filterBits: UInt64 = 56

  /// Zero tells nothing, and so rules nothing out.
  public let bits: Int

  public init(bits: Int) {
    self.bits = bits
  }

  init(stems: [Int64], weight: Double) {
    let filter: UInt64 = stems.reduce(0) { $0 | Self.mask(of: $1) }
    bits = Int(truncatingIfNeeded: filter | UInt64(min(weight, 255)) << Self.filterBits)
  }

  /// No more than the headline's own.
  var weight: Double { Double(UInt64(truncatingIfNeeded: bits) >> Self.filterBits) }

  func mayHave(stem: Int64) -> Bool {
    let mask: UInt64 = Self.mask(of: stem)
    return UInt64(truncatingIfNeeded: bits) & mask == mask
  }

  private static func mask(of stem: Int64) -> UInt64 {
    let hash = UInt64(bitPattern: stem)
    return (1 << (hash % filterBits)) | (1 << ((hash >> 20) % filterBits))
      | (1 << ((hash >> 40) % filterBits))
  }
}
