import FoundationEssentials

/// Where a feed's address redirects for good.
public struct Move: Equatable, Sendable {
  /// With its secrets as `${NAME}`, and with no login.
  public let address: Template
  public let since: Date

  public init(to address: Template, since: Date) {
    self.address = address
    self.since = since
  }
}
