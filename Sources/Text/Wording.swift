extension Int {
  /// The number with commas between thousands.
  public var grouped: String {
    var digits: [Character] = Array(String(magnitude))
    for index in stride(from: digits.count - 3, to: 0, by: -3) { digits.insert(",", at: index) }
    return (self < 0 ? "-" : "") + String(digits)
  }

  /// "1 point", "2 points".
  public func counting(_ singular: String, _ plural: String? = nil) -> String {
    "\(grouped) \(self == 1 ? singular : plural ?? singular + "s")"
  }

  /// "1 story", "2 stories".
  public var stories: String { counting("story", "stories") }
}

extension Collection<String> {
  /// "a, b and c", or past `limit` items "a, b and 7 more".
  public func listed(_ conjunction: String = "and", limit: Int = .max) -> String {
    let items: [String] = count > limit ? prefix(limit) + ["\((count - limit).grouped) more"] : Array(self)
    guard let last = items.last, items.count > 1 else { return items.joined() }
    return "\(items.dropLast().joined(separator: ", ")) \(conjunction) \(last)"
  }
}

extension String {
  /// The candidate that this was most likely meant to be, if any is close.
  public func nearest(among candidates: some Sequence<String>) -> String? {
    guard utf8.count <= 64 else { return nil }
    let typed: [Character] = Array(lowercased())
    let tolerance: Int = Swift.max(1, (typed.count + 1) / 3)
    let scored: [(candidate: String, distance: Int)] = candidates.map { candidate in
      let known: [Character] = Array(candidate.lowercased())
      let distance: Int = editDistance(typed, known)
      let isAbbreviation = typed.count >= 3 && known.starts(with: typed)
      return (candidate, isAbbreviation ? Swift.min(distance, tolerance) : distance)
    }
    return scored.filter { $0.distance <= tolerance }.min { $0.distance < $1.distance }?.candidate
  }

  /// Whether it differs from `original` by no more than a slip or two of the fingers. Numbers and short words are
  /// what tell one release or part from the next, so they must be the same.
  public func mendsTypo(in original: String) -> Bool {
    func words(_ text: String) -> [Substring] { text.lowercased().split { !$0.isLetter && !$0.isNumber } }
    let (new, old): ([Substring], [Substring]) = (words(self), words(original))
    guard filter(\.isNumber) == original.filter(\.isNumber), utf8.count <= 400 else { return false }
    if new.joined().elementsEqual(old.joined()) { return true }
    let changed: [(Substring, Substring)] = zip(new, old).filter { $0 != $1 }
    return new.count == old.count && changed.count <= 2 && changed.count < new.count
      && changed.allSatisfy {
        Swift.min($0.count, $1.count) >= 3 && editDistance(Array($0), Array($1)) <= ($0.count < 8 ? 1 : 2)
      }
  }

  /// "did you mean `x`?" for the nearest candidate, or else the choice among them all.
  public func suggestion(among candidates: [String]) -> String {
    nearest(among: candidates).map { "did you mean `\($0)`?" } ?? "use \(candidates.listed("or", limit: 20))"
  }
}

/// Counts insertions, deletions, replacements and swaps of neighbours.
private func editDistance(_ first: [Character], _ second: [Character]) -> Int {
  var rows: [[Int]] = [Array(0...second.count)]
  for i in first.indices {
    var row: [Int] = [i + 1]
    for j in second.indices {
      var best: Int = min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (first[i] == second[j] ? 0 : 1))
      if i > 0, j > 0, first[i] == second[j - 1], first[i - 1] == second[j] {
        best = min(best, rows[i - 1][j - 1] + 1)
      }
      row.append(best)
    }
    rows.append(row)
  }
  return rows[first.count][second.count]
}
