import FoundationEssentials
import Model
import Text

/// The state file. Its extensions each cover a few tables.
public final class Store {
  private(set) var database: Database
  /// Whether opening the file brought it from an older format.
  public private(set) var didMigrate: Bool = false
  /// Set once this object has found the file damaged.
  public private(set) var ownSalvage: Salvage?

  private var cacheSize: Int = Database.usualCacheSize

  /// Called when a change to the inbox or the pause has been written.
  public var didChangeInbox: () -> Void = {}

  /// Opens the file, creating it and its folder if need be. `isInUse` says that a daemon has it open.
  public init(path: String, isInUse: Bool = false) throws(StoreError) {
    database = try .connect(to: path)
    if isInUse, try isInOlderFormat() {
      // A daemon of this release holds the write lock while it migrates.
      guard try !transaction(isInOlderFormat) else {
        throw StoreError(
          "an older newsbell is still running, so nothing was read or changed; restart it: systemctl --user restart newsbell"
        )
      }
    }
    didMigrate = try Migrations.apply(to: database, keepingCopy: true)
  }

  /// Opens the file for the daemon, which is its only long-lived user, and salvages it if it is damaged.
  public init(salvaging path: String, now: Date) throws(StoreError) {
    database = try Database(path: Database.memoryPath)
    do {
      database = try .connect(to: path)
      try verify()
      didMigrate = try Migrations.apply(to: database, keepingCopy: true)
    } catch  where error.isDamage {
      ownSalvage = try salvage(path, now: now)
    }
  }

  /// A store that lasts as long as the object.
  public static func inMemory() throws(StoreError) -> Store { try Store(path: Database.memoryPath) }

  /// For commands that only look: with no file yet, there is nothing to see and none is made.
  public static func reading(path: String, isInUse: Bool) throws(StoreError) -> Store {
    File.exists(path) ? try Store(path: path, isInUse: isInUse) : try inMemory()
  }

  /// Whether the file was deleted or moved. Nobody else would then see what is written, so transactions fail.
  public var hasMoved: Bool { database.hasMoved }

  public func transaction<Value>(_ body: () throws(StoreError) -> Value) throws(StoreError) -> Value {
    try database.transaction(body)
  }

  /// A transaction that is on the disk when it returns, along with all before it. Others may be lost to a power cut.
  public func durably(_ body: () throws(StoreError) -> Void) throws(StoreError) {
    try database.with("synchronous", "FULL", restoring: "NORMAL") { () throws(StoreError) in
      try transaction(body)
    }
  }

  /// A transaction that touches so many `stories`. Thousands would push each other's pages out of the usual cache.
  public func transaction(over stories: Int, _ body: () throws(StoreError) -> Void) throws(StoreError) {
    guard stories > 500 else { return try transaction(body) }
    try database.with("cache_size", "-49152", restoring: "-\(cacheSize)") { () throws(StoreError) in
      try transaction(body)
    }
  }

  /// Reads every page, and throws if one is damaged.
  public func verify() throws(StoreError) {
    guard try database.value("PRAGMA quick_check(1)") == "ok" else {
      throw StoreError(
        "the state file \(database.path) is damaged; when `newsbell run` starts, it salvages all that can be read",
        isDamage: true)
    }
  }

  /// For a file that has proved damaged while in use.
  public func salvage(now: Date) throws(StoreError) { ownSalvage = try salvage(database.path, now: now) }

  /// Folds the write-ahead log into the file, so that a stopped newsbell leaves one whole file behind.
  public func close() {
    database.close()
  }

  public func releaseMemory() {
    database.releaseMemory()
  }

  /// For the daemon, whose rounds come back to the same pages, and which calls `releaseMemory` after each.
  public func enlargeCache() throws(StoreError) {
    cacheSize = 12_288
    try database.setCacheSize(inKiB: cacheSize)
  }

  func noteInboxChange() { database.onceCommitted(didChangeInbox) }

  func fact<Value: Column>(_ name: String) throws(StoreError) -> Value? {
    try database.value("SELECT value FROM facts WHERE name = \(name)")
  }

  func setFact(_ name: String, to value: (some Column)?) throws(StoreError) {
    try database.run(
      value == nil
        ? "DELETE FROM facts WHERE name = \(name)"
        : "INSERT OR REPLACE INTO facts (name, value) VALUES (\(name), \(value))"
    )
  }

  private func isInOlderFormat() throws(StoreError) -> Bool {
    (1..<Migrations.steps.count).contains(try Migrations.version(of: database))
  }

  private func salvage(_ path: String, now: Date) throws(StoreError) -> Salvage {
    database.checkpoint()
    database.close()
    let result = Result { () throws(StoreError) in try Self.salvageFile(at: path, now: now) }
    // After a failure, such as a full disk, the damaged file is opened again, and the next fault tries anew.
    do {
      database = try .connect(to: path)
      try database.setCacheSize(inKiB: cacheSize)
    } catch {
      _ = try result.get()
      throw error
    }
    noteInboxChange()
    return try result.get()
  }
}
