import FoundationEssentials
import Text

/// What an entry of a web feed is known by when its id changes. State files hold these, so the recipes can never change.
public struct EntryMarks: Equatable, Sendable {
  private static let sessionParameters: Set<Substring> = [
    "sid", "session", "sessionid", "session_id", "sessid", "phpsessid", "jsessionid", "token", "nonce", "_",
    "cb", "rand",
  ]

  /// Its link without the host, which moves, and without what names a visit rather than a page.
  public let link: Fingerprint?
  public let path: Fingerprint?
  /// Of its text, where it has no title.
  public let title: Fingerprint?
  public let text: Fingerprint?
  public let time: Date?

  public init(link: Fingerprint?, path: Fingerprint?, title: Fingerprint?, text: Fingerprint?, time: Date?) {
    self.link = link
    self.path = path
    self.title = title
    self.text = text
    self.time = time
  }

  public init(_ story: Story) {
    let parts: [Substring] = story.link?.identity.split(whereSeparator: "?&;#".contains) ?? []
    let page: Substring? = parts.first.map { $0.contains("/") ? $0.drop { $0 != "/" } : $0 }
    let parameters: [Substring] = parts.dropFirst().filter {
      !Self.sessionParameters.contains($0.lowercased().prefix { $0 != "=" })
    }
    link = page.map { Fingerprint(([$0] + parameters).map(String.init)) }
    path = page.map { Fingerprint(String($0)) }
    // A baseline keeps only the start of a text.
    text = story.text.map { Fingerprint(String(decoding: $0.utf8.prefix(500), as: UTF8.self)) }
    title = story.title.map { Fingerprint($0) } ?? text
    time = story.credibleTime
  }
}

extension Story {
  /// A date in 1970 is some generator's zero.
  public var credibleTime: Date? { time.flatMap { $0.unixTime > 365 * 86_400 ? $0 : nil } }

  /// Changes with its title or its text.
  public var version: Fingerprint { Fingerprint(title ?? "", text ?? "") }
}
