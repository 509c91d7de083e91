import CSQLite
import Text

/// Owns a SQLite connection.
final class Database {
  let path: String
  private var handle: OpaquePointer?
  private var statements: StatementCache = StatementCache()
  private var commitAction: (() -> Void)?
  /// Called before each statement that writes. Tests make it throw, to fail each write in turn.
  var beforeWrite: (() throws(StoreError) -> Void)?

  /// It has to come before the first connection, and only once.
  private static let setUp: Int32 = sqlite3_stop_counting_memory()

  init(path: String) throws(StoreError) {
    _ = Self.setUp
    var handle: OpaquePointer?
    let status: Int32 = sqlite3_open_v2(path, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nil)
    self.path = path
    self.handle = handle
    try check(status)
    // Reading on would leave side files as read-only as this one, which would outlast its mending.
    guard sqlite3_db_readonly(handle, "main") == 0 else {
      throw StoreError("the state file \(path) is read-only; make it writable, or give --state another file")
    }
    sqlite3_busy_timeout(handle, 5_000)
  }

  deinit { close() }

  /// Any use after this throws.
  func close() {
    statements = StatementCache()
    sqlite3_close(handle.take())
  }

  /// How many rows the last statement changed.
  var changes: Int { Int(sqlite3_changes(handle)) }

  /// Whether `path` no longer leads to the file that is open.
  var hasMoved: Bool {
    var hasMoved: Int32 = 0
    if handle != nil { sqlite3_file_control(handle, "main", SQLITE_FCNTL_HAS_MOVED, &hasMoved) }
    return hasMoved != 0
  }

  /// Runs statements that take no values.
  func execute(script: String) throws(StoreError) {
    try check(sqlite3_exec(handle, script, nil, nil, nil))
  }

  func run(_ sql: SQL) throws(StoreError) {
    try beforeWrite?()
    try scan(sql) { _ in true }
  }

  func rows<Value>(_ sql: SQL, _ read: (inout Row) -> Value) throws(StoreError) -> [Value] {
    var values: [Value] = []
    try scan(sql) { row in
      values.append(read(&row))
      return true
    }
    return values
  }

  /// The first column of the first row; nil if there is no row, or it is null.
  func value<Value: Column>(_ sql: SQL) throws(StoreError) -> Value? {
    var value: Value?
    try scan(sql) { row in
      value = row.optional()
      return false
    }
    return value
  }

  func hasRows(_ sql: SQL) throws(StoreError) -> Bool {
    try !rows(sql) { _ in true }.isEmpty
  }

  /// Visits rows one at a time, for as long as `visit` returns true.
  func scan(_ sql: SQL, _ visit: (inout Row) throws(StoreError) -> Bool) throws(StoreError) {
    let (statement, preparation): (OpaquePointer?, Int32) = statements.statement(sql.text, on: handle)
    try check(preparation)
    defer { sqlite3_reset(statement) }
    for (index, value) in zip(Int32(1)..., sql.values) {
      switch value {
      case .null: try check(sqlite3_bind_null(statement, index))
      case .integer(let number): try check(sqlite3_bind_int64(statement, index, number))
      case .text(let text):
        try check(sqlite3_bind_copied_text(statement, index, text, Int32(clamping: text.utf8.count)))
      }
    }
    while true {
      let status: Int32 = sqlite3_step(statement)
      guard status == SQLITE_ROW else { return try check(status == SQLITE_DONE ? SQLITE_OK : status) }
      var row = Row(statement: statement)
      guard try visit(&row) else { return }
    }
  }

  /// All of `body`'s writes happen, or none. Inside another transaction it joins that one.
  func transaction<Value>(_ body: () throws(StoreError) -> Value) throws(StoreError) -> Value {
    guard handle == nil || sqlite3_get_autocommit(handle) != 0 else { return try body() }
    guard !hasMoved else { throw StoreError("the state file \(path) was deleted or moved while in use") }
    try run("BEGIN IMMEDIATE")
    do {
      let value: Value = try body()
      try run("COMMIT")
      commitAction.take()?()
      return value
    } catch {
      // After some faults SQLite has rolled back by itself, and this fails harmlessly.
      sqlite3_exec(handle, "ROLLBACK", nil, nil, nil)
      throw error
    }
  }

  /// Calls `action` once others can see what has been written. A later one takes its place.
  func onceCommitted(_ action: @escaping () -> Void) {
    if handle != nil, sqlite3_get_autocommit(handle) == 0 { commitAction = action } else { action() }
  }

  /// Folds the write-ahead log into the file without reading either, so it works on a damaged file too.
  func checkpoint() { sqlite3_wal_checkpoint_v2(handle, nil, SQLITE_CHECKPOINT_TRUNCATE, nil, nil) }

  func releaseMemory() {
    statements.thin()
    var (cached, most): (Int32, Int32) = (0, 0)
    sqlite3_db_status(handle, SQLITE_DBSTATUS_CACHE_USED, &cached, &most, 0)
    // The few pages of an ordinary poll would only be read again in a minute.
    if cached > 192 << 10 { sqlite3_db_release_memory(handle) }
  }

  private func check(_ status: Int32) throws(StoreError) {
    guard status != SQLITE_OK else { return }
    let system: Int32 = sqlite3_system_errno(handle)
    let isFromSystem = system != 0 && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN)
    let cause =
      String(cString: sqlite3_errmsg(handle)) + (isFromSystem ? " (\(Failure.cause(errno: system)))" : "")
    let advice: String =
      switch status {
      case SQLITE_FULL, SQLITE_IOERR: "free some space on its disk, and check that the disk is sound"
      case SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PERM: "make the file and its folder writable"
      case SQLITE_BUSY, SQLITE_LOCKED: "close the other program that has it open"
      default: "`newsbell run` salvages a damaged file"
      }
    throw StoreError(
      "cannot use the state file \(path): \(cause); \(advice)",
      isDamage: status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
  }
}

/// The current row's columns, read from left to right.
struct Row: ~Copyable {
  private let statement: OpaquePointer?
  private var column: Int32 = 0

  fileprivate init(statement: OpaquePointer?) {
    self.statement = statement
  }

  mutating func optional<Value: Column>(_ type: Value.Type = Value.self) -> Value? {
    defer { column += 1 }
    switch sqlite3_column_type(statement, column) {
    case SQLITE_NULL: return nil
    case SQLITE_INTEGER: return Value(stored: .integer(sqlite3_column_int64(statement, column)))
    default:
      return Value(stored: .text(sqlite3_column_text(statement, column).map { String(cString: $0) } ?? ""))
    }
  }

  /// For a column that is never null.
  mutating func next<Value: Column>(_ type: Value.Type = Value.self) -> Value {
    optional() ?? Value(stored: .null)
  }
}
