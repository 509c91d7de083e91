import FoundationEssentials

/// A story with the feed and rules that brought it. Its JSON form is what scripts rely on.
public struct Announcement: Equatable, Sendable {
  public let story: Story
  public let feed: String?
  public let match: MatchInfo

  public init(_ story: Story, feed: String?, match: MatchInfo = MatchInfo()) {
    self.story = story
    self.feed = feed
    self.match = match
  }

  /// The rules that matched, or else the feed.
  public var reason: String? {
    let cause: String? =
      match.rules.isEmpty ? feed.map { "from \($0)" } : "matched \(match.rules.joined(separator: ", "))"
    return match.isUpdate ? cause.map { "updated; \($0)" } : cause
  }
}

extension Announcement: Encodable {
  private enum CodingKeys: CodingKey {
    case id, feed, rules, type, title, url, discussion, by, time, score, comments, text, image, tags, updated
  }

  public func encode(to encoder: any Encoder) throws {
    var fields: KeyedEncodingContainer<CodingKeys> = encoder.container(keyedBy: CodingKeys.self)
    try fields.encode(story.id.rawValue, forKey: .id)
    try fields.encodeIfPresent(feed, forKey: .feed)
    try fields.encode(match.rules, forKey: .rules)
    try fields.encode(story.kind.rawValue, forKey: .type)
    try fields.encodeIfPresent(story.title, forKey: .title)
    try fields.encodeIfPresent(story.url, forKey: .url)
    try fields.encodeIfPresent(story.discussion, forKey: .discussion)
    try fields.encodeIfPresent(story.author, forKey: .by)
    try fields.encodeIfPresent(story.time.map { Int($0.timeIntervalSince1970) }, forKey: .time)
    try fields.encodeIfPresent(story.score, forKey: .score)
    try fields.encodeIfPresent(story.comments, forKey: .comments)
    try fields.encodeIfPresent(story.text, forKey: .text)
    try fields.encodeIfPresent(story.image, forKey: .image)
    if !story.tags.isEmpty { try fields.encode(story.tags, forKey: .tags) }
    if match.isUpdate { try fields.encode(true, forKey: .updated) }
  }
}
