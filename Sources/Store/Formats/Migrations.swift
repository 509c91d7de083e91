import Glibc
import Text

/// Brings a state file to the newest format.
enum Migrations {
  enum Step {
    case script(String)
    case fifthFormat

    func run(on database: Database) throws(StoreError) {
      switch self {
      case .script(let script): try database.execute(script: script)
      case .fifthFormat: try FifthFormat.migrate(database)
      }
    }
  }

  /// "Nbel", which marks the file as newsbell's.
  static let applicationID: Int = 0x4E62_656C
  /// What stands between the file's name and the format's number in the name of the copy from before a migration.
  static let copyInfix: String = ".format-"

  /// Each leads to the format of its number, from 1. A released step is never edited: add another.
  static let steps: [Step] = EarlyFormats.steps.map(Step.script) + [.fifthFormat]

  /// Makes an empty file's tables as they were in `format`.
  static func create(format: Int = steps.count, in database: Database) throws(StoreError) {
    try database.transaction { () throws(StoreError) in
      // Another process may have done it while this one waited for the lock.
      guard try version(of: database) == 0 else { return }
      var missing: ArraySlice<Step> = steps.prefix(format)
      // The fifth step makes every table anew, so an empty file can start from those.
      if format >= 5 {
        try database.execute(script: Schema.tables)
        try database.rebuildDerived()
        missing.removeFirst(5)
      }
      for step in missing { try step.run(on: database) }
      try database.execute(
        script: "PRAGMA application_id = \(applicationID); PRAGMA user_version = \(format)")
    }
  }

  /// Runs the missing steps as one transaction, so that a kill leaves the old format whole. Returns whether it did.
  @discardableResult
  static func apply(_ steps: [Step] = steps, to database: Database, keepingCopy: Bool = false)
    throws(StoreError) -> Bool
  {
    if try version(of: database, newest: steps.count) == 0 { try create(in: database) }
    guard try version(of: database, newest: steps.count) < steps.count else { return false }
    // With foreign keys on, dropping an old table would delete the rows that refer to it.
    try database.with("foreign_keys", "OFF", restoring: "ON") { () throws(StoreError) in
      try database.transaction { () throws(StoreError) in
        let current: Int = try version(of: database, newest: steps.count)
        guard current < steps.count else { return }
        if keepingCopy { try copy(database.path, format: current) }
        for step in steps[current...] { try step.run(on: database) }
        try database.execute(script: "PRAGMA user_version = \(steps.count)")
      }
    }
    try database.execute(script: "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
    return true
  }

  /// Refuses a file that is another program's, or a later release's.
  static func version(of database: Database, newest: Int = steps.count) throws(StoreError) -> Int {
    let facts: [(version: Int, owner: Int, tables: Int)] = try database.rows(
      "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    ) { ($0.next(), $0.next(), $0.next()) }
    guard let (version, owner, tables) = facts.first else { return 0 }
    try check(
      version: version, isOurs: owner == applicationID || tables == 0, at: database.path, newest: newest)
    return version
  }

  static func check(version: Int, isOurs: Bool, at path: String, newest: Int = steps.count) throws(StoreError)
  {
    guard version <= newest else {
      throw StoreError(
        "the state file \(path) is from a newer newsbell (format \(version); this one knows \(newest)) "
          + "and was left untouched; upgrade newsbell, or give --state another file")
    }
    guard version >= 0, isOurs else {
      throw StoreError(
        "\(path) is another program's database and was left untouched; give --state another file")
    }
  }

  /// VACUUM cannot run inside a transaction, so a second connection reads while the first holds the write lock.
  private static func copy(_ path: String, format: Int) throws(StoreError) {
    let target: String = File.resolvingLinks(path) + copyInfix + String(format)
    let draft: String = target + ".new"
    unlink(draft)
    try Database.createFile(at: draft)
    do {
      try Database(path: path).run("VACUUM INTO \(draft)")
      try Database.moveFile(from: draft, to: target)
    } catch {
      unlink(draft)
      throw error
    }
  }
}
