import Text

/// Turns toml++'s account of a syntax error into the cause that a person would recognise.
enum SyntaxAdvice {
  /// Values are never quoted back, since the line may hold a token.
  static func reword(_ message: String, at position: TOML.Position, in text: String) -> String {
    let lines: [String.UTF8View.SubSequence] = text.utf8.split(
      separator: 0x0A, omittingEmptySubsequences: false)
    let line = String(
      decoding: lines.dropFirst(position.line - 1).first ?? "".utf8[...], as: UTF8.self)
    let rest = String(String.UnicodeScalarView(line.unicodeScalars.dropFirst(position.column - 1)))
    let cause: String = message.firstRange(of: ": ").map { String(message[$0.upperBound...]) } ?? message
    let value: String = line.cut(at: "=")?.after.trimmed ?? line.trimmed
    let firstValue: Substring = value.drop { $0 == "[" || $0.isWhitespace }
    let isInString = message.contains("string")

    if rest.first.map(isCurlyQuote) == true
      || isInString && line.contains(where: isCurlyQuote) && !cause.contains("escape seq")
    {
      return "curly quotes (“ ” ‘ ’) do not quote anything in TOML; retype them as straight quotes (\")"
    }
    if cause.contains("after '\\r'") {
      return "the lines end in a bare CR; save the file with LF or CRLF line ends"
    }
    if line.trimmed.hasPrefix("```") {
      return "this is a Markdown code fence, copied along with the settings; remove the line"
    }
    if let space = rest.unicodeScalars.first, !space.isASCII, space.properties.isWhitespace {
      return "this is a no-break or other special space; replace it with an ordinary one"
    }
    if cause.contains("escape seq") {
      return
        "a backslash starts an escape between double quotes; put this text in 'single quotes', or double the backslash"
    }
    if isInString, rest.trimmed.isEmpty {
      return "this string is never closed; add the missing quote before the end of the line"
    }
    if cause.contains("redefine") {
      return "\(cause); each key and [table] may stand only once, so merge the two"
    }
    if isClockTime(firstValue), !isInString {
      return "a time of day needs quotes, as in \"22:00\" or \"22:00-08:00\""
    }
    if cause.contains("expected '='") {
      return "a setting is written key = value; add the =, or start the line with # to make it a comment"
    }
    if message.contains("array"), cause.contains("comma") || cause.contains("end-of-file") {
      return "a list needs commas between its items and a ] at its end; add what is missing before this point"
    }
    if ["yes", "no", "on", "off", "true", "false"].contains(
      value.prefix { $0.isLetter || $0.isNumber }.lowercased())
    {
      return "a switch is written true or false, in lower case and without quotes"
    }
    if line.contains("="), !message.contains("table"), !isInString, let first = firstValue.first,
      !"\"'{#".contains(first)
    {
      return "text needs quotes, as in every = \"5m\" or keywords = [\"swift\", \"rust\"]"
    }
    if line.contains("="), value.isEmpty { return "the value is missing; write one after the =" }
    if line.contains("="), cause.contains("expected a comment or whitespace") {
      return
        "something follows the value; write a list as [\"a\", \"b\"], and text with \" inside it in 'single quotes'"
    }
    return "this is not valid TOML (\(cause)); check the quotes, brackets and commas here"
  }

  private static func isCurlyQuote(_ character: Character) -> Bool { "“”„‘’«»".contains(character) }

  private static func isClockTime(_ value: Substring) -> Bool {
    let rest: Substring = value.drop(while: \.isASCIIDigit)
    return rest.startIndex != value.startIndex
      && [":", "am", "pm"].contains(where: rest.trimmed.lowercased().hasPrefix)
  }
}
