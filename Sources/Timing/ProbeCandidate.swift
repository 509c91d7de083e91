import FoundationEssentials

/// A feed that could be polled to find out whether the network works.
public struct ProbeCandidate {
  public let feed: String
  public let host: String
  public let isDue: Bool
  public let lastSuccess: Date?
  /// Since when it has been failing, if it is.
  public let troubleSince: Date?
}
