import FoundationEssentials
import Text

/// One item from any source. Its text is free of control characters and its links are http or https.
public struct Story: Equatable, Sendable {
  public enum Kind: String, CaseIterable, Sendable {
    case story, ask, show, job, poll, comment, article
  }

  /// In bytes.
  public static let textLimit: Int = 65_536
  /// Of authors, and of tags.
  public static let nameLimit: Int = 50
  public static let warningPrefix: String = "CW: "
  public static let prereleaseTag: String = "prerelease"

  public private(set) var id: StoryID
  public let kind: Kind
  /// For a comment, its story's title.
  public internal(set) var title: String?
  public internal(set) var url: String?
  public internal(set) var discussion: String?
  /// The first of `authors`.
  public var author: String? { authors.first }
  public internal(set) var authors: [String]
  /// An entry's categories, or its source's own tags.
  public internal(set) var tags: [String]
  public let time: Date?
  public let score: Int?
  public let comments: Int?
  /// The body or summary, without its HTML.
  public internal(set) var text: String?
  public internal(set) var image: String?
  /// The address of its site, where `url` is an aggregator's that hides it.
  public internal(set) var publisher: String?
  /// False where its id had to be made from its link and title.
  public let hasOwnID: Bool
  /// Nil unless one of its links has `${NAME}` in place of a secret.
  public var secretLinks: SecretLinks?
  /// What a model has said of it, by the question that was asked.
  public var answers: [Fingerprint: Bool] = [:]
  /// Whether it is a post on a social network: its text is its own words, and any title is only its card's.
  public var isPost: Bool = false
  public var passage: Passage?
  /// `url` before its secrets were hidden. It is never stored, and only feeds the hashes that know an entry again.
  var givenURL: String?

  public init(
    id: StoryID, kind: Kind, title: String?, url: String? = nil, discussion: String? = nil,
    author: String? = nil, coauthors: [String] = [], tags: [String] = [], time: Date? = nil,
    score: Int? = nil, comments: Int? = nil, text: String? = nil,
    image: String? = nil, publisher: String? = nil, hasOwnID: Bool = true
  ) {
    self.id = id
    self.kind = kind
    self.title = title?.shortened(toBytes: 2_000).oneLine.nonEmpty
    self.discussion = discussion.flatMap(Link.webAddress)
    self.url = url.flatMap(Link.webAddress).map(Link.direct) ?? self.discussion
    authors = Self.names((author.map { [$0] } ?? []) + coauthors)
    self.tags = Self.names(tags)
    self.hasOwnID = hasOwnID
    self.time = time
    self.score = score
    self.comments = comments
    self.text = text?.shortened(toBytes: Self.textLimit).plainLines.nonEmpty
    self.image = image.flatMap(Link.webAddress)
    self.publisher = publisher.flatMap(Link.webAddress)
  }

  /// Nil for a score that no story has.
  public var credibleScore: Int? { score.flatMap { (0..<100_000).contains($0) ? $0 : nil } }

  public var link: Link? { url.flatMap { Link($0) } }

  var givenLink: Link? { (givenURL ?? url).flatMap { Link($0) } }

  /// Nil where the discussion is the story itself.
  public var separateDiscussion: String? { discussion == url ? nil : discussion }

  /// A link to whoever published it.
  public var home: Link? { (publisher ?? url).flatMap { Link($0) } }
  public var site: String? { home?.site }

  /// What to call the story, even if it has no title.
  public var headline: String {
    guard let title else { return text.map(Self.gist)?.shortened(toBytes: 120) ?? url ?? "Untitled" }
    return missingProject.map { "\($0) \(title)" } ?? title
  }

  /// The project of a release whose title does not name it, as "v1.2.0" does not.
  public var missingProject: String? {
    guard kind == .article, let project = url.flatMap(Release.init)?.project else { return nil }
    return title?.lowercased().contains(project.lowercased()) == true ? nil : project
  }

  /// The words that tell what it is about.
  public var subject: String? { title == nil && text == nil ? nil : headline }

  /// The first 24 words of its text, without links. Later words tell less of what it is about.
  public var opening: String? {
    let words: [Substring]? = text?.shortened(toBytes: 800).split(whereSeparator: \.isWhitespace)
    return words?.filter { !$0.contains("://") && !$0.hasPrefix("www.") }.prefix(24).joined(separator: " ")
      .shortened(toBytes: 290)
      .nonEmpty
  }

  /// Equal for entries with the same link and title, whatever ids their feed gave them.
  public var likeness: Fingerprint { Self.likeness(url: givenURL ?? url, wording: title ?? text) }

  /// Whether its text is what it says, and not only a summary or a body.
  public var isKnownByText: Bool { kind == .comment || isPost || title == nil }

  /// Whether its text is behind a content warning, which is its title.
  public var isVeiled: Bool { isPost && title?.hasPrefix(Self.warningPrefix) == true }

  public static func likeness(url: String?, wording: String?) -> Fingerprint {
    Fingerprint(url.flatMap { Link($0) }?.identity ?? "", wording ?? "")
  }

  public func withID(_ id: StoryID) -> Story {
    var copy = self
    copy.id = id
    return copy
  }

  public func withText(shortenedTo bytes: Int) -> Story {
    var copy: Story = self
    copy.text = text?.shortened(toBytes: bytes)
    return copy
  }

  /// Site, points, comments, author and age, as far as the story has them.
  public func details(at now: Date) -> [String] {
    [
      kind == .comment ? nil : site, score?.counting("point"), comments?.counting("comment"),
      author.map { "by \($0)" }, time.map { (now - $0).ago },
    ].compactMap { $0 }
  }

  /// How a post begins, without the mentions before it and the links and hashtags after it.
  private static func gist(of text: String) -> String {
    let words: [Substring] = text.shortened(toBytes: 600).collapsingSpaces.split(separator: " ")
    var own: ArraySlice<Substring> = words.drop { $0.hasPrefix("@") }
    while let last = own.last, ["#", "@", "http://", "https://"].contains(where: last.hasPrefix) {
      own.removeLast()
    }
    // A lone hashtag after a word is part of the sentence.
    if own.endIndex == words.count - 1, words.last?.hasPrefix("#") == true, own.last?.last?.isLetter == true {
      own = words[own.startIndex...]
    }
    return (own.count > 2 ? own : words[...]).joined(separator: " ")
  }

  private static func names(_ all: [String]) -> [String] {
    all.prefix(nameLimit).reduce(into: []) { names, raw in
      if let name = raw.shortened(toBytes: 200).oneLine.nonEmpty, !names.contains(name) { names.append(name) }
    }
  }
}
