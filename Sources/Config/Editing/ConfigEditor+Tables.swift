import Settings
import Text

/// Edits to whole tables and their keys, for the editor's other parts.
extension ConfigEditor {
  /// Each table is given as its lines.
  mutating func append(tables: [[String]]) throws(Failure) {
    guard !tables.isEmpty else { return }
    let source = SourceText(text)
    let isBlank = source.count == source.start(ofLine: 1)
    let gap: [String] = isBlank ? [] : source[source.count - 1] == "\n" ? [""] : ["", ""]
    let lines: [String] = gap + tables.flatMap { $0 + [""] }
    try apply([(source.count..<source.count, lines.joined(separator: source.newline))], to: source)
  }

  /// In one edit, and each under the name that an error gives it. Comments on lines of their own stay.
  mutating func remove(_ tables: [(name: String, table: TOML)], from parent: TOML? = nil) throws(Failure) {
    guard !tables.isEmpty else { return }
    let source = SourceText(text)
    var lines: [Int] = []
    for (name, table) in tables {
      let isInline = source[source.offset(of: (parent ?? table).start)] == "{"
      guard !isInline else {
        throw Failure(
          "`\(parent?.key ?? name)` is written as one inline table, which cannot be edited safely; remove `\(name)` by hand"
        )
      }
      let own: Set<Int> = Self.lines(of: table)
      lines += own
      // The blank line that set the table apart goes with it.
      let above: Int = (own.min() ?? 0) - 1
      if above >= 1, source.line(above).allSatisfy(\.isWhitespace),
        source.line((own.max() ?? above) + 1).allSatisfy(\.isWhitespace)
      {
        lines.append(above)
      }
    }
    try apply(lines.map { (source.start(ofLine: $0)..<source.start(ofLine: $0 + 1), "") }, to: source)
  }

  /// `value` is in TOML. The table at `path` is made if there is none.
  mutating func set(_ key: String, to value: String, at path: [String]) throws(Failure) {
    guard let table = path.reduce(root, { $0?[$1] }) else {
      return try append(tables: [["[\(path.map(\.tomlKey).joined(separator: "."))]", "\(key) = \(value)"]])
    }
    try set(key, to: value, in: table)
  }

  mutating func set(_ key: String, to value: String, in table: TOML) throws(Failure) {
    try set(key, to: value, in: [table])
  }

  /// As one edit, since each is followed by a reading of the whole config.
  mutating func set(_ key: String, to value: String, in tables: [TOML]) throws(Failure) {
    guard !tables.isEmpty else { return }
    let source = SourceText(text)
    try apply(tables.map { Self.edit(setting: key, to: value, in: $0, of: source) }, to: source)
  }

  private static func edit(setting key: String, to value: String, in table: TOML, of source: SourceText)
    -> (range: Range<Int>, text: String)
  {
    if let old = table[key] { return (source.offset(of: old.start)..<source.offset(of: old.end), value) }
    let (start, setting) = (source.offset(of: table.start), "\(key) = \(value)")
    if source[start] == "{" {
      return (start + 1..<start + 1, " \(setting)\(table.children.isEmpty ? " " : ",")")
    }
    // Its first key shows the indent, or the dotted prefix of a table that has no header.
    let first: TOML? = table.children.first.flatMap {
      source[source.offset(of: $0.start)] == "[" && $0.start <= $0.keyStart ? nil : $0
    }
    let prefix: String =
      first.map { source[source.start(ofLine: $0.keyStart.line)..<source.offset(of: $0.keyStart)] } ?? ""
    let end: Int = source.endOfLine(
      at: source[start] == "[" ? start : source.offset(of: (first ?? table).end))
    return (end..<end, source.newline + prefix + setting)
  }

  /// The tables of a `[[key]]` array, or the single `[key]`.
  func tables(_ key: String) -> [TOML] {
    guard let node = root[key] else { return [] }
    return if case .array(let elements) = node.value { elements } else { [node] }
  }

  private static func lines(of node: TOML) -> Set<Int> {
    let first: Int = node.keyStart.line
    guard case .table(let members) = node.value else { return Set(first...node.end.line) }
    return members.reduce([first]) { $0.union(lines(of: $1)) }
  }
}
