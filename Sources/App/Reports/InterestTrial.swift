import Config
import FoundationEssentials
import Model
import Rules
import Text

/// What each of an interest's words would have caught, so that a loose one is plain to see.
public final class InterestTrial {
  public struct Catch {
    public let word: String
    public fileprivate(set) var count: Int = 0
    /// The latest first.
    public fileprivate(set) var samples: [Story] = []
  }

  private static let mostSamples: Int = 4
  /// The name of the rule for the whole interest, which no word can have.
  private static let whole: String = ""

  /// Have this judge the stories.
  public private(set) lazy var trial: Trial = Trial(sieve, now: now) { [unowned self] caught, _ in add(caught)
  }
  private let sieve: Sieve
  private let now: Date
  private let topicScore: Int
  private var catches: [String: Catch] = [:]

  public init(_ interest: Interest, under configuration: Configuration, now: Date) {
    func rule(_ name: String, words: [Phrase], score: Int) -> Rule {
      let part = Interest(name: "\(interest.name):\(name)", words: words, against: interest.against)
      var rule = Rule(topics: [Topic(part)], score: score)
      rule.name = name
      return rule
    }
    self.now = now
    topicScore = configuration.topicScore
    let rules: [Rule] = interest.words.map { rule($0.text, words: [$0], score: 0) }
    sieve = Sieve(
      RuleBook(rules + [rule(Self.whole, words: interest.words, score: topicScore)]),
      configuration: configuration)
  }

  /// The word that caught most first.
  public var words: [Catch] {
    let names: [String] = sieve.book.rules.dropLast().map(\.name).uniqued
    return names.map { catches[$0] ?? Catch(word: $0) }.sorted { $0.count > $1.count }
  }

  /// Nil if there were no stories.
  public var conclusion: String? {
    guard let all = trial.conclusion, trial.matches > 0, topicScore > 0 else { return trial.conclusion }
    let announced: Int = catches[Self.whole]?.count ?? 0
    guard announced < trial.matches else { return all }
    return
      "\(all) With the \(topicScore.counting("point")) that Hacker News needs, \(announced.grouped) would have come."
  }

  private func add(_ caught: Sieve.Catch) {
    for name in caught.rules.map(\.rule.name) {
      var own: Catch = catches[name] ?? Catch(word: name)
      own.count += 1
      own.samples = Array(
        ([caught.matcher.story] + own.samples).uniqued(by: \.headline).prefix(Self.mostSamples))
      catches[name] = own
    }
  }
}
