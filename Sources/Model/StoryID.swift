/// What makes a story the same story at every poll. State files hold these, so the recipes can never change.
public struct StoryID: RawRepresentable, Hashable, Sendable, CustomStringConvertible {
  public let rawValue: String

  public init(rawValue: String) {
    self.rawValue = rawValue
  }

  public static func hackerNews(_ number: Int) -> StoryID {
    StoryID(rawValue: "hn:\(number)")
  }

  /// An entry of a web feed or JSON endpoint, whose own ids mean something only at that address.
  public static func entry(_ key: String, at address: Template) -> StoryID {
    StoryID(rawValue: "web:\(Fingerprint(address.text, key))")
  }

  /// A NewsAPI article, which has no id but its link.
  public static func article(at link: Link) -> StoryID {
    StoryID(rawValue: "newsapi:\(Fingerprint(link.identity))")
  }

  public var hackerNewsNumber: Int? { rawValue.hasPrefix("hn:") ? Int(rawValue.dropFirst(3)) : nil }

  public var description: String { rawValue }
}
