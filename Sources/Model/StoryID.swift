/// What makes a story the same story at every poll: its source's prefix, a colon, and a key.
/// State files hold these, so a source's recipe can never change.
public struct StoryID: RawRepresentable, Hashable, Sendable, CustomStringConvertible {
  public let rawValue: String

  public init(rawValue: String) {
    self.rawValue = rawValue
  }

  public var description: String { rawValue }
}
