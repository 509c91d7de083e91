import Runtime
import Settings

/// Stands in for the source of a feed whose table cannot be read, or is no longer there.
public struct UnknownSource: Source {
  public static let kind: SourceKind = SourceKind(
    name: "unknown", section: Section(title: "a feed", keys: []), summary: "", example: "", read: { _ in nil }
  )

  public init() {}

  /// Stories with points and no feed come from Hacker News, as those of `try --input` do.
  public var traits: SourceTraits {
    SourceTraits(interval: .hours(1), ids: .shared, interest: .firehose, scale: .hackerNews)
  }
  public var scope: [String] { [] }

  @EventLoop
  public func list(in context: PollContext) throws(FeedError) -> Listing {
    throw FeedError("the config has no such feed", kind: .misconfigured)
  }
}
