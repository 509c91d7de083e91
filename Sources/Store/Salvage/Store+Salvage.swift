import FoundationEssentials
import Glibc
import Model
import Text

/// What was saved from a damaged state file.
public struct Salvage: Codable, Equatable, Sendable {
  /// Where the damaged file is kept.
  public let path: String
  /// In Unix time.
  public let time: Int
  public let saved: Int
  public let unread: Int
  public let queued: Int
  public let mutes: Int
  public let ids: Int
  /// Unread or saved stories, as far as they are known of.
  public let lost: Int

  public var summary: String {
    let counts: [String] = [
      "\(saved.grouped) saved", "\(unread.grouped) unread", queued.counting("queued story", "queued stories"),
    ]
    return "\(counts.listed()), \(mutes.counting("muted site")) and \(ids.counting("id")) were salvaged; "
      + (lost > 0
        ? "\(lost.counting("unread or saved story", "unread or saved stories")) could not be read; " : "")
      + "the damaged file is kept as \(path)"
  }
}

extension Store {
  private static var salvageFact: String { "salvage" }

  /// The last salvage, for as long as its damaged file is kept.
  public func lastSalvage() throws(StoreError) -> Salvage? {
    let text: String? = try fact(Self.salvageFact)
    let salvage: Salvage? = text.flatMap { try? JSON.decode(Salvage.self, from: Array($0.utf8)) }
    return salvage.flatMap { File.exists($0.path) ? $0 : nil }
  }

  /// Puts a new file with all that can be read in the place of a damaged one. That happens by one rename, so a kill
  /// leaves either the damaged file or the whole salvage.
  static func salvageFile(at path: String, now: Date) throws(StoreError) -> Salvage {
    let real: String = File.resolvingLinks(path)
    let draft: String = real + ".salvaged"
    var aside = "\(real).damaged-\(now.unixTime)"
    while File.exists(aside) { aside += "+" }
    let suffixes: [String] = ["", "-wal", "-shm"]
    func removeDraft() { for suffix in suffixes { unlink(draft + suffix) } }
    removeDraft()
    defer { removeDraft() }

    var salvager = try Salvager(path: real)
    let database: Database = try .connect(to: draft)
    try salvager.copy(into: database)
    func count(_ rows: SQL) throws(StoreError) -> Int {
      try database.value("SELECT count(*) FROM \(rows)") ?? 0
    }
    let salvage = try Salvage(
      path: aside, time: now.unixTime, saved: count("inbox WHERE is_saved"),
      unread: count("inbox WHERE NOT is_read"),
      queued: count("(SELECT DISTINCT story FROM deliveries WHERE \(sql: isWaiting))"),
      mutes: count("muted_sites"), ids: count("ids"), lost: salvager.lost)
    try database.run(
      "INSERT OR REPLACE INTO facts (name, value) VALUES (\(salvageFact), \(JSON.encode(salvage)))")
    database.close()

    // Some file systems have no hard links.
    if link(real, aside) != 0 { try Database.moveFile(from: real, to: aside) }
    for suffix in suffixes.dropFirst() where File.exists(real + suffix) {
      try Database.moveFile(from: real + suffix, to: aside + suffix)
    }
    try Database.moveFile(from: draft, to: real)
    return salvage
  }
}
