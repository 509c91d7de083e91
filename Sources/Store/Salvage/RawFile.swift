import Glibc
import Text

/// Owns a descriptor of a SQLite file, and reads the records of single pages as sqlite.org/fileformat.html lays them
/// out. SQLite itself gives up on a whole table at its first bad page, and its recovery extension is not in the library.
final class RawFile {
  /// A row of a table, or an entry of an index. In a table with rowids, the rowid is the last value.
  typealias Record = [SQL.Value]

  struct Page {
    /// Whether it is of an index or of a table without rowids, which are laid out alike.
    let isIndex: Bool
    var children: [Int] = []
    var records: [Record] = []
    /// False if one of its records went on in a page that cannot be read.
    var isWhole: Bool = true
  }

  static let usualPageSize: Int = 4_096
  private static let headerSize: Int = 100

  /// Both are nil if the file's header is lost.
  private(set) var userVersion: Int?
  private(set) var applicationID: Int?
  private(set) var pageCount: Int = 0
  private var pageSize: Int = usualPageSize
  private let descriptor: Int32

  init(path: String) throws(StoreError) {
    descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw StoreError(Failure("cannot read \(path)", errno: errno).description) }
    if var header = read(page: 1), header.take(16)?.elementsEqual("SQLite format 3\0".utf8) == true {
      if let size = header.integer(ofBytes: 2), size >= 512, size.nonzeroBitCount == 1 { pageSize = size }
      header.offset = 60
      userVersion = header.integer(ofBytes: 4)
      header.offset = 68
      applicationID = header.integer(ofBytes: 4)
    }
    pageCount = Int(lseek(descriptor, 0, SEEK_END)) / pageSize
  }

  deinit { close(descriptor) }

  /// Nil if it is no sound page of a table or an index. Pages count from 1.
  func page(_ number: Int) -> Page? {
    guard var header = read(page: number) else { return nil }
    header.offset = number == 1 ? Self.headerSize : 0
    guard let type = header.integer(ofBytes: 1), [2, 5, 10, 13].contains(type), header.take(2) != nil,
      let cellCount = header.integer(ofBytes: 2), header.take(3) != nil
    else { return nil }
    let isInterior = type < 10
    var page = Page(isIndex: type == 2 || type == 10)
    if isInterior, let last = header.integer(ofBytes: 4) { page.children.append(last) }
    for _ in 0..<cellCount {
      var cell: Cursor = header
      guard let start = header.integer(ofBytes: 2), start >= header.offset else { return nil }
      cell.offset = start
      if isInterior, let child = cell.integer(ofBytes: 4) { page.children.append(child) }
      // An interior page of a table has only the rowids that lead to its rows.
      if isInterior, !page.isIndex { continue }
      if let record = record(in: &cell, isIndex: page.isIndex) {
        page.records.append(record)
      } else {
        page.isWhole = false
      }
    }
    return page
  }

  private func record(in cell: inout Cursor, isIndex: Bool) -> Record? {
    guard let size = cell.varint(), (1...pageCount * pageSize).contains(size) else { return nil }
    let rowid: Int? = isIndex ? nil : cell.varint()
    guard let payload = payload(ofSize: size, in: &cell, isIndex: isIndex) else { return nil }
    var (types, body) = (Cursor(payload), Cursor(payload))
    guard let headerSize = types.varint(), body.take(headerSize) != nil else { return nil }
    var record: Record = []
    while types.offset < headerSize {
      guard let type = types.varint(), let value = body.value(ofSerialType: type) else { return nil }
      record.append(value)
    }
    guard body.offset == size else { return nil }
    return record + (rowid.map { [$0.stored] } ?? [])
  }

  /// What does not fit in the cell goes on in a chain of overflow pages.
  private func payload(ofSize size: Int, in cell: inout Cursor, isIndex: Bool) -> [UInt8]? {
    let mostInCell: Int = isIndex ? (pageSize - 12) * 64 / 255 - 23 : pageSize - 35
    guard size > mostInCell else { return cell.take(size).map(Array.init) }
    let leastInCell: Int = (pageSize - 12) * 32 / 255 - 23
    let remainder: Int = leastInCell + (size - leastInCell) % (pageSize - 4)
    guard var payload = cell.take(remainder <= mostInCell ? remainder : leastInCell).map(Array.init) else {
      return nil
    }
    var next: Int? = cell.integer(ofBytes: 4)
    while payload.count < size {
      // The last columns are the long texts, so a row whose end is lost is still worth having.
      guard let number = next, var overflow = read(page: number) else {
        return payload + repeatElement(0, count: size - payload.count)
      }
      next = overflow.integer(ofBytes: 4)
      payload += overflow.take(min(size - payload.count, pageSize - 4)) ?? []
    }
    return payload
  }

  /// Nil past the file's end, and on a bad sector.
  private func read(page number: Int) -> Cursor? {
    var bytes: [UInt8] = Array(repeating: 0, count: pageSize)
    guard number > 0, pread(descriptor, &bytes, pageSize, (number - 1) * pageSize) == pageSize else {
      return nil
    }
    return Cursor(bytes)
  }
}

/// Reads SQLite's encodings from bytes that may be anything. Each gives nil where the bytes run out.
private struct Cursor {
  private let bytes: [UInt8]
  var offset: Int = 0

  init(_ bytes: [UInt8]) {
    self.bytes = bytes
  }

  mutating func take(_ count: Int) -> ArraySlice<UInt8>? {
    guard count >= 0, count <= bytes.count - offset else { return nil }
    offset += count
    return bytes[offset - count..<offset]
  }

  /// Big-endian.
  mutating func integer(ofBytes count: Int) -> Int? { take(count)?.reduce(0) { $0 << 8 | Int($1) } }

  /// Seven bits a byte while the high bit is set, and all eight of a ninth.
  mutating func varint() -> Int? {
    var value = 0
    for _ in 0..<8 {
      guard let byte = integer(ofBytes: 1) else { return nil }
      value = value << 7 | byte & 0x7F
      if byte < 0x80 { return value }
    }
    return integer(ofBytes: 1).map { value << 8 | $0 }
  }

  /// newsbell's own tables hold no floats and no blobs, so those are read as null.
  mutating func value(ofSerialType type: Int) -> SQL.Value? {
    switch type {
    case 0: return .null
    case 1...6:
      let count: Int = [1, 2, 3, 4, 6, 8][type - 1]
      let spareBits: Int = 64 - 8 * count
      return integer(ofBytes: count).map { (($0 << spareBits) >> spareBits).stored }
    case 7: return take(8).map { _ in .null }
    case 8, 9: return (type - 8).stored
    case 12... where type.isMultiple(of: 2): return take((type - 12) / 2).map { _ in .null }
    case 13...:
      return take((type - 13) / 2).map { .text(String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self)) }
    default: return nil
    }
  }
}
