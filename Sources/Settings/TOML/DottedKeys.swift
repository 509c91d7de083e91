/// toml++ 3.3 follows dotted keys by recursion with no limit, so a long enough one would overflow the stack.
enum DottedKeys {
  static func firstOverlong(in text: String) -> TOML.Position? {
    for (index, line) in text.utf8.split(separator: 0x0A, omittingEmptySubsequences: false).enumerated()
    where line.count > 512 && unquotedDots(in: line) > 256 {
      return TOML.Position(line: index + 1, column: 1)
    }
    return nil
  }

  private static func unquotedDots(in line: some Sequence<UInt8>) -> Int {
    var quote: UInt8?
    var isEscaped = false
    var dots = 0
    for byte in line {
      if isEscaped {
        isEscaped = false
      } else if let open = quote {
        isEscaped = byte == UInt8(ascii: "\\") && open == UInt8(ascii: "\"")
        if byte == open { quote = nil }
      } else if byte == UInt8(ascii: "#") {
        break
      } else if "\"'".utf8.contains(byte) {
        quote = byte
      } else if byte == UInt8(ascii: ".") {
        dots += 1
      }
    }
    return dots
  }
}
