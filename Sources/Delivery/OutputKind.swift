import Settings

/// All that the rest of newsbell knows of one kind of output.
public struct OutputKind: Sendable {
  /// Who is at the other end, which decides the defaults of attention and of `notices`.
  public enum Audience: Sendable {
    /// The person at this machine.
    case local
    /// A person elsewhere, who gets the notices when there is nobody here.
    case remote
    case program
  }

  /// The value of the `type` key.
  public let name: String
  /// Its own keys, besides those of every output.
  public let section: Section
  /// For the manual page.
  public let summary: String
  /// For the example config, which comments each line out. A line that starts with `#` stays a comment.
  public let example: String
  public let audience: Audience
  /// Reports any fault to the table.
  public let read: @Sendable (Table) -> (any Destination)?

  /// Its keys of `[services]`.
  public var services: [Service] = []
  /// If not, a link that holds a secret gives way to its feed's origin.
  public var isOnThisMachine: Bool = false
  /// Whether only the user sees it, so that a story which they have read meanwhile need not be sent.
  public var hasOneReader: Bool = false
  /// Whether its messages can have buttons that make a request.
  public var hasButtons: Bool = false

  /// Whether a large digest comes whole, in parts, rather than as its best stories and a count.
  public var wantsEveryStory: Bool { audience == .program }
}
