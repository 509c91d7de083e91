import Rules
import Settings

extension Table {
  /// A query, as a rule with every default.
  func rule(_ key: String, topics: TopicCatalog) -> Rule? {
    guard let text = parsed(key, { $0 }), let node = node[key] else { return nil }
    // TOML reads "\b" as a backspace, so the regex would load and then never match.
    guard !text.utf8.contains(0x08) else {
      report("\\b means a backspace between double quotes; put this query in 'single quotes'", at: key)
      return nil
    }
    do {
      return try Rule(when: text, topics: topics)
    } catch {
      problems.add(error.message, at: Self.position(of: error, in: node), excerpt: error.excerpt)
      return nil
    }
  }

  /// The fault's own column, unless escapes or line breaks make the file's text differ from the query.
  private static func position(of error: QueryError, in node: TOML) -> TOML.Position {
    guard node.end.line == node.start.line,
      node.end.column - node.start.column == error.query.unicodeScalars.count + 2
    else { return node.start }
    let before = error.query.prefix(error.offset).unicodeScalars.count
    return TOML.Position(line: node.start.line, column: node.start.column + 1 + before)
  }
}
