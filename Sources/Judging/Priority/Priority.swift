import Feeds
import Glibc
import Model
import Rules
import Text

/// How much a story matters to this reader, from 0 to 100, and why. It is the ordinary priority plus its parts.
/// Nine points are worth as much as twice the votes.
public struct Priority {
  private struct Part {
    let points: Int
    let reason: () -> String

    init(
      _ points: Double, within range: ClosedRange<Double> = -100...100,
      _ reason: @escaping @autoclosure () -> String
    ) {
      self.points = Int(min(max(points, range.lowerBound), range.upperBound).rounded())
      self.reason = reason
    }
  }

  /// More sources than this add nothing.
  static let mostSources: Int = 4
  private static let perDoubling: Double = 9
  /// What an ordinary story on the front page of Hacker News ends with.
  private static let usualPoints: Int = 60
  /// A feed that posts this often is neither rare nor busy.
  private static let ordinaryGap: Duration = .hours(4)
  private static let severities: [String: Double] = ["low": -10, "medium": 0, "high": 15, "critical": 30]
  private static let urgencies: [Urgency: Double] = [.low: -10, .high: 20, .critical: 30]

  private var parts: [(name: String, part: Part?)]

  /// `forecast` is the points that it is heading for, and `sources` are those that have told the same news.
  /// `lessReason` says which `less` rule matches it.
  public init(
    of story: Story, forecast: Int?, from feed: FeedSettings, habits: FeedHabits = FeedHabits(),
    match: MatchInfo = MatchInfo(), sources: [String] = [], taste: Int = 0, lessReason: String? = nil
  ) {
    let traits: SourceTraits = feed.source.traits
    let own: KeyValuePairs<String, Part?> = [
      "size": Self.size(of: story, forecast: forecast, usual: habits.score, traits: traits),
      "rarity": habits.gap.flatMap { Self.rarity(gap: $0, interest: traits.interest) },
      "cause": Self.cause(
        match, interest: feed.tags.contains(FeedSettings.mentionsTag) ? .mention : traits.interest),
      "urgency": Self.urgencies[match.urgency].map { Part($0, "it is \(match.urgency)") },
      "spread": Self.spread(sources),
      "taste": taste == 0 ? nil : Part(Double(taste), "it is \(taste > 0 ? "like" : "unlike") what you like"),
    ]
    parts = own.map { ($0.key, $0.value) }
    // A share, so that even the biggest such story is below an ordinary one, and they keep their order.
    if let lessReason, match.urgency <= .normal {
      parts.append(("less", Part(-0.8 * Double(sum), within: -200...0, lessReason)))
    }
  }

  public var value: Int { min(max(0, sum), 100) }

  private var sum: Int { parts.reduce(Announcement.ordinaryPriority) { $0 + ($1.part?.points ?? 0) } }

  /// Each part in plain words: "size +22: it is heading for about 330 points, where 60 is usual".
  public var account: [String] {
    parts.compactMap { name, part in
      part.map { "\(name) \($0.points < 0 ? "" : "+")\($0.points): \($0.reason())" }
    }
  }

  private static func size(of story: Story, forecast: Int?, usual: Int?, traits: SourceTraits) -> Part? {
    if traits.scale == .severity {
      guard let severity = story.tags.first, let points = severities[severity] else { return nil }
      return Part(points, "its severity is \(severity)")
    }
    guard let score = story.credibleScore else { return nil }
    if traits.scale == .hackerNews, story.id.hackerNewsNumber != nil {
      guard score <= Forecast.mostPoints else { return nil }
      let peak: Int = forecast ?? score
      let fact: String = peak > score ? "it is heading for about" : "it has"
      return Part(
        points(for: peak, beside: usualPoints), within: -15...50,
        "\(fact) \(peak.counting("point")), where \(usualPoints) is usual on Hacker News")
    }
    guard let usual else { return nil }
    // A list by date shows a post before anyone could vote on it, so there a low score tells nothing.
    return Part(
      points(for: score, beside: usual), within: (traits.isRanked ? -15 : 0)...30,
      "it has \(score.counting("point")), where \(usual) is usual in its feed")
  }

  /// Falling short counts for a third, since many a good story goes unnoticed. The few added votes keep two from
  /// being twice as good as one.
  private static func points(for score: Int, beside usual: Int) -> Double {
    let doublings: Double = log2((Double(score) + 2) / (Double(max(0, usual)) + 2))
    return doublings * (doublings > 0 ? perDoubling : perDoubling / 3)
  }

  /// What was sought has its due under `cause`, and only loses by being a flood.
  private static func rarity(gap: Duration, interest: SourceTraits.Interest) -> Part? {
    guard interest != .firehose, interest != .personal else { return nil }
    let points: Double = 5 * log2(max(gap, .seconds(1)) / ordinaryGap)
    return Part(
      points, within: -12...(interest == .subscribed ? 28 : 0),
      gap < .minutes(1) ? "its feed posts several at once" : "its feed posts about every \(gap.rough)")
  }

  private static func cause(_ match: MatchInfo, interest: SourceTraits.Interest) -> Part? {
    // A briefing chooses by priority, so its choice is no cause of one.
    let rules: [String] = match.causes.filter { $0.isRule && $0.kind != .briefing }.map(\.name)
    return switch interest {
    case .personal: Part(35, "it is addressed to you")
    case .mention: Part(30, "it mentions what you search for")
    case _ where !rules.isEmpty: Part(10, "it matched \(rules.listed(limit: 3))")
    case .sought: Part(10, "you asked for its feed's stories by name")
    case .firehose, .subscribed: nil
    }
  }

  private static func spread(_ sources: [String]) -> Part? {
    guard sources.count > 1 else { return nil }
    return Part(
      5 * Double(min(sources.count, mostSources) - 1), "the same news came from \(sources.listed())")
  }
}
