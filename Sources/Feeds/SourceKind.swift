import Model
import Settings
import Text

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
  /// For a kind whose service is asked even with no feed.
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
  /// What can be watched on the site of a page, if that is this service's. `add` guesses at no other page there.
  public var offer: @Sendable (_ page: Link) -> String? = { _ in nil }
  /// The feed that tells when a phrase is mentioned there.
  public var mentions: @Sendable (_ phrase: String) -> FeedDraft? = { _ in nil }
}

extension StoryID {
  init(prefix: String, key: String) {
    self.init(rawValue: prefix + ":" + key.oneLine.shortened(toBytes: 64))
  }

  /// `typed` itself, if it is an id with this prefix.
  init?(_ typed: String, withPrefix prefix: String) {
    guard typed.hasPrefix(prefix + ":") else { return nil }
    self.init(rawValue: typed)
  }
}
