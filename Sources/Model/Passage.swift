import Text

/// The part of a story that says what happened, where its title does not: the words that changed, or those around a name.
public struct Passage: Codable, Equatable, Sendable {
  /// In bytes.
  public static let limit: Int = 320
  /// How much is shown before the words that matter.
  private static let leadIn: Int = 60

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
    let (before, after) = (Self.lines(of: old), Self.lines(of: new))
    let (known, present) = (Set(before), Set(after))
    let added: [Substring] = after.filter { !known.contains($0) }.flatMap { $0.split(separator: " ") }
    let removed: [Substring] = before.filter { !present.contains($0) }.flatMap { $0.split(separator: " ") }
    let sameStart: Int = zip(added, removed).prefix { $0 == $1 }.count
    let sameEnd: Int = zip(added[sameStart...].reversed(), removed[sameStart...].reversed()).prefix {
      $0 == $1
    }.count
    if added.count > sameStart + sameEnd {
      // A word or two means little without its neighbours.
      let (start, end) = (max(0, sameStart - 4), min(added.count, added.count - sameEnd + 4))
      self.init(
        (start > 0 ? "…" : "") + added[start..<end].joined(separator: " ") + (end < added.count ? "…" : ""))
    } else if let title = old.title, title != new.title {
      self.init("Was: " + title)
    } else if removed.count > sameStart + sameEnd {
      self.init("Removed: " + removed[sameStart..<removed.count - sameEnd].joined(separator: " "))
    } else {
      return nil
    }
  }

  private static func lines(of story: Story) -> [Substring] { story.text?.split(separator: "\n") ?? [] }
}
