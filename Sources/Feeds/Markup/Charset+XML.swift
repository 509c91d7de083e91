import Text

extension Charset {
  /// The document as UTF-8, minding the server's `label` and the document's own declaration.
  static func normalized(xml bytes: [UInt8], label: String? = nil) -> [UInt8] {
    let head: [UInt8] = Array(bytes.prefix(300))
    let start: Int? = head.index(past: "<?xml", from: 0).flatMap { head.index(past: "encoding", from: $0) }
    let declared: ArraySlice<UInt8>? = start.map { start in
      head[start...].drop { !$0.isASCIILetter }.prefix { !"\"'? ".utf8.contains($0) }
    }
    return normalized(
      bytes, labels: [label, declared.map { String(decoding: $0, as: UTF8.self) }].compactMap { $0 })
  }
}
