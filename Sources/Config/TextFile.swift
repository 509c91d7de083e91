import Settings
import Text

/// The bytes of the config or of `env` as text. Both are UTF-8, or UTF-16 with its mark. Other bytes are never guessed
/// at, since a wrong guess would change a keyword or a password in silence.
struct TextFile {
  private static let utf16Marks: [[UInt8]: String] = [[0xFF, 0xFE]: "UTF-16LE", [0xFE, 0xFF]: "UTF-16BE"]

  let path: String
  /// With any byte order mark, and with U+FFFD for each run of stray bytes.
  let text: String
  private let bytes: [UInt8]
  private let utf16: Charset?
  private let isSound: Bool

  init(_ bytes: [UInt8], path: String) throws(ConfigError) {
    self.path = path
    self.bytes = bytes
    utf16 = Self.utf16Marks[Array(bytes.prefix(2))].map(Charset.init)
    text = String(decoding: utf16?.toUTF8(bytes) ?? bytes, as: UTF8.self)
    isSound = utf16 != nil || text.utf8.elementsEqual(bytes)
    guard !text.contains(byte: 0) else {
      throw ConfigError(entries: ["\(path):1:1: \(mend(from: "UTF-16LE"))"])
    }
  }

  var withoutMark: String {
    text.unicodeScalars.first == "\u{FEFF}" ? String(text.unicodeScalars.dropFirst()) : text
  }

  var mend: String { mend(from: "WINDOWS-1252") }

  /// Whether a piece of `text` stands for bytes that are no UTF-8.
  func hasStrayBytes(in piece: some StringProtocol) -> Bool {
    !isSound && piece.unicodeScalars.contains("\u{FFFD}")
  }

  /// Throws if there are stray bytes anywhere but in the comments of this TOML file.
  func checkTOML() throws(ConfigError) {
    guard !isSound else { return }
    func strays(in node: TOML) -> [TOML.Position] {
      let isStray = hasStrayBytes(in: node.key + (node.string ?? ""))
      return (isStray ? [node.start] : []) + node.children.flatMap(strays)
    }
    let problems = Problems(path: path)
    // U+FFFD is sound TOML between quotes, and a syntax error anywhere else but in a comment.
    if let root = try? TOML.parse(withoutMark, reportingTo: Problems(path: path)) {
      for position in strays(in: root) { problems.add(mend, at: position) }
    } else if let index = lines.firstIndex(where: { hasStrayBytes(in: $0.prefix { $0 != "#" }) }) {
      problems.add(mend, at: TOML.Position(line: index + 1, column: 1))
    }
    try problems.throwIfAny()
  }

  /// An edited `text` as the file's bytes. The lines with stray bytes get those back, and so must be as they were.
  func encode(_ edited: String) throws(Failure) -> [UInt8] {
    if let utf16, let encoded = utf16.encode(edited) { return encoded }
    guard !isSound else { return Array(edited.utf8) }
    var originals: [String: [ArraySlice<UInt8>]] = Dictionary(grouping: Self.lines(of: bytes).reversed()) {
      String(decoding: $0, as: UTF8.self)
    }
    let restored: [ArraySlice<UInt8>] = try Self.lines(of: Array(edited.utf8)).map { line throws(Failure) in
      let shown = String(decoding: line, as: UTF8.self)
      guard hasStrayBytes(in: shown) else { return line }
      guard let original = originals[shown]?.popLast() else {
        throw Failure(
          "nothing was changed, as the edit would rewrite a comment in \(path), where \(mend)")
      }
      return original
    }
    return Array(restored.joined(separator: [0x0A]))
  }

  private var lines: [String] { Self.lines(of: bytes).map { String(decoding: $0, as: UTF8.self) } }

  private static func lines(of bytes: [UInt8]) -> [ArraySlice<UInt8>] {
    bytes.split(separator: 0x0A, omittingEmptySubsequences: false)
  }

  /// Told to write over its input, iconv cuts the file short at the first byte that it cannot convert.
  private func mend(from encoding: String) -> String {
    let real: String = File.resolvingLinks(path)
    let (old, new) = (real.shellQuoted, (real + ".new").shellQuoted)
    return "the text is not UTF-8; convert the file, naming its real encoding if that is not \(encoding): "
      + "(umask 077; iconv -f \(encoding) -t UTF-8 \(old) >\(new)) && mv \(new) \(old)"
  }
}
