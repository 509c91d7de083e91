import Config
import Feeds
import Model
import Rules

extension Configuration {
  /// Stands for the threshold rules that can make a feed judge its stories again.
  public func thresholdsKey(for feed: FeedSettings) -> Fingerprint {
    Fingerprint(
      feed.source.traits.review == .never ? [] : rules.thresholds.map(\.rule.key.description).sorted())
  }

  /// Stands for all that could make a poll turn out differently. When it changes, the feed is polled at once.
  public func setup(of feed: FeedSettings) -> Fingerprint {
    var parts: [String] = [feed.scope.description, thresholdsKey(for: feed).description]
    parts += feed.source.templates(in: services).flatMap { [$0.text] + $0.names.map { secrets[$0] ?? "" } }
    return Fingerprint(parts + feed.source.setup(in: services))
  }
}
