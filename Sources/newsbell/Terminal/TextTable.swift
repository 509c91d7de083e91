import Text

/// Aligned columns that give way to fit a terminal.
struct TextTable {
  struct Column {
    let heading: String
    var isRightAligned: Bool = false
    /// How narrow it may be cut; nil for not at all.
    var narrowest: Int?
    /// Whether it is left out when cutting is not enough. The rightmost go first.
    var isOptional: Bool = false
  }

  typealias Row = [StyledText]

  private static let gap: Int = 2
  /// A table with no more rows than this is kept while it is measured.
  private static let keptRows: Int = 500

  let columns: [Column]
  let rows: [Row]

  /// Returns how many rows there were. `scan` hands over each in turn; for a long table it is called twice, so that
  /// the rows are never all in memory. Columns with nothing in them are left out.
  static func write(
    columns: [Column], width limit: Int?, to print: @escaping (StyledText) -> Void,
    scan: (_ visit: (Row) -> Void) throws -> Void
  ) rethrows -> Int {
    var (widest, kept, count): ([Int], [Row], Int) = (columns.map { _ in 0 }, [], 0)
    try scan { row in
      widest = zip(widest, row).map { max($0, $1.width) }
      count += 1
      if count <= keptRows { kept.append(row) }
    }
    let natural: [Int] = zip(widest, columns).map { $0 == 0 ? 0 : max($0, $1.heading.count) }
    let widths: [Int] = limit.map { fit(natural, of: columns, to: $0) } ?? natural
    guard widths.contains(where: { $0 > 0 }) else { return count }
    func write(_ row: Row) {
      let line: StyledText = line(of: row, in: columns, widths: widths)
      print(limit.map(line.fitted) ?? line)
    }
    write(columns.map { StyledText($0.heading, .faint) })
    if count == kept.count { for row in kept { write(row) } } else { try scan(write) }
    return count
  }

  private static func line(of row: Row, in columns: [Column], widths: [Int]) -> StyledText {
    let shown: [Int] = columns.indices.filter { widths[$0] > 0 }
    let used: ArraySlice<Int> = shown[...(shown.lastIndex { row[$0].width > 0 } ?? 0)]
    return used.reduce(StyledText(nil)) { line, index in
      let cell: StyledText = row[index].fitted(to: widths[index])
      let padding: StyledText = spaces(widths[index] - cell.width)
      let aligned: StyledText =
        columns[index].isRightAligned ? padding + cell : index == used.last ? cell : cell + padding
      return line + spaces(index == used.first ? 0 : gap) + aligned
    }
  }

  private static func fit(_ natural: [Int], of columns: [Column], to limit: Int) -> [Int] {
    func total(_ widths: [Int]) -> Int { widths.filter { $0 > 0 }.reduce(-gap) { $0 + $1 + gap } }
    var widths: [Int] = zip(natural, columns).map { min($0, $1.narrowest ?? $0) }
    for index in columns.indices.reversed() where columns[index].isOptional && total(widths) > limit {
      widths[index] = 0
    }
    // Spare room goes to the cut columns from left to right; a lack of it comes out of the first.
    for index in columns.indices where columns[index].narrowest != nil && widths[index] > 0 {
      widths[index] = min(natural[index], max(6, widths[index] + limit - total(widths)))
    }
    return widths
  }

  private static func spaces(_ count: Int) -> StyledText {
    StyledText(String(repeating: " ", count: max(0, count)))
  }
}
