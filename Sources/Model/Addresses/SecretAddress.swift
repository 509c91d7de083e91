import Text

/// A feed's address, as far as it came from `env`. It hides its secret parts in all that the feed's server sends,
/// and fills them in again to open a link.
public struct SecretAddress: Sendable {
  private let template: Template
  private let origin: String
  private let parts: [SecretPart]
  private let secrets: Secrets

  /// `templates` are the feed's address, and then its headers and tokens. Nil if they hold no secret.
  public init?(_ templates: [Template], secrets: Secrets) {
    guard let address = templates.first, templates.contains(where: { !$0.names.isEmpty }),
      let link = Link(address.substituting { secrets[$0] ?? "" })
    else { return nil }
    template = address
    origin = link.origin
    parts =
      SecretPart.parts(ofAddress: address, secrets: secrets)
      + templates.dropFirst().flatMap { SecretPart.parts(ofCredential: $0, secrets: secrets) }
    self.secrets = secrets
  }

  /// Changes with what there is to hide.
  public var fingerprint: Fingerprint { Fingerprint([origin] + parts.map(\.value)) }

  /// The story with `${NAME}` in place of each secret part. `base` is what its relative links were resolved against.
  public func hide(in story: Story, base: String?) -> Story {
    guard story.secretLinks == nil else { return story }
    var links = SecretLinks(origin: origin)
    func hidden(link: String) -> String {
      let whole: String = expanded(link, asFarAsShared: base)
      let pieces: [SecretLinks.Piece] = pieces(of: whole, hiding: parts(toHideIn: whole), isProse: false)
      let shown: String = pieces.map(\.shown).joined()
      if pieces.count > 1 { links.pieces[shown] = pieces }
      return shown
    }
    var safe: Story = story
    safe.url = story.url.map(hidden)
    safe.discussion = story.discussion.map(hidden)
    safe.image = story.image.map(hidden)
    safe.publisher = story.publisher.map(hidden)
    safe.title = story.title.map(hide(inProse:))
    safe.text = story.text.map(hide(inProse:))
    // It may have been cut in the middle of a secret.
    if safe.text != story.text {
      safe.passage = story.passage.map { Passage(safe.text ?? "", label: $0.label) }
    }
    safe.authors = story.authors.map(hide(inProse:))
    safe.tags = story.tags.map(hide(inProse:))
    safe.givenURL = safe.url == story.url ? nil : story.url
    safe.secretLinks = links.pieces.isEmpty ? nil : links
    return safe
  }

  public func hide(inProse text: String) -> String {
    pieces(of: text, hiding: parts, isProse: true).map(\.shown).joined()
  }

  /// One of the story's links as a browser needs it. A secret goes to no origin but the feed's own.
  public func reveal(_ link: String, of story: Story) -> String {
    guard let pieces = story.secretLinks?.pieces[link] else { return link }
    let filled: String = pieces.map { piece in
      guard case .secret(let name, let number) = piece else { return piece.shown }
      return parts.first { $0.name == name && $0.number == number }?.value ?? piece.shown
    }.joined()
    return Link(filled)?.origin == origin ? filled : link
  }

  /// The address that the feed has moved to, as it is stored. `${NAME.2}` is the second secret part of NAME.
  public func template(forMove address: String) -> Template {
    let texts: [String] = pieces(of: address, hiding: parts, isProse: false).map { piece in
      switch piece {
      case .text(let text): Template(literalAddress: text).text
      case .secret(let name, let number): Self.reference(to: name, part: number)
      }
    }
    return Template(texts.joined())
  }

  public func expand(move: Template) throws(Failure) -> String {
    parts.filter { $0.number > 0 }.reduce(try secrets.expand(move)) { address, part in
      address.replacing(Self.reference(to: part.name, part: part.number), with: part.value)
    }
  }

  /// What the relative links of the document at `url` are resolved against. Entries with no guid get their ids from
  /// the links that result, so this recipe can never change.
  public static func base(of url: String, hiding template: Template, secrets: Secrets) -> String? {
    Link(url).map { link in
      let path: String = link.path.split(separator: "/", omittingEmptySubsequences: false)
        .map { secrets.redact(String($0), of: [template]) }.joined(separator: "/")
      return link.origin + path
    }
  }

  /// The base of the feed's links, if its server did not redirect or did so for good.
  public func base(after move: Move?) -> String? {
    let address: String? = try? expand(move: move?.address ?? template)
    return address.flatMap { Self.base(of: $0, hiding: template, secrets: secrets) }
  }

  private static func reference(to name: String, part: Int) -> String {
    part == 0 ? "${\(name)}" : "${\(name).\(part)}"
  }

  /// A relative link has the base's `${NAME}` in the segments that it shares with the base. Any other is the feed's text.
  private func expanded(_ link: String, asFarAsShared base: String?) -> String {
    guard let base, base.contains(byte: UInt8(ascii: "$")) else { return link }
    let segments: [Substring] = link.split(separator: "/", omittingEmptySubsequences: false)
    let baseSegments: [Substring] = base.split(separator: "/", omittingEmptySubsequences: false)
    let shared: [Substring] = zip(segments, baseSegments).prefix { own, inBase in
      own.prefix { $0 != "?" && $0 != "#" } == inBase
    }.map(\.1)
    let start: String = shared.joined(separator: "/")
    return Template(start).substituting { secrets[$0] ?? "" } + link.dropFirst(start.count)
  }

  /// A link to another origin is never filled in again. Where the address has a token, a word such as "releases"
  /// beside it is not the secret, and hiding it would only break such a link.
  private func parts(toHideIn link: String) -> [SecretPart] {
    let tokens: [SecretPart] = parts.filter { !$0.isPlainWord }
    return tokens.isEmpty || Link(link)?.origin == origin ? parts : tokens
  }

  /// Of two parts that overlap, the earlier wins, and then the longer.
  private func pieces(of text: String, hiding parts: [SecretPart], isProse: Bool) -> [SecretLinks.Piece] {
    let decoded = DecodedText(text)
    let found: [(range: Range<Int>, part: SecretPart)] = parts.flatMap { part in
      part.ranges(in: decoded, isProse: isProse).map { ($0, part) }
    }
    let source: [UInt8] = Array(text.utf8)
    var pieces: [SecretLinks.Piece] = []
    var end = 0
    for (range, part) in found.sorted(by: {
      ($0.range.lowerBound, $1.range.count) < ($1.range.lowerBound, $0.range.count)
    }) where range.lowerBound >= end {
      pieces.append(.text(String(decoding: source[end..<range.lowerBound], as: UTF8.self)))
      pieces.append(.secret(name: part.name, part: part.number))
      end = range.upperBound
    }
    return pieces + [.text(String(decoding: source[end...], as: UTF8.self))]
  }
}
