import Glibc

// The standard library's searches take a byte at a time, and are many times slower than `memchr`.

extension [UInt8] {
  public func index(of byte: UInt8, from start: Int, before limit: Int = .max) -> Int? {
    withUnsafeBytes { bytes in
      let end: Int = Swift.min(limit, bytes.count)
      guard let base = bytes.baseAddress, (0..<end).contains(start) else { return nil }
      return memchr(base + start, Int32(byte), end - start).map { UnsafeRawPointer($0) - base }
    }
  }
}

extension String {
  public func contains(byte: UInt8) -> Bool {
    var native: String = self
    return native.withUTF8 { bytes in
      bytes.baseAddress.flatMap { memchr($0, Int32(byte), bytes.count) } != nil
    }
  }
}
