import Model
import Rules
import Text

/// Reads typed values from one TOML table. A bad value is reported and reads as absent.
public struct Table {
  public let node: TOML
  public let problems: Problems
  private let section: Section?

  /// Reports each key that `section` does not have; nil allows any.
  public init(_ node: TOML, section: Section?, problems: Problems) {
    self.node = node
    self.problems = problems
    self.section = section
    guard let section else { return }
    for child in node.children where !section.has(child.key) {
      problems.add(strayKey: child, in: section)
    }
  }

  public var name: String { node.key }

  public func has(_ key: String) -> Bool { node[key] != nil }

  /// The same table, once its kind is known.
  public func checked(against section: Section) -> Table { Table(node, section: section, problems: problems) }

  /// Reports a fault at a key's value, or at the table if the key is absent.
  public func report(_ message: String, at key: String? = nil) {
    problems.add(message, at: key.flatMap { node[$0]?.start } ?? node.keyStart)
  }

  /// Reports that `key` is missing, unless a stray key has been reported as a misspelling of it.
  public func require(_ key: String, example: String) {
    let strays: [String] = node.children.map(\.key).filter { section?.has($0) != true }
    guard !has(key), key.nearest(among: strays) == nil else { return }
    problems.add("`\(key)` is missing here; add \(key) = \(example)", at: node.keyStart)
  }

  public func isEmptyList(_ key: String) -> Bool {
    if case .array(let elements) = node[key]?.value { elements.isEmpty } else { false }
  }

  public func table(_ key: String, section: Section?) -> Table? {
    node[key].flatMap { table(from: $0, section: section, header: "[\(key)]") }
  }

  /// The tables under `key`, such as each `[feeds.NAME]`.
  public func namedTables(_ key: String) -> [Table] {
    table(key, section: nil)?.node.children.compactMap { child in
      guard !child.key.isEmpty, child.key == child.key.terminalSafe else {
        problems.add("this name is empty or holds control characters; choose a plain one", at: child.keyStart)
        return nil
      }
      return table(from: child, section: nil, header: "[\(key).NAME]")
    } ?? []
  }

  /// The tables of a `[[key]]` array; a single `[key]` serves too.
  public func tables(_ key: String, section: Section) -> [Table] {
    elements(key).compactMap { table(from: $0, section: section, header: "[[\(key)]]") }
  }

  public func string(_ key: String) -> String? {
    parsed(key) { text throws(Failure) in try Self.filled(text, key: key) }
  }

  public func strings(_ key: String) -> [String]? {
    list(key) { text throws(Failure) in try Self.filled(text, key: key) }
  }

  public func parsed<Value>(_ key: String, _ parse: (String) throws(Failure) -> Value) -> Value? {
    node[key].flatMap { value(of: $0, key: key, parse) }
  }

  /// A list of strings; a single string serves too.
  public func list<Value>(_ key: String, _ parse: (String) throws(Failure) -> Value) -> [Value]? {
    has(key) ? elements(key).compactMap { value(of: $0, key: key, parse) } : nil
  }

  public func boolean(_ key: String) -> Bool? {
    guard let value = node[key]?.value else { return nil }
    if case .boolean(let flag) = value { return flag }
    report("`\(key)` must be true or false, without quotes", at: key)
    return nil
  }

  public func integer(_ key: String, atLeast minimum: Int) -> Int? {
    guard let value = node[key]?.value else { return nil }
    let number: Int? =
      if case .integer(let number) = value { number } else { node[key]?.string.flatMap { Int($0.trimmed) } }
    if let number, (minimum...Int(Int32.max)).contains(number) { return number }
    report(
      "`\(key)` must be a whole number from \(minimum) to \(Int(Int32.max).grouped)", at: key)
    return nil
  }

  public func phrases(_ key: String) -> [Phrase]? {
    list(key) { text throws(Failure) in
      guard let phrase = Phrase(text.oneLine) else {
        throw Failure("`\(key)` holds a phrase with nothing to look for; fill it in or remove it")
      }
      return phrase
    }
  }

  public func duration(_ key: String) -> Duration? { parsed(key, Duration.init(parsing:)) }

  /// One of some fixed values, in any letter case.
  public func choice(_ key: String, among choices: [String]) -> String? {
    parsed(key) { text throws(Failure) in
      guard choices.contains(text.trimmed.lowercased()) else {
        throw Failure("`\(key)` cannot be `\(text)`; \(text.suggestion(among: choices))")
      }
      return text.trimmed.lowercased()
    }
  }

  public func choice<Choice: CaseIterable & RawRepresentable<String>>(_ key: String) -> Choice? {
    choice(key, among: Choice.allCases.map(\.rawValue)).flatMap(Choice.init(rawValue:))
  }

  private func elements(_ key: String) -> [TOML] {
    guard let value = node[key] else { return [] }
    return if case .array(let elements) = value.value { elements } else { [value] }
  }

  private func table(from node: TOML, section: Section?, header: String) -> Table? {
    guard case .table = node.value else {
      problems.add(
        "a table is needed here; start one with a line \(header) and put its keys below", at: node.keyStart)
      return nil
    }
    return Table(node, section: section, problems: problems)
  }

  private func value<Value>(of node: TOML, key: String, _ parse: (String) throws(Failure) -> Value) -> Value?
  {
    do throws(Failure) {
      switch node.value {
      case .string(let text): return try parse(text)
      case .integer(let number): return try parse(String(number))
      case .date: throw Failure("a time of day needs quotes, as in \"22:00\"")
      case .array: throw Failure("`\(key)` takes text here, not a list; remove the brackets")
      case .table, .boolean, .float: throw Failure("`\(key)` takes text; write it in quotes")
      }
    } catch {
      problems.add(error.description, at: node.start)
      return nil
    }
  }

  private static func filled(_ text: String, key: String) throws(Failure) -> String {
    guard let value = text.oneLine.trimmed.nonEmpty else {
      throw Failure("`\(key)` is empty; fill it in or remove it")
    }
    return value
  }
}
