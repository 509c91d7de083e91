import Text

extension String {
  /// The text as a TOML basic string.
  public var tomlQuoted: String {
    let escaped: [Unicode.Scalar] = oneLine.unicodeScalars.flatMap {
      $0 == "\"" || $0 == "\\" ? ["\\", $0] : [$0]
    }
    return "\"\(String(String.UnicodeScalarView(escaped)))\""
  }

  /// The text as a TOML key, quoted if it has to be.
  public var tomlKey: String {
    let isBare = utf8.allSatisfy { $0.isASCIILetter || $0.isASCIIDigit || "-_".utf8.contains($0) }
    return isBare && !isEmpty ? self : tomlQuoted
  }
}

extension [String] {
  public var tomlList: String { "[\(map(\.tomlQuoted).joined(separator: ", "))]" }
}
