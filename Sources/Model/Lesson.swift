/// One story or bookmark that tells something of the reader's taste.
public struct Lesson: Equatable, Sendable {
  public enum Signal: String, CaseIterable, Sendable {
    /// It was liked, saved or bookmarked.
    case like
    case dislike
    /// It was only opened.
    case open
  }

  /// Of each signal, only so many of the latest count, so that a taste can change.
  public static let mostCounted: Int = 300

  public let signal: Signal
  public let title: String?
  public let site: String?

  public init(_ signal: Signal, title: String?, site: String?) {
    self.signal = signal
    self.title = title
    self.site = site
  }
}
