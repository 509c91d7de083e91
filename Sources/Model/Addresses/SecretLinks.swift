import Text

/// What it takes to open those of a story's links in which `${NAME}` stands for a part of a secret address.
public struct SecretLinks: Codable, Equatable, Sendable {
  /// A stretch of a link: plain text, or one part of the secret `name`.
  enum Piece: Codable, Equatable, Sendable {
    case text(String)
    case secret(name: String, part: Int)

    var shown: String {
      switch self {
      case .text(let text): text
      case .secret(let name, _): "${\(name)}"
      }
    }
  }

  /// The scheme and host of the story's feed.
  let origin: String
  /// By the link as it is shown. A `${NAME}` that the feed itself wrote is plain text here, and is never filled in.
  var pieces: [String: [Piece]] = [:]

  public func contains(_ link: String?) -> Bool { link.map { pieces[$0] != nil } ?? false }
}

extension Story {
  /// The story as it may leave this machine, where a link that holds a secret leads to its feed's origin.
  public var withoutSecretLinks: Story {
    guard let secretLinks else { return self }
    var safe: Story = self
    safe.secretLinks = nil
    if secretLinks.contains(url) { safe.url = secretLinks.origin }
    if secretLinks.contains(publisher) { safe.publisher = secretLinks.origin }
    if secretLinks.contains(discussion) { safe.discussion = nil }
    if secretLinks.contains(image) { safe.image = nil }
    return safe
  }
}
