import Text

/// Rules made ready to judge: all their words share one lexicon.
public struct RuleBook: Sendable {
  /// A rule, with its words as a range of the lexicon's phrases. It is a class so that lists of them are cheap.
  public final class Entry: Sendable {
    public let rule: Rule
    /// Its place in the book.
    public let place: Int
    let condition: Expression<Range<Int>>

    init(rule: Rule, place: Int, condition: Expression<Range<Int>>) {
      self.rule = rule
      self.place = place
      self.condition = condition
    }
  }

  public let entries: [Entry]
  /// The notify and inbox rules.
  public let wantRules: [Entry]
  /// Those of them that can come true later.
  public let thresholds: [Entry]
  public let muteRules: [Entry]
  public let lessRules: [Entry]
  /// Those that its rules name.
  public let topics: [Topic]
  let lexicon: Lexicon
  let index: RuleIndex
  let topicSet: TopicSet
  /// The words of each interest among the topics, by its name.
  let interests: [String: Expression<Range<Int>>]

  public init(_ rules: [Rule]) {
    var lexicon = Lexicon()
    func condition(_ query: Query) -> Expression<Range<Int>> {
      query.mapWords { phrases in
        let first = lexicon.phrases.count
        for phrase in phrases { lexicon.add(phrase) }
        return first..<lexicon.phrases.count
      }
    }
    entries = rules.enumerated().map { Entry(rule: $1, place: $0, condition: condition($1.query)) }
    index = RuleIndex(entries.map(\.condition))
    topics = rules.flatMap(\.query.topics).uniqued
    interests = topics.compactMap(\.interest).reduce(into: [:]) { $0[$1.name] = condition($1.query) }
    self.lexicon = lexicon
    topicSet = TopicSet(topics.filter { $0.interest == nil })
    wantRules = entries.filter(\.rule.action.wantsStories)
    thresholds = wantRules.filter(\.rule.isThreshold)
    muteRules = entries.filter { $0.rule.action == .mute }
    lessRules = entries.filter { $0.rule.action == .less }
  }

  public var rules: [Rule] { entries.map(\.rule) }
}
