import FoundationEssentials
import Model
import Text

/// One interruption.
public struct Message: Equatable, Sendable {
  public enum Content: Equatable, Sendable {
    case story(Announcement)
    /// Best first. A briefing has a name.
    case digest([Announcement], name: String? = nil)
    case notice(Notice)
  }

  /// The same each time that the same message is tried, so that a receiver can tell a repeat.
  public let id: Fingerprint
  public let content: Content
  /// Whether it is a digest of nothing but the same news as earlier stories, which comes as softly as can be.
  public let isQuiet: Bool
  /// Nil unless the page can be reached from elsewhere.
  public var page: PageLinks?
  /// The stories of a huge digest that come after its announcements, and that a person is only told the count of.
  public var unlisted: [StoryID] = []

  public init(id: Fingerprint, content: Content, isQuiet: Bool = false) {
    self.id = id
    self.content = content
    self.isQuiet = isQuiet
  }

  public init(_ notice: Notice, raisedAt time: Date) {
    self.init(id: Fingerprint(notice.topic, String(time.unixTime)), content: .notice(notice))
  }

  public var announcements: [Announcement] {
    switch content {
    case .story(let announcement): [announcement]
    case .digest(let announcements, _): announcements
    case .notice: []
    }
  }

  public var storyCount: Int { announcements.count + unlisted.count }

  public var urgency: Urgency {
    if isQuiet { return .low }
    return announcements.map(\.match.urgency).max() ?? .normal
  }

  public var title: String { heading.lead + heading.rest }

  /// The title in two parts, so that the first can be cut to fit: "Log4j RCE Found" and ", and 6 more".
  public var heading: (lead: String, rest: String) {
    switch content {
    case .story(let announcement): return (announcement.story.headline, "")
    case .notice(let notice): return (notice.title, "")
    case .digest(let announcements, let name):
      let label: String? = name ?? (isQuiet ? "More on earlier news" : nil)
      let lead: String = [label, announcements.first?.bulletTitle].compactMap { $0 }.joined(separator: ": ")
      return (lead, storyCount > 1 ? ", and \((storyCount - 1).grouped) more" : "")
    }
  }

  /// Plain text to go under the title of a story or a notice. Each output lists a digest in its own way.
  func body(at now: Date) -> String {
    switch content {
    case .story(let announcement):
      let details: String? = announcement.story.details(at: now).joined(separator: " · ").nonEmpty
      return [announcement.story.quote, details, announcement.caption].compactMap { $0 }.joined(
        separator: "\n")
    case .digest: return ""
    case .notice(let notice): return notice.body
    }
  }
}

/// What a webhook or command gets.
extension Message: Encodable {
  public func encode(to encoder: any Encoder) throws {
    try content.encode(to: encoder)
    guard isQuiet else { return }
    var fields = encoder.container(keyedBy: JSONKey.self)
    try fields.encode(true, forKey: "quiet")
  }
}

extension Message.Content: Encodable {
  private enum CodingKeys: CodingKey {
    case type, stories, name, title, text
  }

  public func encode(to encoder: any Encoder) throws {
    if case .story(let announcement) = self { return try announcement.encode(to: encoder) }
    var fields = encoder.container(keyedBy: CodingKeys.self)
    if case .notice(let notice) = self {
      try fields.encode("notice", forKey: .type)
      try fields.encode(notice.title, forKey: .title)
      try fields.encode(notice.body, forKey: .text)
    } else if case .digest(let announcements, let name) = self {
      try fields.encodeIfPresent(name, forKey: .name)
      try fields.encode("digest", forKey: .type)
      try fields.encode(announcements, forKey: .stories)
    }
  }
}
