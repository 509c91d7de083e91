import Text

/// One edit: the lines that it changed, and those above and below them.
public struct Patch: Equatable, Sendable {
  fileprivate let old: [String]
  fileprivate let new: [String]
  fileprivate let above: [String]
  fileprivate let below: [String]

  /// Nil if the texts are the same.
  public init?(from before: String, to after: String) {
    let (old, new) = (before.lines, after.lines)
    guard old != new else { return nil }
    let head: Int = zip(old, new).prefix { $0 == $1 }.count
    let tail: Int = zip(old.dropFirst(head).reversed(), new.dropFirst(head).reversed()).prefix { $0 == $1 }
      .count
    self.old = Array(old[head..<old.count - tail])
    self.new = Array(new[head..<new.count - tail])
    above = Array(new[..<head])
    below = new.suffix(tail)
  }
}

extension ConfigEditor {
  /// Takes an edit back, and keeps what has been changed elsewhere in the file since.
  public mutating func revert(_ patch: Patch) throws(Failure) {
    let (left, lines): ([String], [String]) = (patch.above + patch.new + patch.below, text.lines)
    let span: Range<Int> = patch.above.count..<patch.above.count + patch.new.count
    // Where each line that the edit left is now, if it is still there.
    let difference: CollectionDifference<String> = lines.difference(from: left)
    let (removed, inserted) = (
      Set(difference.removals.map(\.offset)), Set(difference.insertions.map(\.offset))
    )
    let places: [Int: Int] = Dictionary(
      uniqueKeysWithValues: zip(
        left.indices.filter { !removed.contains($0) }, lines.indices.filter { !inserted.contains($0) }))
    // Lines that were only removed go back before the line that followed them, and so into no other table.
    let start: Int = (span.lowerBound..<left.count).lazy.compactMap { places[$0] }.first ?? lines.count
    guard span.allSatisfy({ places[$0] == start + $0 - span.lowerBound }) else {
      throw Failure(
        "that part of the config has been changed since, so it cannot be taken back; edit it by hand")
    }
    let restored: String = (lines[..<start] + patch.old + lines[(start + span.count)...]).joined()
    let source = SourceText(text)
    try apply([(0..<source.count, restored)], to: source)
  }
}

extension String {
  /// Each with its line feed.
  fileprivate var lines: [String] {
    let pieces: [String] = utf8.split(separator: 0x0A, omittingEmptySubsequences: false).map {
      String(decoding: $0, as: UTF8.self)
    }
    return pieces.dropLast().map { $0 + "\n" } + pieces.suffix(1).filter { !$0.isEmpty }
  }
}

extension CollectionDifference.Change {
  fileprivate var offset: Int {
    switch self {
    case .insert(let offset, _, _), .remove(let offset, _, _): offset
    }
  }
}
