import FoundationEssentials
import Text

/// The hashes by which an entry of a web feed is known when its id changes. State files hold these, so the recipes can never change.
public struct EntrySignature: Equatable, Sendable {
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
    // By bytes, since this runs for every entry of every feed.
    let parts: [Substring.UTF8View] =
      story.givenLink?.identity.utf8.split(whereSeparator: Self.isDelimiter) ?? []
    let page: String? = parts.first.map {
      String(Substring($0[($0.firstIndex(of: UInt8(ascii: "/")) ?? $0.startIndex)...]))
    }
    let parameters: [String] = parts.dropFirst().map { String(Substring($0)) }.filter {
      !Self.sessionParameters.contains($0.lowercased().prefix { $0 != "=" })
    }
    path = page.map { Fingerprint($0) }
    link = parameters.isEmpty ? path : page.map { Fingerprint([$0] + parameters) }
    // A baseline keeps only the start of a text.
    text = story.text.map { Fingerprint(String(decoding: $0.utf8.prefix(500), as: UTF8.self)) }
    title = story.title.map { Fingerprint($0) } ?? text
    time = story.credibleTime
  }

  private static func isDelimiter(_ byte: UInt8) -> Bool {
    byte == UInt8(ascii: "?") || byte == UInt8(ascii: "&") || byte == UInt8(ascii: ";")
      || byte == UInt8(ascii: "#")
  }
}

extension Story {
  /// A date in 1970 is some generator's zero.
  public var credibleTime: Date? { time.flatMap { $0.unixTime > 365 * 86_400 ? $0 : nil } }

  /// Changes with its title or its text.
  public var version: Fingerprint { Fingerprint(title ?? "", text ?? "") }
}
