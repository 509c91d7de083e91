import Foundation

/// A state file as a disk or a person with `sqlite3` would treat it.
public struct StateFile {
  public static let pageSize = 4_096

  public let path: String

  public init(path: String) {
    self.path = path
  }

  public var pageCount: Int { (FileManager.default.contents(atPath: path)?.count ?? 0) / Self.pageSize }

  /// The lines that the `sqlite3` program prints.
  @discardableResult
  public func query(_ sql: String) throws -> [String] {
    let (process, output) = (Process(), Pipe())
    process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
    process.arguments = ["sqlite3", path, sql]
    process.standardOutput = output
    try process.run()
    let text = String(decoding: output.fileHandleForReading.readDataToEndOfFile(), as: UTF8.self)
    process.waitUntilExit()
    guard process.terminationStatus == 0 else { throw CocoaError(.fileReadCorruptFile) }
    return text.split(separator: "\n").map(String.init)
  }

  /// The pages that hold nothing of their own: those of indexes, and those that only lead to a table's rows.
  public func pagesWithoutRows() throws -> [Int] {
    try query(
      """
      SELECT pageno FROM dbstat JOIN sqlite_master AS tree USING (name)
      WHERE type = 'index' OR pagetype = 'internal' AND sql NOT LIKE '%WITHOUT ROWID'
      """
    ).compactMap(Int.init)
  }

  /// Pages count from 1.
  public func zero(page: Int) throws {
    let file = try FileHandle(forWritingTo: URL(fileURLWithPath: path))
    try file.seek(toOffset: UInt64((page - 1) * Self.pageSize))
    try file.write(contentsOf: Data(count: Self.pageSize))
    try file.close()
  }
}

/// A folder that goes with the object. It is in memory where that can be, since each delivery waits for the disk.
public final class ScratchFolder: Sendable {
  public let path: String

  public init() throws {
    let parent = FileManager.default.isWritableFile(atPath: "/dev/shm") ? "/dev/shm/" : NSTemporaryDirectory()
    path = parent + "newsbell-" + UUID().uuidString
    try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
  }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  public var state: StateFile { StateFile(path: path + "/state.db") }

  public var names: [String] { ((try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []).sorted() }
}
