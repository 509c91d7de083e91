import Text

/// The topics that can be named: the reader's interests, and the built-in ones that those do not replace.
public struct TopicCatalog: Sendable {
  public static let builtIn: TopicCatalog = TopicCatalog(interests: [])

  public let interests: [Interest]

  public init(interests: [Interest]) {
    self.interests = interests
  }

  /// The interests first.
  public var all: [Topic] { (interests.map(Topic.init) + Topic.builtIn).uniqued(by: \.name) }

  public func interest(named name: String) -> Interest? { interests.first { $0.name == name } }

  public func topic(named typed: String) throws(Failure) -> Topic {
    let name: String = typed.trimmed.lowercased()
    if let topic = interest(named: name).map(Topic.init) ?? Topic.builtIn.first(where: { $0.name == name }) {
      return topic
    }
    let advice: String =
      nearest(to: name).map { "did you mean `\($0)`?" }
      ?? "`newsbell topics` lists them, and `newsbell follow NAME --word WORD` makes one"
    throw Failure("there is no topic `\(typed.shortened(toBytes: 60))`; \(advice)")
  }

  /// By its spelling, or else by the topic that the name itself is a word of, as `postgres` is.
  private func nearest(to name: String) -> String? {
    if let spelt = name.nearest(among: all.map(\.name)) { return spelt }
    guard !name.contains(" ") else { return nil }
    let sums: [Int] = TopicSet(Topic.builtIn).sums(title: name, site: nil)
    return zip(Topic.builtIn, sums).filter { $1 >= Topic.needed / 2 }.max { $0.1 < $1.1 }?.0.name
  }
}
