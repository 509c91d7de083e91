/// What a user can do to a story in the inbox.
public enum Mark: String, CaseIterable, Sendable {
  case read, unread, save, unsave
  /// Reads it, and counts towards the share opened.
  case open
  /// More like this, less, or neither. A story needs no place in the inbox for these.
  case like, dislike, unlike

  public var isOpinion: Bool { [.like, .dislike, .unlike].contains(self) }
}
