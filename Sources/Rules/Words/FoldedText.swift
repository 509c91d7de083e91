import CGLib
import Text

/// Text with all that a reader overlooks taken out: case, compatibility forms, accents and vowel points, a script's
/// spelling variants, and the styles of apostrophes and hyphens. Each run of spaces and hyphens is one gap.
struct FoldedText {
  struct Unit: Equatable {
    enum Role: UInt8 {
      case letter, digit, gap
      /// Punctuation, symbols, and the scripts that put no spaces between words.
      case other
    }

    let value: UInt32
    let role: Role
    var isCapital: Bool = false
    /// For a gap, how many hyphens it holds.
    var hyphens: UInt8 = 0
    /// Where in the original's UTF-8 it came from.
    let start: Int32
    var end: Int32

    var isWordPart: Bool { role == .letter || role == .digit }

    /// Whether its value is a letter or digit, even if it came from a symbol such as "™".
    var joinsWords: Bool {
      guard value >= 0x80 else { return UInt8(value).isASCIILetter || UInt8(value).isASCIIDigit }
      return Unicode.Scalar(value)?.role(after: .letter) != .other
    }

    func isCharacter(_ scalar: Unicode.Scalar) -> Bool { value == scalar.value }
  }

  /// Their marks are left out at will.
  private static let pointedScripts: [GUnicodeScript] = [
    G_UNICODE_SCRIPT_LATIN, G_UNICODE_SCRIPT_GREEK, G_UNICODE_SCRIPT_ARABIC, G_UNICODE_SCRIPT_HEBREW,
  ]
  /// Letters that Unicode does not decompose into the one that they stand for: Latin accents and ligatures, the Persian
  /// and Urdu forms of Arabic letters, the stroke that only lengthens a word, and the Russian yo and stress mark.
  private static let plainLetters: [Unicode.Scalar: String] = [
    "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ŧ": "t", "ı": "i", "æ": "ae", "œ": "oe",
    "\u{6CC}": "\u{64A}", "\u{649}": "\u{64A}", "\u{6A9}": "\u{643}", "\u{629}": "\u{647}",
    "\u{6C1}": "\u{647}",
    "\u{6D5}": "\u{647}", "\u{671}": "\u{627}", "\u{640}": "", "ё": "е", "\u{301}": "",
  ]

  private(set) var units: [Unit] = []

  init(_ text: String) {
    units.reserveCapacity(text.utf8.count)
    var offset: Int32 = 0
    if text.utf8Span.isKnownASCII {
      let bytes: Span<UInt8> = text.utf8Span.span
      for index in bytes.indices {
        append(ascii: bytes[index], from: offset..<offset + 1)
        offset += 1
      }
    } else {
      for character in text {
        let source: Range<Int32> = offset..<offset + Int32(character.utf8.count)
        if let byte = character.asciiValue {
          append(ascii: byte, from: source)
        } else {
          append(character, from: source)
        }
        offset = source.upperBound
      }
    }
  }

  @inline(__always)
  private mutating func append(ascii byte: UInt8, from source: Range<Int32>, isSymbol: Bool = false) {
    guard !byte.isASCIISpace, byte != UInt8(ascii: "-") else {
      if units.last?.role != .gap {
        units.append(Unit(value: 0x20, role: .gap, start: source.lowerBound, end: source.upperBound))
      }
      units[units.count - 1].end = source.upperBound
      if !byte.isASCIISpace, units[units.count - 1].hyphens < .max { units[units.count - 1].hyphens += 1 }
      return
    }
    let plain: UInt8 = byte == UInt8(ascii: "`") ? UInt8(ascii: "'") : byte.asciiLowercased
    units.append(
      Unit(
        value: UInt32(plain),
        role: isSymbol ? .other : byte.isASCIILetter ? .letter : byte.isASCIIDigit ? .digit : .other,
        isCapital: byte.isASCIILetter && plain != byte, start: source.lowerBound, end: source.upperBound))
  }

  private mutating func append(_ character: Character, from source: Range<Int32>) {
    if let byte = character.unicodeScalars.first.flatMap(Self.plainPunctuation) {
      return append(ascii: byte, from: source)
    }
    // "™" reads as "TM", yet does not lengthen the word before it.
    let isSymbol = character.isSymbol
    var dropsAccents = false
    let composed = String(taking: g_utf8_normalize(String(character), -1, G_NORMALIZE_NFKC)) ?? ""
    for scalar in composed.unicodeScalars where !scalar.properties.isDefaultIgnorableCodePoint {
      if g_unichar_ismark(scalar.value) == 0 {
        dropsAccents = Self.pointedScripts.contains(scalar.script) || scalar == "\u{640}"
      }
      let first = units.count
      for folded in Self.fold(scalar, droppingAccents: dropsAccents) {
        if let byte = folded.isASCII ? UInt8(folded.value) : Self.plainPunctuation(folded) {
          append(ascii: byte, from: source, isSymbol: isSymbol)
        } else {
          let role: Unit.Role = isSymbol ? .other : folded.role(after: units.last?.role)
          units.append(
            Unit(value: folded.value, role: role, start: source.lowerBound, end: source.upperBound))
        }
      }
      for index in first..<units.count { units[index].isCapital = scalar.properties.isUppercase }
    }
  }

  private static func fold(_ scalar: Unicode.Scalar, droppingAccents: Bool) -> [Unicode.Scalar] {
    let folded = String(taking: g_utf8_casefold(String(scalar), -1)) ?? ""
    let bare: [Unicode.Scalar] =
      droppingAccents
      ? (String(taking: g_utf8_normalize(folded, -1, G_NORMALIZE_NFD)) ?? "").unicodeScalars.filter {
        g_unichar_ismark($0.value) == 0
      } : Array(folded.unicodeScalars)
    return bare.flatMap { letter in
      let digit: Int32 = g_unichar_digit_value(letter.value)
      return (digit < 0 ? plainLetters[letter] : String(digit)).map { Array($0.unicodeScalars) } ?? [letter]
    }
  }

  private static func plainPunctuation(_ scalar: Unicode.Scalar) -> UInt8? {
    switch scalar {
    case "‘", "’", "‛", "ʼ", "ʻ", "´", "′": UInt8(ascii: "'")
    case "“", "”", "„": UInt8(ascii: "\"")
    case "\u{2010}"..."\u{2015}", "\u{2212}", "\u{2043}": UInt8(ascii: "-")
    case "\u{200B}": UInt8(ascii: " ")
    default: scalar.properties.isWhitespace ? UInt8(ascii: " ") : nil
    }
  }
}

extension Unicode.Scalar {
  fileprivate var script: GUnicodeScript { g_unichar_get_script(value) }

  fileprivate func role(after previous: FoldedText.Unit.Role?) -> FoldedText.Unit.Role {
    switch script {
    case G_UNICODE_SCRIPT_HAN, G_UNICODE_SCRIPT_HIRAGANA, G_UNICODE_SCRIPT_KATAKANA,
      G_UNICODE_SCRIPT_BOPOMOFO,
      G_UNICODE_SCRIPT_HANGUL, G_UNICODE_SCRIPT_THAI:
      return .other
    default:
      // Japanese length and repeat marks are letters that Unicode gives to no script.
      if (0x3000...0x30FF).contains(value) { return .other }
      if g_unichar_ismark(value) != 0 { return previous == .letter ? .letter : .other }
      return g_unichar_isalpha(value) != 0 ? .letter : g_unichar_isalnum(value) != 0 ? .digit : .other
    }
  }
}
