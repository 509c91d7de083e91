/// What the file says of its own tables.
extension Database {
  /// Those of a `type` such as "table" or "index", apart from SQLite's own.
  func names(of type: String) throws(StoreError) -> [String] {
    try rows("SELECT name FROM sqlite_master WHERE type = \(type) AND name NOT GLOB 'sqlite_*'") { $0.next() }
  }

  func dropAll(_ type: StaticString) throws(StoreError) {
    for name in try names(of: type.description) { try run("DROP \(sql: type) \(name: name)") }
  }

  /// The columns whose declared type matches a GLOB pattern.
  func columns(ofType pattern: String) throws(StoreError) -> [(table: String, column: String)] {
    try rows(
      """
      SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
      WHERE tables.type = 'table' AND tables.rootpage > 0 AND columns.type GLOB \(pattern)
      """
    ) { ($0.next(), $0.next()) }
  }

  /// Runs `body` with a pragma set otherwise.
  func with(
    _ pragma: StaticString, _ value: String, restoring usual: String,
    _ body: () throws(StoreError) -> Void
  ) throws(StoreError) {
    try execute(script: "PRAGMA \(pragma) = \(value)")
    let result = Result(catching: body)
    try execute(script: "PRAGMA \(pragma) = \(usual)")
    try result.get()
  }
}
