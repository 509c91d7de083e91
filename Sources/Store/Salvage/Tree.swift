/// A table or an index, as its records lie in the file.
struct Tree {
  private struct Field {
    let name: String
    /// Nil for a column that may hold either text or a number.
    let isText: Bool?
  }

  let name: String
  let table: String
  /// Its root page in a new file.
  let usualRoot: Int
  /// Whether its pages are laid out as an index's, as those of a table without rowids are too.
  private let isIndexed: Bool
  /// In the order of a record's values.
  private let fields: [Field]
  /// The names of the fields that tell one row of `table` from another.
  private let key: [String]

  var isTable: Bool { name == table }

  /// Tables first. Those of the search index are left out, since they are made anew from the inbox.
  static func all(in database: Database) throws(StoreError) -> [Tree] {
    let entries: [(name: String, table: String, root: Int)] = try database.rows(
      """
      SELECT name, tbl_name, rootpage FROM sqlite_master
      WHERE rootpage > 0 AND tbl_name NOT GLOB 'search_*' AND tbl_name NOT GLOB 'sqlite_*' ORDER BY type DESC, rowid
      """
    ) { ($0.next(), $0.next(), $0.next()) }
    return try entries.map { entry throws(StoreError) in
      try Tree(name: entry.name, table: entry.table, usualRoot: entry.root, in: database)
    }
  }

  private init(name: String, table: String, usualRoot: Int, in database: Database) throws(StoreError) {
    self.name = name
    self.table = table
    self.usualRoot = usualRoot
    let columns: [Field] = try database.rows(
      "SELECT name, iif(type = '', NULL, type = 'TEXT') FROM pragma_table_info(\(table))"
    ) { Field(name: $0.next(), isText: $0.optional()) }
    let rowid = Field(name: "rowid", isText: false)
    let indexed: [Field] = try database.rows("SELECT name FROM pragma_index_xinfo(\(name))") { row in
      let name: String? = row.optional()
      return columns.first { $0.name == name } ?? rowid
    }
    isIndexed = !indexed.isEmpty
    fields = isIndexed ? indexed : columns + [rowid]
    let primaryKey: [String] = try database.rows("SELECT name FROM pragma_index_info(\(table))") { $0.next() }
    key = primaryKey.isEmpty ? [rowid.name] : primaryKey
  }

  func fits(_ page: RawFile.Page) -> Bool { page.isIndex == isIndexed && page.records.allSatisfy(fits) }

  /// Whether the record has this tree's number of values, with text and numbers in the right places.
  private func fits(_ record: RawFile.Record) -> Bool {
    record.count == fields.count
      && zip(fields, record).allSatisfy { field, value in
        switch value {
        case .null: true
        case .integer: field.isText != true
        case .text: field.isText != false
        }
      }
  }

  /// Makes the record a row of `table`. An index's entry also fills in a row that another index has begun.
  func restore(_ record: RawFile.Record, in database: Database) throws(StoreError) {
    let names: [SQL] = fields.map { "\(name: $0.name)" }
    let values: [SQL] = record.map { "\($0)" }
    // A column that stands for the rowid is null in the record. Of the two, SQLite takes the one that is named last.
    try database.run("INSERT OR IGNORE INTO \(name: table) (\(list: names)) VALUES (\(list: values))")
    guard !isTable else { return }
    let conditions: [SQL] = zip(fields, record).filter { key.contains($0.0.name) }.map {
      "\(name: $0.name) = \($1)"
    }
    try database.run(
      """
      UPDATE OR IGNORE \(name: table) SET (\(list: names)) = (\(list: values))
      WHERE \(list: conditions, separator: " AND ")
      """)
  }
}
