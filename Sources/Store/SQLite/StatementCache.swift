import CSQLite

/// Owns a connection's prepared statements. Each holds some kilobytes, and takes longer to prepare than to run.
struct StatementCache: ~Copyable {
  private struct Entry {
    var handle: OpaquePointer?
    /// A bit for each of the last eight periods between `thin`s, set if it was used then.
    var uses: UInt8 = 0
  }

  private var entries: [String: Entry] = [:]

  deinit { for entry in entries.values { sqlite3_finalize(entry.handle) } }

  /// Returns SQLite's status too.
  mutating func statement(_ text: String, on connection: OpaquePointer?) -> (OpaquePointer?, status: Int32) {
    func prepare(_ entry: inout Entry) -> (OpaquePointer?, status: Int32) {
      entry.uses |= 1
      guard entry.handle == nil else { return (entry.handle, SQLITE_OK) }
      let status: Int32 = sqlite3_prepare_v3(
        connection, text, -1, UInt32(SQLITE_PREPARE_PERSISTENT), &entry.handle, nil)
      return (entry.handle, status)
    }
    return prepare(&entries[text, default: Entry()])
  }

  /// Keeps only the statements that are in regular use.
  mutating func thin() {
    entries = entries.compactMapValues { entry in
      let isRegular = entry.uses.nonzeroBitCount >= 3
      if !isRegular { sqlite3_finalize(entry.handle) }
      return entry.uses == 0 ? nil : Entry(handle: isRegular ? entry.handle : nil, uses: entry.uses << 1)
    }
  }
}
