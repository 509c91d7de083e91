import Glibc
import Text

/// The files behind a connection.
extension Database {
  static let memoryPath: String = ":memory:"
  /// In KiB.
  static let usualCacheSize: Int = 512

  /// Opens the file with the settings that newsbell works under, creating it and its folder if need be.
  static func connect(to path: String) throws(StoreError) -> Database {
    if path != memoryPath, !File.exists(path) { try createFile(at: path) }
    let database = try Database(path: path)
    // Nothing is written before the file is known to be ours.
    if try Migrations.version(of: database) == 0 {
      try database.execute(
        script: "PRAGMA page_size = \(RawFile.usualPageSize); PRAGMA auto_vacuum = INCREMENTAL")
    }
    // cache_spill lets a large poll keep 12 MiB of changed pages in memory, where it would write each many times.
    // secure_delete leaves no hidden secret in a free page, and no deleted row for a salvage to bring back.
    try database.execute(
      script: """
        PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
        PRAGMA cache_spill = 3000; PRAGMA wal_autocheckpoint = 3000;
        PRAGMA journal_size_limit = 16777216;
        """)
    try database.setCacheSize(inKiB: usualCacheSize)
    return database
  }

  func setCacheSize(inKiB size: Int) throws(StoreError) {
    try execute(script: "PRAGMA cache_size = -\(size)")
  }

  /// SQLite would make the file readable by all.
  static func createFile(at path: String) throws(StoreError) {
    do throws(Failure) {
      try File.makeFolder(File.folder(of: path))
      let descriptor: Int32 = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0o600)
      guard descriptor >= 0 else { throw Failure("cannot create the state file \(path)", errno: errno) }
      Glibc.close(descriptor)
    } catch {
      throw StoreError("\(error); make the folder writable, or give --state another file")
    }
  }

  /// For a file that no connection has open. It is on the disk before it gets its new name.
  static func moveFile(from path: String, to target: String) throws(StoreError) {
    let descriptor: Int32 = open(path, O_RDONLY | O_CLOEXEC)
    defer { Glibc.close(descriptor) }
    guard descriptor >= 0, fsync(descriptor) == 0, rename(path, target) == 0 else {
      throw StoreError(
        "\(Failure("cannot move \(path) to \(target)", errno: errno)); check its folder and its disk")
    }
  }
}
