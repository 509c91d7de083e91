import Delivery
import FoundationEssentials
import Model
import Text

/// A message's words, laid out for one server.
struct PopupText {
  private static let digestTitles: Int = 4

  private let server: ServerInfo
  /// Whether newsbell will be there to hear a click.
  private let isAttended: Bool
  private(set) var summary: String
  private(set) var body: String = ""

  init(_ message: Message, on server: ServerInfo, isAttended: Bool, now: Date) {
    self.server = server
    self.isAttended = isAttended
    let (lead, rest): (String, String) = message.heading
    let (head, tail): (String, String?) = lead.broken(at: (server.quirks.titleBreadth ?? .max) - rest.count)
    summary = head + rest
    let parts: [String?] =
      switch message.content {
      case .story(let announcement): [tail.map(escaped)] + parts(of: announcement, now: now)
      // The list starts with the whole of the heading's story.
      case .digest(let announcements, _): [list(announcements, of: message.storyCount)]
      case .notice(let notice): [tail.map(escaped), escaped(notice.body)]
      }
    body = parts.compactMap { $0?.nonEmpty }.joined(
      separator: server.has(.joinsLines) ? " — " : "\n")
  }

  /// A link serves where an action would not.
  private var wantsLinks: Bool {
    server.hasLinks && (!isAttended || !server.hasActions || server.has(.keepsOnlyLinks))
  }

  private var isStranded: Bool { !isAttended && !server.hasLinks }

  private func parts(of announcement: Announcement, now: Date) -> [String?] {
    // The server keeps a popup's text, so a link in it must hold no secret.
    let story: Story = announcement.story.withoutSecretLinks
    var details: [String] = story.details(at: now).map(escaped)
    if wantsLinks, let url = story.url {
      let label: String = story.kind == .comment ? "Open" : story.site ?? "Open"
      details = [link(label, to: url)] + details.drop { $0 == escaped(label) }
    }
    let way: String? =
      isStranded ? story.url.map { server.has(.findsAddresses) ? $0 : "newsbell open \(story.id)" } : nil
    let facts: [String?] = [details.joined(separator: " · ").nonEmpty, announcement.caption.map(escaped)]
    return [story.quote.map(escaped), way.map(escaped)]
      + [facts.compactMap { $0 }.joined(separator: server.has(.joinsLines) ? " · " : "\n")]
  }

  /// The bullets keep the titles apart where the lines are joined.
  private func list(_ announcements: [Announcement], of total: Int) -> String {
    var lines: [String] = announcements.prefix(Self.digestTitles).map { announcement in
      guard wantsLinks, let url = announcement.story.withoutSecretLinks.url else {
        return escaped(announcement.bullet)
      }
      return "• " + link(announcement.bulletTitle, to: url) + escaped(announcement.remark)
    }
    let rest: Int = total - lines.count
    if rest > 0 { lines.append((server.has(.joinsLines) ? "• " : "") + "and \(rest) more") }
    let way: [String] = isStranded || !isAttended && rest > 0 ? ["To see them all: newsbell web"] : []
    return (way + lines).joined(separator: "\n")
  }

  private func escaped(_ text: String) -> String {
    if server.hasMarkup { return text.markupEscaped }
    return server.has(.swallowsTags) ? text.replacing("<", with: "‹") : text
  }

  private func link(_ label: String, to url: String) -> String {
    "<a href=\"\(url.attributeEscaped)\">\(label.markupEscaped)</a>"
  }
}

extension Character {
  /// Its width in a desktop's font, in tenths of an "a".
  fileprivate var breadth: Int {
    if " !'(),-./:;I[]fijlrt|‘’".contains(self) { return 6 }
    if "%@MWmw—…".contains(self) { return 16 }
    return width == 2 ? 20 : isUppercase || !isASCII ? 13 : 10
  }
}

extension String {
  /// What fits the width of so many "a", and the rest. Ellipses mark the break, which is at a space if one is near.
  func broken(at breadth: Int) -> (head: String, tail: String?) {
    guard reduce(0, { $0 + $1.breadth }) / 10 > breadth else { return (self, nil) }
    var room: Int = breadth * 10 - Character("…").breadth
    let fitting: Substring = prefix { character in
      room -= character.breadth
      return room >= 0
    }
    let end: Index =
      self[...fitting.endIndex].suffix(fitting.count / 2).lastIndex(of: " ") ?? fitting.endIndex
    return (self[..<end].trimmed + "…", "…" + self[end...].trimmed)
  }
}
