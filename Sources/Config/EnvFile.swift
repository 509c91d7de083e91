import Settings
import Text

/// `NAME=value` lines, as people write them for a shell or for systemd.
enum EnvFile {
  static func parse(_ file: TextFile) throws(ConfigError) -> [String: String] {
    let problems = Problems(path: file.path)
    var values: [String: String] = [:]
    for (index, raw) in file.withoutMark.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
      .enumerated()
    {
      let line = raw.trimmed
      let position = TOML.Position(line: index + 1, column: 1)
      guard !line.isEmpty, line.first != "#", line.first != ";" else { continue }
      if let (name, value) = line.trimmingPrefix("export ").cut(at: "=") {
        values[name.trimmed] = unquoted(value.trimmed)
        if file.hasStrayBytes(in: name + unquoted(value.trimmed)) { problems.add(file.mend, at: position) }
      } else {
        // The line itself may be a secret, so it is not shown.
        problems.add("this line has no =; write it as NAME=value", at: position)
      }
    }
    try problems.throwIfAny()
    return values
  }

  private static func unquoted(_ value: String) -> String {
    if let text = withEscapedQuotes(value) { return text }
    if let quote = value.first, quote == "\"" || quote == "'",
      let end = value.dropFirst().firstIndex(of: quote)
    {
      return String(value[..<end].dropFirst())
    }
    return value.firstRange(of: " #").map { value[..<$0.lowerBound].trimmed } ?? value
  }

  /// Reads `"a\"b"`. Other backslashes stand for themselves, and a value that has no closing quote by this
  /// reading, such as `"C:\"`, is left to be read without escapes.
  private static func withEscapedQuotes(_ value: String) -> String? {
    guard value.first == "\"" else { return nil }
    var rest: Substring = value.dropFirst()
    var text = ""
    while let character = rest.popFirst() {
      if character == "\"" { return rest.isEmpty || rest.trimmed.hasPrefix("#") ? text : nil }
      if character == "\\", let next = rest.popFirst() {
        text += next == "\"" ? "\"" : "\\\(next)"
      } else {
        text.append(character)
      }
    }
    return nil
  }
}
