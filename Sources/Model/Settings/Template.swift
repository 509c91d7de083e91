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
    var result: String = ""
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

/// The values of `${NAME}`: the `env` file, overridden by the real environment.
public struct Secrets: Equatable, Sendable {
  /// What the `env` file sets and the environment does not.
  public let fromFile: [String: String]
  private let environment: [String: String]
  private let filePath: String

  public init(file: [String: String] = [:], environment: [String: String] = [:], filePath: String = "env") {
    fromFile = file.filter { environment[$0.key]?.nonEmpty == nil }
    self.environment = environment
    self.filePath = filePath
  }

  public subscript(name: String) -> String? { (fromFile[name] ?? environment[name])?.nonEmpty }

  public func expand(_ template: Template) throws(Failure) -> String {
    try template.substituting { name throws(Failure) in
      guard let value = self[name] else {
        throw Failure("${\(name)} is not set; add a line \(name)=… to \(filePath)")
      }
      guard value == value.oneLine else {
        throw Failure("${\(name)} holds a line break or control character; set it again without one")
      }
      return value
    }
  }

  /// Text from outside with the values behind `templates` put back as `${NAME}`, since servers echo requests.
  public func redact(_ text: String, of templates: [Template]) -> String {
    templates.flatMap(\.names).reduce(text) { text, name in
      guard let value = self[name] else { return text }
      return text.replacing(value, with: "${\(name)}").replacing(value.percentEncoded, with: "${\(name)}")
    }
  }
}
