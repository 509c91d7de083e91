import FoundationEssentials

public enum Urgency: String, CaseIterable, Comparable, Sendable {
  case low, normal, critical

  public static func < (first: Urgency, second: Urgency) -> Bool {
    first != second && (first == .low || second == .critical)
  }
}

/// Why and how loudly a story is announced.
public struct Grounds: Equatable, Sendable {
  /// Empty when only `notify = "all"` brought the story.
  public private(set) var rules: [String]
  public private(set) var urgency: Urgency
  /// Nil leaves it to the output's own setting.
  public private(set) var sound: Bool?

  public init(rules: [String] = [], urgency: Urgency = .normal, sound: Bool? = nil) {
    self.rules = rules
    self.urgency = urgency
    self.sound = sound
  }

  /// Both grounds as one. A rule's wishes outweigh a feed's, and among rules the louder wins.
  public func merging(_ other: Grounds) -> Grounds {
    guard !rules.isEmpty else { return other }
    guard !other.rules.isEmpty else { return self }
    var merged: Grounds = self
    merged.rules += other.rules.filter { !rules.contains($0) }
    merged.urgency = max(urgency, other.urgency)
    merged.sound = sound == true || other.sound == false ? sound : other.sound
    return merged
  }
}

/// A story with the feed and rules that brought it. Its JSON form is what scripts rely on.
public struct Announcement: Equatable, Sendable {
  public let story: Story
  public let feed: String?
  public let grounds: Grounds

  public init(_ story: Story, feed: String?, grounds: Grounds = Grounds()) {
    self.story = story
    self.feed = feed
    self.grounds = grounds
  }

  /// The rules that matched, or else the feed.
  public var reason: String? {
    grounds.rules.isEmpty ? feed.map { "from \($0)" } : "matched \(grounds.rules.joined(separator: ", "))"
  }
}

extension Announcement: Encodable {
  private enum CodingKeys: CodingKey {
    case id, feed, rules, type, title, url, discussion, by, time, score, comments, text, image
  }

  public func encode(to encoder: any Encoder) throws {
    var fields: KeyedEncodingContainer<CodingKeys> = encoder.container(keyedBy: CodingKeys.self)
    try fields.encode(story.id.rawValue, forKey: .id)
    try fields.encodeIfPresent(feed, forKey: .feed)
    try fields.encode(grounds.rules, forKey: .rules)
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
  }
}

/// A message from newsbell about itself.
public struct Notice: Equatable, Sendable {
  /// A topic is raised once, however often it comes up.
  public let topic: String
  public let title: String
  public let body: String
  /// Whether it answers something that the user just did, and so need not wait for quiet hours to end.
  public let isReply: Bool

  public init(topic: String, title: String, body: String, isReply: Bool = false) {
    self.topic = topic
    self.title = title
    self.body = body
    self.isReply = isReply
  }
}
