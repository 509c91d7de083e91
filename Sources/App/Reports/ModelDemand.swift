import Config
import Feeds
import FoundationEssentials
import Glibc
import Judging
import Model
import Rules
import Text

/// About how many requests a day a config needs of its model, going by the config alone.
public struct ModelDemand: Encodable {
  /// Stories a day: all of Hacker News, those of them that reach 50 points, and a guess for any other feed.
  private static let (posted, popular, usual): (Double, Double, Double) = (1_100, 65, 2)

  public let name: String
  public let requests: Int
  public let limit: Int
  /// The feeds that are sent to no model.
  public let withheld: [String]

  /// Nil with no `[model]`.
  public init?(_ configuration: Configuration, now: Date) {
    guard let model = configuration.model else { return nil }
    (name, limit) = (model.name, model.requestsPerDay)
    withheld = configuration.feeds.filter { !$0.allowsModel }.map(\.name)
    let loads: [(isFirehose: Bool, requests: Double)] = configuration.feeds.map { feed in
      let stories: Double = Self.questions(from: feed, under: configuration.rules, now: now)
      let polls: Double = max(1, feed.schedule.pollsPerDay)
      // The polls that bring any story, if those come at random.
      let requests: Double = max(
        polls * (1 - exp(-stories / polls)), stories / Double(ModelClient.mostStories))
      return (feed.source.traits.interest == .firehose, requests)
    }
    // The lists of Hacker News have the same stories, and each is asked about once.
    let ofLists: Double = loads.filter(\.isFirehose).map(\.requests).max() ?? 0
    let ofOthers: Double = loads.filter { !$0.isFirehose }.reduce(0) { $0 + $1.requests }
    requests = Int((ofLists + ofOthers).rounded(.up)) + Self.requests(ofBriefingsIn: configuration)
  }

  public var warning: String? {
    guard requests > limit else { return nil }
    return
      "the model would get about \(requests.grouped) requests a day, and words decide past \(limit.grouped); raise `requests_per_day`, or give the rules with interests a score"
  }

  /// A story with no words at all is held against the rules, first with one point and then with many.
  private static func questions(from feed: FeedSettings, under rules: RuleBook, now: Date) -> Double {
    let judge = Judge(rules: rules, feed: feed)
    func asks(score: Int) -> Bool {
      let story = Story(
        id: .hackerNews(0), kind: .story, title: "?", time: now, score: score, comments: score)
      let matcher: RuleMatcher = judge.examine(story, rank: nil, mayAskModel: true, now: now)
      return judge.awaitsModel(matcher, isWantedByFeed: feed.notify != .matches)
    }
    let restraints: [Topic] = rules.rules.filter { !$0.action.wantsStories }.flatMap(\.query.topics)
    // A restraint is asked about whatever a keyword matches, which may be as many as reach 50 points.
    let checksMatches =
      feed.allowsModel && !rules.wantRules.isEmpty && restraints.contains { $0.interest?.question != nil }
    let asksAtAll = checksMatches || asks(score: 10_000)
    let traits: SourceTraits = feed.source.traits
    guard traits.interest == .firehose else { return asksAtAll ? usual : 0 }
    if !traits.isRanked, asks(score: 1) { return posted }
    return asksAtAll ? popular : 0
  }

  private static func requests(ofBriefingsIn configuration: Configuration) -> Int {
    let restraints: [Rule] = configuration.rules.rules.filter { !$0.action.wantsStories }
    return configuration.briefings.reduce(0) { sum, briefing in
      let topics: [Topic] = (restraints + [briefing.rule]).flatMap(\.query.topics)
      guard topics.contains(where: { $0.interest?.question != nil }) else { return sum }
      let batches: Int = (Edition.mostQuestions(of: briefing) - 1) / ModelClient.mostStories + 1
      return sum + briefing.times.count * batches
    }
  }
}
