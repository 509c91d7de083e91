import CGLib

extension Character {
  /// How many terminal cells the character takes.
  public var width: Int {
    guard !isASCII, let first = unicodeScalars.first else { return 1 }
    if g_unichar_iszerowidth(first.value) != 0 { return 0 }
    let isEmoji = first.properties.isEmojiPresentation || unicodeScalars.contains("\u{FE0F}")
    return isEmoji || g_unichar_iswide(first.value) != 0 ? 2 : 1
  }
}

extension StringProtocol {
  /// How many terminal cells the text takes.
  public var width: Int { reduce(0) { $0 + $1.width } }
}

extension String {
  /// The text cut to `cells`, ending in an ellipsis where it was cut.
  public func fitted(to cells: Int) -> String {
    guard width > cells else { return self }
    var room: Int = cells - 1
    return prefix { character in
      room -= character.width
      return room >= 0
    } + "…"
  }

  /// The text broken at spaces into lines of at most `cells`; a longer word keeps a line to itself.
  public func wrapped(to cells: Int) -> [String] {
    var lines: [String] = []
    for word in split(separator: " ") {
      if let last = lines.last, last.width + 1 + word.width <= cells {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(String(word))
      }
    }
    return lines
  }
}
