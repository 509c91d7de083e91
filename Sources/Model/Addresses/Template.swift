import Text

/// Config text that may hold `${NAME}`. It is shown and stored unexpanded.
public struct Template: Hashable, Sendable, CustomStringConvertible {
  public let text: String

  public init(_ text: String) {
    self.text = text
  }

  public var names: [String] {
    var names: [String] = []
    _ = substituting { name in
      names.append(name)
      return ""
    }
    return names
  }

  /// The text with the password of a `user:password@` address hidden.
  public var description: String {
    guard let slashes = text.firstRange(of: "://") else { return text }
    let authority: Substring = text[slashes.upperBound...].prefix { $0 != "/" }
    guard let at = authority.lastIndex(of: "@"), let colon = authority[..<at].firstIndex(of: ":"),
      !authority[colon...].hasPrefix(":${")
    else { return text }
    return text[...colon] + "***" + text[at...]
  }

  public func substituting<Error>(_ value: (String) throws(Error) -> String) throws(Error) -> String {
    guard text.contains(byte: UInt8(ascii: "$")) else { return text }
    var result = ""
    var rest: Substring = text[...]
    while let opening = rest.firstRange(of: "${") {
      result += rest[..<opening.lowerBound]
      rest = rest[opening.upperBound...]
      let name: Substring = rest.take { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }
      if !name.isEmpty, rest.first == "}" {
        result += try value(String(name))
        rest = rest.dropFirst()
      } else {
        result += "${" + name
      }
    }
    return result + rest
  }
}
