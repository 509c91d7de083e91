import CGLib

extension String {
  /// 128 bits from the kernel's generator, in hex.
  public static func randomToken() -> String {
    (0..<2).map { _ in String(UInt64.random(in: 0 ... .max), radix: 16).padded(toDigits: 16) }.joined()
  }

  /// What a token is stored as, and cannot be had back from.
  public var sha256: String {
    String(taking: g_compute_checksum_for_string(G_CHECKSUM_SHA256, self, -1)) ?? ""
  }
}
