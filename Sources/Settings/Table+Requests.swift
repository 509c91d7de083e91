import Model
import Text

/// Values that end up in requests and commands. Messages never quote them, since they may be secret.
extension Table {
  public func address(_ key: String) -> Template? {
    parsed(key) { text throws(Failure) in
      let template = Template(text.trimmed)
      // What `${NAME}` stands for is checked when it is used.
      let isSound =
        template.names.isEmpty
        ? Link(template.text) != nil : template.text.hasPrefix("${") || Link.webAddress(template.text) != nil
      guard isSound else {
        throw Failure("`\(key)` must be a web address; start it with https:// or http://")
      }
      return template
    }
  }

  public func secret(_ key: String) -> Template? {
    parsed(key) { text throws(Failure) in
      guard text == text.oneLine else {
        throw Failure("`\(key)` holds a line break or control character; remove it")
      }
      return Template(text.trimmed)
    }
  }

  /// The `url` and `headers` keys.
  public func endpoint() -> Endpoint? {
    require("url", example: "\"https://…\"")
    var headers: [String: Template] = [:]
    if let table = table("headers", section: nil) {
      for name in table.node.children.map(\.key) {
        if name.isEmpty
          || !name.utf8.allSatisfy({ $0.isASCIILetter || $0.isASCIIDigit || "-_.".utf8.contains($0) })
        {
          table.report("`\(name)` is not a header name; use letters, digits and hyphens", at: name)
        }
        headers[name] = table.secret(name)
      }
    }
    return address("url").map { Endpoint(url: $0, headers: headers) }
  }

  /// A program and its arguments, which may be empty or have spaces at their ends.
  public func command(_ key: String) -> [String]? {
    let words: [String]? = list(key) { text throws(Failure) in
      guard !text.utf8.contains(0) else { throw Failure("`\(key)` holds a NUL character; remove it") }
      return text
    }
    guard let words else { return nil }
    guard let program = words.first?.trimmed.nonEmpty else {
      report("`\(key)` names no program; write it as [\"program\", \"argument\"]", at: key)
      return nil
    }
    if program.contains(" "), !program.contains("/") {
      report(
        "`\(key)` is not given to a shell; list its words apart, as in [\"program\", \"argument\"]", at: key)
    }
    return words
  }
}

extension Key {
  /// As `Table.endpoint` reads it.
  public static let headers: Key = Key(
    "headers", "A table of headers to send, which never follow a redirect to another server.")
}
