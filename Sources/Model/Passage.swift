import Text

/// The part of a story that says what happened, where its title does not: the words that changed, or those around a name.
public struct Passage: Codable, Equatable, Sendable {
  /// In bytes.
  public static let limit: Int = 320
  /// How much is shown before the words that matter.
  private static let leadIn: Int = 60

  private static let mostWords: Int = 400

  public let text: String
  /// What to call it, such as "critical severity".
  public let label: String?

  public init(_ text: String, label: String? = nil) {
    self.text = text.shortened(toBytes: 4 * Self.limit).collapsingSpaces.shortened(toBytes: Self.limit)
    self.label = label?.shortened(toBytes: 80)
  }

  /// From a few words before `offset`, which is into the text's UTF-8.
  public init(of text: String, at offset: Int, label: String? = nil) {
    let before: Substring.UTF8View = text.utf8.prefix(offset)
    guard before.count > Self.leadIn else {
      self.init(text, label: label)
      return
    }
    let near: Substring.UTF8View = before.suffix(Self.leadIn).drop(while: UTF8.isContinuation)
    let start: String.Index = near.firstIndex(where: \.isASCIISpace) ?? near.startIndex
    self.init("…" + String(decoding: text.utf8[start...], as: UTF8.self).trimmed, label: label)
  }

  /// What `new` says that `old` did not. Nil if they say the same.
  public init?(changeFrom old: Story, to new: Story) {
    let (before, after) = (Self.words(of: old, inLinesNotIn: new), Self.words(of: new, inLinesNotIn: old))
    if let added = Self.insertions(in: after, since: before) {
      self.init(added)
    } else if let title = old.title, title != new.title {
      self.init("Was: " + title)
    } else if let removed = Self.insertions(in: before, since: after, context: 0) {
      self.init("Removed: " + removed.trimmingPrefix("…"))
    } else {
      return nil
    }
  }

  /// A line counts as often as it stands, since an incident may say "Investigating" twice.
  private static func words(of story: Story, inLinesNotIn other: Story) -> [Substring] {
    var spare = Dictionary((other.text ?? "").split(separator: "\n").map { ($0, 1) }, uniquingKeysWith: +)
    let own: [Substring] = (story.text ?? "").split(separator: "\n").reversed().filter { line in
      spare[line, default: 0] -= 1
      return spare[line, default: 0] < 0
    }
    return own.reversed().flatMap { $0.split(separator: " ") }
  }

  /// The new words, each with some of its neighbours, without which a word or two means little.
  private static func insertions(in new: [Substring], since old: [Substring], context: Int = 4) -> String? {
    let sameStart: Int = zip(new, old).prefix { $0 == $1 }.count
    // A diff's cost grows with the square of its length.
    let changes = new[sameStart...].prefix(mostWords).difference(from: old[sameStart...].prefix(mostWords))
    let shown: [Int] = changes.insertions.flatMap { change -> Range<Int> in
      guard case .insert(let offset, _, _) = change else { return 0..<0 }
      return max(0, sameStart + offset - context)..<min(new.count, sameStart + offset + context + 1)
    }.uniqued
    guard let last = shown.last else { return nil }
    let words: [String] = zip([-1] + shown, shown).map { ($1 == $0 + 1 ? "" : "…") + new[$1] }
    return words.joined(separator: " ") + (last < new.count - 1 ? "…" : "")
  }
}
