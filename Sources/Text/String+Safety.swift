import CGLib

extension String {
  /// As one word of a shell command.
  public var shellQuoted: String { "'" + replacing("'", with: "'\\''") + "'" }

  /// The text with line breaks and tabs as spaces and no other control characters.
  public var oneLine: String { removingControls(keepingLines: false) }

  /// The text with no control characters but line feeds.
  public var plainLines: String { removingControls(keepingLines: true) }

  /// One line that can neither command a terminal nor reorder what stands beside it.
  public var terminalSafe: String {
    let line: String = oneLine
    guard line.contains(byte: 0xE2) else { return line }
    return String(
      line.unicodeScalars.filter {
        !(0x202A...0x202E).contains($0.value) && !(0x2066...0x2069).contains($0.value)
      })
  }

  /// The text with `&`, `<` and `>` as named entities, which is all that every desktop understands.
  public var markupEscaped: String { escaped(quotes: false) }

  /// The text as HTML or XML content, or as a double-quoted attribute value.
  public var attributeEscaped: String { escaped(quotes: true) }

  /// The text as one component of a URL's path or query.
  public var percentEncoded: String {
    String(taking: g_uri_escape_bytes(Array(utf8), gsize(utf8.count), nil)) ?? ""
  }

  /// Nil if an escape is malformed, or stands for NUL.
  public var percentDecoded: String? { String(taking: g_uri_unescape_string(self, nil)) }

  private func escaped(quotes: Bool) -> String {
    var result = ""
    for scalar in unicodeScalars {
      switch scalar {
      case "&": result += "&amp;"
      case "<": result += "&lt;"
      case ">": result += "&gt;"
      case "\"" where quotes: result += "&quot;"
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result
  }

  private func removingControls(keepingLines: Bool) -> String {
    guard mayHoldControls(besides: keepingLines ? 0x0A : 0x20) else { return self }
    var result = ""
    for scalar in unicodeScalars {
      switch scalar.value {
      case 0x0A where keepingLines: result.unicodeScalars.append(scalar)
      case 0x0D where keepingLines: break
      case 0x09...0x0D, 0x85: result += " "
      case 0..<0x20, 0x7F...0x9F: break
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result
  }

  private func mayHoldControls(besides allowed: UInt8) -> Bool {
    var text: String = self
    return text.withUTF8 { bytes in
      var previous: UInt8 = 0
      for byte in bytes {
        if byte < 0x20 && byte != allowed || byte == 0x7F || previous == 0xC2 && byte < 0xA0 { return true }
        previous = byte
      }
      return false
    }
  }
}
