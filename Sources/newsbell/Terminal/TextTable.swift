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

  private static let gap: Int = 2

  let columns: [Column]
  let rows: [[StyledText]]

  /// Columns with nothing in them are left out.
  func lines(width limit: Int?) -> [StyledText] {
    let natural: [Int] = columns.indices.map { index in
      let widest: Int = rows.map { $0[index].width }.max() ?? 0
      return widest == 0 ? 0 : max(widest, columns[index].heading.count)
    }
    let widths: [Int] = limit.map { fit(natural, to: $0) } ?? natural
    let shown: [Int] = columns.indices.filter { widths[$0] > 0 }
    guard !shown.isEmpty else { return [] }
    return ([columns.map { StyledText($0.heading, .faint) }] + rows).map { row in
      let used: ArraySlice<Int> = shown[...(shown.lastIndex { row[$0].width > 0 } ?? 0)]
      let line: StyledText = used.reduce(StyledText(nil)) { line, index in
        let cell: StyledText = row[index].fitted(to: widths[index])
        let padding: StyledText = Self.spaces(widths[index] - cell.width)
        let aligned: StyledText =
          columns[index].isRightAligned ? padding + cell : index == used.last ? cell : cell + padding
        return line + Self.spaces(index == used.first ? 0 : Self.gap) + aligned
      }
      return limit.map(line.fitted) ?? line
    }
  }

  private func fit(_ natural: [Int], to limit: Int) -> [Int] {
    func total(_ widths: [Int]) -> Int { widths.filter { $0 > 0 }.reduce(-Self.gap) { $0 + $1 + Self.gap } }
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
