import FoundationEssentials
import Text

/// Where a feed's address redirects for good.
public struct Move: Equatable, Sendable {
  /// With its secrets as `SecretAddress` writes them, and with no login.
  public let address: Template
  public let since: Date

  public init(to address: Template, since: Date) {
    self.address = address
    self.since = since
  }

  /// The address for people, without the numbers that tell one secret's parts apart.
  public var shownAddress: String {
    var shown = ""
    var rest: Substring = address.description[...]
    while let opening = rest.firstRange(of: "${") {
      shown += rest[..<opening.upperBound]
      rest = rest[opening.upperBound...]
      shown += rest.take { $0 != "}" }.prefix { $0 != "." }
    }
    return shown + rest
  }
}
