import CGLib

extension [UInt8] {
  /// Tells whether some bytes have changed, or names a cached file. What must stay the same from release to
  /// release takes a `Fingerprint`.
  public var checksum: String {
    String(taking: g_compute_checksum_for_data(G_CHECKSUM_MD5, self, gsize(count))) ?? ""
  }
}
