import Model
import Settings

/// All that the rest of newsbell knows of one kind of source.
public struct SourceKind: Sendable {
  /// The value of the `source` key.
  public let name: String
  /// Its own keys, besides those of every feed.
  public let section: Section
  /// For the manual page.
  public let summary: String
  /// For the example config, which comments each line out. A line that starts with `#` stays a comment.
  public let example: String
  /// Reports any fault to the table.
  public let read: @Sendable (Table) -> (any Source)?

  /// Its keys of `[services]`, its own address first.
  public var services: [Service] = []
  public var quota: @Sendable (Services) -> Quota? = { _ in nil }
  /// Whether a table with no `source` is one of these.
  public var claims: @Sendable (Table) -> Bool = { _ in false }
  /// Feeds that exist without a table.
  public var builtIn: [FeedSettings] = []
  /// The site where its stories are discussed, which popups never offer to mute.
  public var site: String?
  /// The story that a typed id or the address of a discussion names.
  public var story: @Sendable (_ typed: String) -> StoryID? = { _ in nil }
  /// The feed that follows the page at an address, if it is one of this service's.
  public var feed: @Sendable (_ page: Link, Services) -> FeedDraft? = { _, _ in nil }
}

/// A feed as `add` would write it.
public struct FeedDraft: Sendable {
  /// What to name it after.
  public let title: String?
  /// Its keys, each with its value in TOML.
  public let keys: [(name: String, value: String)]
  public let source: any Source
}

extension StoryID {
  /// `typed` itself, if it is an id with this prefix.
  init?(_ typed: String, withPrefix prefix: String) {
    guard typed.hasPrefix(prefix + ":") else { return nil }
    self.init(rawValue: typed)
  }
}
