import CGLib

extension String {
  /// Copies and frees a string that GLib allocated.
  public init?(taking pointer: UnsafeMutablePointer<CChar>?) {
    guard let pointer else { return nil }
    self.init(cString: pointer)
    g_free(pointer)
  }
}
