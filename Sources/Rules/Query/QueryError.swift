import Text

/// A query that cannot be read, and where.
public struct QueryError: Error, Equatable, CustomStringConvertible {
  public let message: String
  public let query: String
  /// In characters from the query's start.
  public let offset: Int

  /// The query, and under it a caret at the fault.
  public var excerpt: [String] {
    let skipped: Int = max(0, offset - 60)
    let before: String =
      (skipped > 0 ? "…" : "") + String(query.prefix(offset).dropFirst(skipped)).terminalSafe
    let after = String(query.dropFirst(offset).prefix(200)).terminalSafe.fitted(to: 40)
    return [before + after, String(repeating: " ", count: before.width) + "^"]
  }

  public var description: String { ([message] + excerpt.map { "    " + $0 }).joined(separator: "\n") }
}
