import CGLib
import Glibc

/// A character encoding, and how to tell which one some bytes are in.
public struct Charset: Equatable, Sendable {
  static let utf8: Charset = Charset(name: "UTF-8")
  public static let western: Charset = Charset(name: "WINDOWS-1252")

  /// Publishers name the standard and write its vendor's superset; browsers read it that way too.
  private static let supersets: [String: String] = [
    "ISO-8859-1": "WINDOWS-1252", "ISO8859-1": "WINDOWS-1252", "LATIN1": "WINDOWS-1252",
    "LATIN-1": "WINDOWS-1252", "US-ASCII": "WINDOWS-1252", "ASCII": "WINDOWS-1252",
    "ISO-8859-9": "WINDOWS-1254", "ISO-8859-8-I": "ISO-8859-8", "GB2312": "GB18030", "GBK": "GB18030",
    "EUC-KR": "CP949", "KS_C_5601-1987": "CP949", "SHIFT_JIS": "CP932", "SHIFT-JIS": "CP932",
    "X-SJIS": "CP932", "TIS-620": "CP874", "WINDOWS-874": "CP874", "X-MAC-CYRILLIC": "MAC-CYRILLIC",
  ]

  private let name: String

  public init(name: String) {
    let spelling: String = name.trimmed.uppercased()
    self.name = Self.supersets[spelling] ?? spelling
  }

  /// Finds the encoding from the bytes themselves, then from `labels`, which are often wrong.
  static func detect(in bytes: [UInt8], labels: [String] = []) -> Charset {
    if let marked = marked(in: bytes) { return marked }
    let labelled: [Charset] = labels.map(Charset.init).filter { !$0.name.hasPrefix("UTF") && $0.isKnown }
    // ISO 2022 is made of ASCII bytes, so it would pass for UTF-8.
    if let shifting = labelled.first(where: { $0.name.hasPrefix("ISO-2022") }) { return shifting }
    if bytes.isValidUTF8 { return utf8 }
    // Servers add a Western label by default, so any other is more deliberate.
    if let deliberate = labelled.first(where: { $0 != western }) { return deliberate }
    return bytes.isMostlyUTF8 ? utf8 : western
  }

  /// The Unicode encoding that a byte order mark, or the zeros around ASCII text, give away.
  static func marked(in bytes: [UInt8]) -> Charset? {
    guard bytes.count >= 2 else { return nil }
    if bytes.starts(with: [0xEF, 0xBB, 0xBF]) { return utf8 }
    if bytes.starts(with: [0xFF, 0xFE, 0, 0]) { return Charset(name: "UTF-32LE") }
    if bytes.starts(with: [0, 0, 0xFE, 0xFF]) { return Charset(name: "UTF-32BE") }
    switch (bytes[0], bytes[1]) {
    case (0xFF, 0xFE), (1..<0x80, 0): return Charset(name: "UTF-16LE")
    case (0xFE, 0xFF), (0, 1..<0x80): return Charset(name: "UTF-16BE")
    default: return nil
    }
  }

  /// The bytes as valid UTF-8 without a byte order mark, whatever they came in.
  public static func normalized(_ bytes: [UInt8], labels: [String] = []) -> [UInt8] {
    let converted: [UInt8] = detect(in: bytes, labels: labels).toUTF8(bytes)
    return converted.starts(with: [0xEF, 0xBB, 0xBF]) ? Array(converted.dropFirst(3)) : converted
  }

  /// The bytes as valid UTF-8, with U+FFFD for what this encoding does not define.
  public func toUTF8(_ bytes: [UInt8]) -> [UInt8] {
    if self != .utf8, let decoder = Decoder(name) {
      return decoder.decode(bytes)
    }
    return bytes.isValidUTF8 ? bytes : Array(String(decoding: bytes, as: UTF8.self).utf8)
  }

  /// The text in this encoding, or nil if that cannot hold it.
  public func encode(_ text: String) -> [UInt8]? {
    var count: gsize = 0
    guard let bytes = g_convert(text, gssize(text.utf8.count), name, Self.utf8.name, nil, &count, nil) else {
      return nil
    }
    defer { g_free(bytes) }
    return Array(UnsafeRawBufferPointer(start: bytes, count: Int(count)))
  }

  private var isKnown: Bool { !name.isEmpty && Decoder(name) != nil }
}

extension [UInt8] {
  fileprivate var isValidUTF8: Bool { (try? UTF8Span(validating: span)) != nil }

  /// Whether well-formed sequences outnumber stray bytes, as in UTF-8 with a few cuts or pastes.
  fileprivate var isMostlyUTF8: Bool {
    String(decoding: drop { $0 < 0x80 }.prefix(1 << 20), as: UTF8.self).unicodeScalars.reduce(0) {
      balance, scalar in
      balance + (scalar.isASCII ? 0 : scalar == "\u{FFFD}" ? -1 : 1)
    } > 0
  }
}

/// Owns an iconv descriptor. `g_convert` would give up at the first byte that the encoding does not define.
private final class Decoder {
  private let handle: GIConv

  init?(_ encoding: String) {
    guard let handle = g_iconv_open("UTF-8", encoding), Int(bitPattern: handle) != -1 else { return nil }
    self.handle = handle
  }

  deinit { g_iconv_close(handle) }

  func decode(_ bytes: [UInt8]) -> [UInt8] {
    var result: [UInt8] = []
    // Room that is never written to costs no memory, and growing would copy.
    result.reserveCapacity(bytes.count * 3)
    var input: [CChar] = bytes.map(CChar.init(truncatingIfNeeded:))
    var chunk: [CChar] = Array(repeating: 0, count: 16_384)
    input.withUnsafeMutableBufferPointer { input in
      var source: UnsafeMutablePointer<CChar>? = input.baseAddress
      var unread = gsize(input.count)
      while unread > 0 {
        let isStuck = chunk.withUnsafeMutableBufferPointer { chunk in
          var target: UnsafeMutablePointer<CChar>? = chunk.baseAddress
          var room = gsize(chunk.count)
          let failed = g_iconv(handle, &source, &unread, &target, &room) == .max && errno != E2BIG
          result += UnsafeRawBufferPointer(chunk)[..<(chunk.count - Int(room))]
          return failed
        }
        if isStuck, unread > 0 {
          result += [0xEF, 0xBF, 0xBD]
          source = source?.successor()
          unread -= 1
        }
      }
    }
    return result
  }
}
