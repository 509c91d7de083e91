import Text

/// Copies all that can be read of a damaged state file into an empty one.
///
/// It walks each table and index from its root. The pages that no walk reaches lay below a lost page, and their
/// records go to the broken tree whose shape they have. Rows that were on a lost page themselves are made anew from
/// the table's indexes, as far as those have their columns. So a feed or an output keeps its name, and its stories
/// and queue keep their owner.
struct Salvager {
  private let file: RawFile
  /// The root pages that the file's own list of tables still gives.
  private var roots: [String: Int] = [:]
  private var reached: Set<Int> = []
  private var broken: [Tree] = []
  /// How many unread or saved stories are known to have been on the lost pages.
  private(set) var lost: Int = 0

  init(path: String) throws(StoreError) {
    file = try RawFile(path: path)
    if let version = file.userVersion, file.applicationID != 0 {
      try Migrations.check(version: version, isOurs: file.applicationID == Migrations.applicationID, at: path)
    }
    for record in (0..<file.pageCount).lazy.compactMap({ [file] in file.page($0 + 1) }).flatMap(\.records) {
      // A row of sqlite_master has a type, a name, a table, a root page, its SQL and its rowid.
      guard record.count == 6, ["table", "index"].contains(record[0].text) else { continue }
      roots[record[1].text] = Int(stored: record[3])
    }
  }

  mutating func copy(into database: Database) throws(StoreError) {
    let format: Int = try format()
    try Migrations.create(format: format, in: database)
    let trees: [Tree] = try Tree.all(in: database)
    try database.with("foreign_keys", "OFF", restoring: "ON") { () throws(StoreError) in
      try database.transaction { () throws(StoreError) in
        try database.dropAll("trigger")
        try copy(trees, into: database)
      }
    }
    try Migrations.apply(to: database)
    lost =
      try database.value(
        "SELECT count(*) FROM inbox WHERE (is_saved OR NOT is_read) AND story NOT IN (SELECT id FROM stories)"
      ) ?? 0
    try database.transaction { () throws(StoreError) in
      try mend(database, knowsListedIDs: knowsListedIDs(in: format))
    }
  }

  /// The header's, or else the one whose tables and indexes best fit the pages where their roots would be.
  private func format() throws(StoreError) -> Int {
    if let version = file.userVersion, version > 0 { return version }
    var best: (fit: Int, format: Int) = (0, Migrations.steps.count)
    for format in 1...Migrations.steps.count {
      let empty = try Database(path: Database.memoryPath)
      try Migrations.create(format: format, in: empty)
      let fit: Int = try Tree.all(in: empty).reduce(0) { $0 + (page(root(of: $1), of: $1) == nil ? -1 : 1) }
      if fit > best.fit { best = (fit, format) }
    }
    return best.format
  }

  private func root(of tree: Tree) -> Int { roots[tree.name] ?? tree.usualRoot }

  /// Nil if the page is lost, or cannot be one of that tree.
  private func page(_ number: Int, of tree: Tree) -> RawFile.Page? {
    file.page(number).flatMap { tree.fits($0) ? $0 : nil }
  }

  private mutating func copy(_ trees: [Tree], into database: Database) throws(StoreError) {
    var pages: [String: [Int]] = [:]
    for tree in trees { pages[tree.name] = walk(tree) }
    for number in (0..<file.pageCount).map({ $0 + 1 }) where !reached.contains(number) {
      guard let page = file.page(number), !page.records.isEmpty else { continue }
      let owner: Tree? = broken.first { $0.fits(page) }
      if let owner { pages[owner.name, default: []].append(number) }
    }
    for tree in trees where tree.isTable || isBroken(tree.table) {
      for record in pages[tree.name, default: []].lazy.compactMap(file.page).flatMap(\.records) {
        try tree.restore(record, in: database)
      }
    }
  }

  /// Returns the pages that can be reached from the tree's root.
  private mutating func walk(_ tree: Tree) -> [Int] {
    var pages: [Int] = []
    var ahead: [Int] = [root(of: tree)]
    var isWhole = true
    while let number = ahead.popLast() {
      guard let page = page(number, of: tree), reached.insert(number).inserted else {
        isWhole = false
        continue
      }
      isWhole = isWhole && page.isWhole
      pages.append(number)
      ahead += page.children
    }
    if !isWhole { broken.append(tree) }
    return pages
  }

  private func isBroken(_ name: String) -> Bool { broken.contains { $0.name == name } }

  /// Whether each id that the feeds list now has been saved, from its table or from an index.
  private func knowsListedIDs(in format: Int) -> Bool {
    guard format > EarlyFormats.steps.count else { return !isBroken("seen") }
    let copies: [[String]] = [["seen", "seen_listed"], ["ids", "sqlite_autoindex_ids_1"]]
    return !copies.contains { $0.allSatisfy(isBroken) }
  }

  /// Leaves no row that refers to a lost one.
  private func mend(_ database: Database, knowsListedIDs: Bool) throws(StoreError) {
    try database.dropAll("trigger")
    let references: [(table: String, column: String, parent: String, key: String?, cascades: Bool)] =
      try database.rows(
        """
        SELECT name, "from", "table", "to", on_delete = 'CASCADE' OR name = 'seen'
        FROM sqlite_master, pragma_foreign_key_list(name) WHERE type = 'table' ORDER BY sqlite_master.rowid
        """
      ) { ($0.next(), $0.next(), $0.next(), $0.optional(), $0.next()) }
    for (table, column, parent, key, cascades) in references {
      let primaryKey: String? = try database.value("SELECT name FROM pragma_table_info(\(parent)) WHERE pk")
      let isLost: SQL =
        "\(name: column) NOT IN (SELECT \(name: key ?? primaryKey ?? "rowid") FROM \(name: parent))"
      try database.run(
        cascades
          ? "DELETE FROM \(name: table) WHERE \(isLost)"
          : "UPDATE \(name: table) SET \(name: column) = NULL WHERE \(isLost)")
    }
    try database.run(
      "DELETE FROM deliveries WHERE \(sql: Store.isWaiting) AND story NOT IN (SELECT id FROM stories)")
    try database.run(
      """
      UPDATE inbox SET (at, feed) = (SELECT last_at, feed FROM stories WHERE id = story) WHERE at = 0
      """)
    try database.run(
      """
      UPDATE feeds SET baseline = \(FeedRecord.lostScope), last_poll = listed.at, last_success = listed.at
      FROM (SELECT feed, max(first_at) AS at FROM seen GROUP BY feed) AS listed
      WHERE feeds.id = listed.feed AND last_poll IS NULL
      """)
    // An old story whose id is lost would pass for news.
    if !knowsListedIDs { try database.run("UPDATE feeds SET baseline = NULL, setup = NULL") }
    try database.rebuildDerived()
  }
}
