import FoundationEssentials
import Text

/// A story with the feed and rules that brought it. Its JSON form is what scripts rely on.
public struct Announcement: Equatable, Sendable {
  public let story: Story
  public let feed: String?
  public let match: MatchInfo
  /// How much it matters, from 0 to 100.
  public let priority: Int
  /// The stories on the same event that were grouped under it.
  public var also: [Announcement] = []

  /// The priority of a story about which nothing stands out.
  public static let ordinaryPriority: Int = 40

  public init(_ story: Story, feed: String?, match: MatchInfo = MatchInfo(), priority: Int = ordinaryPriority)
  {
    self.priority = priority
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

  /// What matched, in the fewest words: keywords and topics stand in for the lists that hold them.
  public var labels: [String] {
    let rules: [Cause] = match.causes.filter { $0.isRule && terms(in: $0).isEmpty }
    return (match.terms + rules.map(\.name)).uniqued
  }

  /// The feed, for an entry whose title does not tell where it is from, as "v1.2.0" does not.
  public var origin: String? {
    func letters(_ text: String) -> String { text.lowercased().filter { $0.isLetter || $0.isNumber } }
    guard story.kind == .article, story.missingProject == nil, let feed else { return nil }
    return letters(story.headline).contains(letters(feed)) ? nil : feed
  }

  /// `reason` for a person: with the keywords and topics, and with the feed where that helps.
  public var explanation: String? {
    guard match.isMatched else {
      return [story.passage?.label, reason].compactMap { $0 }.joined(separator: "; ").nonEmpty
    }
    let rules: [String] = match.causes.filter(\.isRule).map { cause in
      let terms: [String] = terms(in: cause)
      return terms.isEmpty ? cause.name : "\(cause.name): \(terms.listed(limit: 4))"
    }
    return [
      story.passage?.label, match.isUpdate ? "updated" : nil, origin.map { "from \($0)" },
      "matched " + rules.joined(separator: ", "),
    ]
    .compactMap { $0 }.joined(separator: "; ")
  }

  /// The announcement as it may leave this machine.
  public var withoutSecretLinks: Announcement {
    var safe = Announcement(story.withoutSecretLinks, feed: feed, match: match, priority: priority)
    safe.also = also.map(\.withoutSecretLinks)
    return safe
  }

  private func terms(in list: Cause) -> [String] {
    switch list {
    case .keywordList: match.keywords
    case .topicList: match.topics
    default: []
    }
  }
}

extension Announcement: Encodable {
  public enum CodingKeys: CodingKey, CaseIterable {
    case id, feed, rules, type, title, url, discussion, by, time, score, comments, text, image, tags, updated,
      matched, also, priority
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
    try fields.encode(priority, forKey: .priority)
    try fields.encodeIfPresent(story.text, forKey: .text)
    try fields.encodeIfPresent(story.image, forKey: .image)
    if !story.tags.isEmpty { try fields.encode(story.tags, forKey: .tags) }
    if !match.terms.isEmpty { try fields.encode(match.terms, forKey: .matched) }
    if !also.isEmpty { try fields.encode(also, forKey: .also) }
    if match.isUpdate { try fields.encode(true, forKey: .updated) }
  }
}
