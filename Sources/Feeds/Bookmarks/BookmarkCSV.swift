import Text

/// A table with a `url` column, as Pocket, Instapaper and Raindrop export it or a spreadsheet saves it.
enum BookmarkCSV {
  private static let delimiters: [UInt8] = Array(",;\t|".utf8)
  /// A spreadsheet may have a title above its header.
  private static let headerRows: Int = 10
  private static let dateColumns: [String] = ["time_added", "timestamp", "created", "time", "date"]

  static func parse(_ bytes: [UInt8]) throws(Failure) -> [Bookmark] {
    for delimiter in delimiters {
      var rows = Rows(bytes: bytes, delimiter: delimiter)
      for _ in 0..<headerRows {
        // With the wrong delimiter, quotes may well seem broken.
        guard let row = try? rows.next() else { break }
        let header: [String] = row.map { $0.trimmed.lowercased() }
        if let url = header.firstIndex(of: "url") {
          return try bookmarks(in: &rows, under: header, urlColumn: url)
        }
      }
    }
    throw Failure(
      "line 1 starts neither HTML nor a CSV table with a `url` column; export the bookmarks as one of those")
  }

  private static func bookmarks(in rows: inout Rows, under header: [String], urlColumn: Int) throws(Failure)
    -> [Bookmark]
  {
    let titleColumn: Int? = header.firstIndex(of: "title")
    let dateColumn: Int? = dateColumns.lazy.compactMap(header.firstIndex).first
    var bookmarks: [Bookmark] = []
    while let row = try rows.next() {
      func field(_ column: Int?) -> String? { column.flatMap { row.dropFirst($0).first } }
      guard row.contains(where: { !$0.trimmed.isEmpty }) else { continue }
      let isCutShort = row.count < header.count && rows.hasEndedMidLine
      guard !isCutShort, let address = field(urlColumn),
        row.dropFirst(header.count).allSatisfy(\.trimmed.isEmpty)
      else {
        throw Failure(
          "line \(rows.line) has \(row.count.counting("field")), and the header \(header.count); export it again, or put quotes around a title that has the delimiter"
        )
      }
      bookmarks.append(Bookmark(address: address, title: field(titleColumn), date: field(dateColumn)))
    }
    return bookmarks
  }
}

/// RFC 4180, with any delimiter and line end.
private struct Rows {
  private static let quote: UInt8 = UInt8(ascii: "\"")

  let bytes: [UInt8]
  let delimiter: UInt8
  private var position: Int = 0
  private var rowStart: Int = 0

  init(bytes: [UInt8], delimiter: UInt8) {
    self.bytes = bytes
    self.delimiter = delimiter
  }

  /// Where the last row began.
  var line: Int { bytes.line(at: rowStart) }

  var hasEndedMidLine: Bool { position == bytes.count }

  mutating func next() throws(Failure) -> [String]? {
    while position < bytes.count, isLineEnd(bytes[position]) { position += 1 }
    guard position < bytes.count else { return nil }
    rowStart = position
    var row: [String] = [try field()]
    while position < bytes.count, bytes[position] == delimiter {
      position += 1
      row.append(try field())
    }
    return row
  }

  private mutating func field() throws(Failure) -> String {
    skipSpaces()
    guard position < bytes.count, bytes[position] == Self.quote else {
      let plain: ArraySlice<UInt8> = bytes[position...].prefix { !endsField($0) }
      position = plain.endIndex
      return String(decoding: plain, as: UTF8.self)
    }
    var text: [UInt8] = []
    // Two quotes in a row stand for one.
    repeat {
      guard let end = bytes.index(of: Self.quote, from: position + 1) else { throw brokenQuote }
      text += bytes[position + 1...end]
      position = end + 1
    } while position < bytes.count && bytes[position] == Self.quote
    skipSpaces()
    guard position == bytes.count || endsField(bytes[position]) else { throw brokenQuote }
    return String(decoding: text.dropLast(), as: UTF8.self)
  }

  private var brokenQuote: Failure {
    Failure(
      "line \(line) has a quote that is not closed at the end of its field; close it, and write a quote inside as two"
    )
  }

  private mutating func skipSpaces() {
    while position < bytes.count, bytes[position] == UInt8(ascii: " ") { position += 1 }
  }

  private func isLineEnd(_ byte: UInt8) -> Bool { byte == 0x0A || byte == 0x0D }
  private func endsField(_ byte: UInt8) -> Bool { byte == delimiter || isLineEnd(byte) }
}
