import Text

/// Collects faults while a config is read, so that all can be listed at once.
public final class Problems {
  private struct Problem {
    let position: TOML.Position
    let message: () -> String
    let excerpt: [String]
  }

  private static let shownLimit: Int = 100

  /// What to say of a key that does not belong in a section.
  private let advice: (_ key: String, Section) -> String
  private let path: String
  private var found: [Problem] = []

  public init(
    path: String, advice: @escaping (String, Section) -> String = { key, _ in "unknown key `\(key)`" }
  ) {
    self.path = path
    self.advice = advice
  }

  /// `excerpt` lines stand indented under the message, which is worded only if it comes to be shown.
  /// It is kept until then, so it must not refer to these problems or to a `Table`, which holds them.
  public func add(
    _ message: @autoclosure @escaping () -> String, at position: TOML.Position, excerpt: [String] = []
  ) {
    found.append(Problem(position: position, message: message, excerpt: excerpt))
  }

  func add(strayKey node: TOML, in section: Section) {
    let (advice, key) = (advice, node.key)
    add(advice(key, section), at: node.keyStart)
  }

  public var error: ConfigError {
    let entries: [String] = found.sorted { $0.position < $1.position }.prefix(Self.shownLimit).map(entry)
    let hidden = found.count - entries.count
    return ConfigError(
      entries: entries + (hidden > 0 ? ["\(path): and \(hidden.counting("more error"))"] : []))
  }

  public func throwIfAny() throws(ConfigError) {
    if !found.isEmpty { throw error }
  }

  private func entry(for problem: Problem) -> String {
    let message: String = problem.message().shortened(toBytes: 600).terminalSafe
    let headline = "\(path):\(problem.position.line):\(problem.position.column): \(message)"
    return ([headline] + problem.excerpt.map { "    " + $0 }).joined(separator: "\n")
  }
}
