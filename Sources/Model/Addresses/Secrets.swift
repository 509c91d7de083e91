import Text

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
