import Feeds
import FoundationEssentials
import Model
import Rules
import Store
import Text

/// Finds what some rules would have caught, and how many a day.
public final class Trial {
  /// Matches over a stretch of time.
  private struct Tally {
    var matches: Int = 0
    /// By the rule's place in the book.
    var matchesByRule: [Int: Int] = [:]
    var span: ClosedRange<Date>?

    var duration: Duration { span.map { $0.upperBound - $0.lowerBound } ?? .zero }

    func perDay(_ count: Int) -> Double? {
      duration >= .minutes(1) ? Double(count) * (.days(1) / duration) : nil
    }

    mutating func add(at time: Date?, caught: Sieve.Catch?) {
      guard let time else { return }
      if caught != nil { matches += 1 }
      for entry in caught?.rules ?? [] { matchesByRule[entry.place, default: 0] += 1 }
      span = min(time, span?.lowerBound ?? time)...max(time, span?.upperBound ?? time)
    }
  }

  public private(set) var total: Int = 0
  public private(set) var matches: Int = 0
  private let sieve: Sieve
  private let now: Date
  private let didCatch: (Sieve.Catch, _ feed: String?) -> Void
  private var byArrival: Tally = Tally()
  private var byPublication: Tally = Tally()

  public init(
    _ sieve: Sieve, now: Date, didCatch: @escaping (Sieve.Catch, _ feed: String?) -> Void = { _, _ in }
  ) {
    self.sieve = sieve
    self.now = now
    self.didCatch = didCatch
  }

  /// A recorded story is judged as of its `arrival`, since that is when `age` would have counted.
  public func judge(
    _ story: Story, feeds: [String] = [], rank: Int? = nil, forecast: Int? = nil, arrival: Date? = nil,
    asOf moment: Date? = nil
  ) {
    let caught: Sieve.Catch? = sieve.sift(
      story, feeds: feeds, rank: rank, firstSeen: arrival, forecast: forecast, now: moment ?? arrival ?? now)
    total += 1
    byArrival.add(at: arrival, caught: caught)
    byPublication.add(at: story.time, caught: caught)
    guard let caught else { return }
    matches += 1
    didCatch(caught, feeds.first)
  }

  /// Whether its rules ask what only the history knows: a story's feeds, or its rank or age when it came.
  public var needsHistory: Bool {
    // A forecast needs a rank too, but a rule for breaking news beside others is no reason to go by stale scores.
    sieve.book.wantRules.allSatisfy { $0.rule.query.measures.contains(.forecast) }
      || sieve.book.rules.contains { rule in
        !rule.query.measures.isDisjoint(with: [.rank, .age])
          || rule.query.terms.contains { if case .feed = $0 { true } else { false } }
      }
  }

  /// Whether its rules test numbers that have grown since the history took them.
  public var needsFreshNumbers: Bool {
    sieve.book.rules.contains { !$0.query.measures.isDisjoint(with: [.score, .comments]) }
  }

  /// Judges the search service's stories, and with a `store`, those that other sources brought in the same time.
  public func judge(recent stories: [Story], alongside store: Store?, since: Date, latest: Int? = nil)
    throws(StoreError)
  {
    let source: Substring? = stories.first?.id.prefix
    try store?.scanStories(since: since, latest: latest) { record, feeds, isFromBaseline in
      if record.story.id.prefix != source || record.story.kind == .comment {
        judge(record, feeds: feeds, isFromBaseline: isFromBaseline)
      }
    }
    for story in stories {
      judge(story, feeds: [PollContext.recentStoriesFeed], arrival: story.time, asOf: now)
    }
  }

  /// Judges the recorded stories, or the `latest` of them, oldest first.
  public func replay(_ store: Store, since: Date = .distantPast, latest: Int? = nil) throws(StoreError) {
    try store.scanStories(since: since, latest: latest, judge(_:feeds:isFromBaseline:))
  }

  private func judge(_ record: RecordedStory, feeds: [String], isFromBaseline: Bool) {
    judge(
      record.story, feeds: ([record.feed] + feeds).uniqued, rank: record.rank, forecast: record.forecast,
      arrival: isFromBaseline ? nil : record.firstSeen)
  }

  /// Nil if the stories span too little time.
  public var perDay: Double? { tally.perDay(tally.matches) }

  public func perDay(of entry: RuleBook.Entry) -> Double? {
    tally.perDay(tally.matchesByRule[entry.place] ?? 0)
  }

  /// Nil if there were no stories.
  public var conclusion: String? {
    guard total > 0 else { return nil }
    let count = "\(matches) of \(total.stories) \(total == 1 ? "matches" : "match")"
    return perDay.map { "\(count): about \($0.figure) a day, going by \(tally.duration.nearest)." }
      ?? "\(count); they span too little time for a rate a day."
  }

  /// A baseline reaches back for weeks, so once there are enough arrivals, they give the truer rate.
  private var tally: Tally { byArrival.duration >= .hours(1) ? byArrival : byPublication }
}

extension Double {
  /// A rate, with no more digits than it deserves: "14", "2.5", "0.03".
  public var figure: String {
    guard self < 10, self > 0 else { return String(Int(rounded())) }
    let scale: Double = self < 0.1 ? 100 : 10
    let text = String(Swift.max(0.01, (self * scale).rounded() / scale))
    return text.hasSuffix(".0") ? String(text.dropLast(2)) : text
  }
}
