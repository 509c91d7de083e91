import Config
import Delivery
import Feeds
import FoundationEssentials
import Model
import Rules
import Store
import Text

/// One briefing on one occasion: chooses its stories for each output, and has them announced.
public struct Edition {
  /// A blog lists its old posts for years, and they would come out a few a day.
  private static let shelfLife: Duration = .days(7)
  /// How young an entry of a baseline has to be. Feeds that date by the day alone can be a day ahead.
  private static let baselineAges: ClosedRange<Duration> = .days(-1) ... .days(2)

  private let briefing: Briefing
  private let since: Date
  private let configuration: Configuration
  private let round: Round
  private let store: Store
  private let announcer: Announcer

  /// `since` is when the last edition went.
  public init(of briefing: Briefing, since: Date, configuration: Configuration, round: Round, store: Store) {
    self.briefing = briefing
    self.since = since
    self.configuration = configuration
    self.round = round
    self.store = store
    announcer = Announcer(store: store, configuration: configuration, round: round)
  }

  /// An earlier edition that still waits for an output is folded into this one, unless it `isSending`.
  public func queue(isSending: (_ output: String) -> Bool) throws(StoreError) {
    let overtaken: [OutboxEntry] = try store.outbox(.all).filter {
      $0.briefing == briefing.key && !isSending($0.output)
    }
    for entry in overtaken { try store.drop(entry, because: .replaced) }
    let ranked: [Lineup.Contender] = Lineup.ranked(try contenders(besides: overtaken))
    let outputs: [String] = configuration.destinations(briefing.outputs)
    var chosen: [String?: [StoryID]] = [:]
    let targets: [String?] = outputs.isEmpty ? [nil] : outputs
    for output in targets {
      chosen[output] = try Lineup.choose(from: ranked, limit: briefing.limit) {
        contender throws(StoreError) in
        try offer(contender, to: output)
      }
    }
    // Worst first, so that the best ends at the top of the inbox.
    for story in targets.flatMap({ chosen[$0] ?? [] }).uniqued.reversed() {
      try store.moveToTop(story, at: round.start)
      try note(
        "chosen for the briefing \"\(briefing.name)\"", about: story, subject: "briefing \(briefing.key)")
    }
    for entry in overtaken {
      if chosen[entry.output]?.contains(entry.story) == true {
        try store.withdraw(entry)
      } else {
        let reason = "the next edition of its briefing came due first, and had better stories"
        try note("not sent to \(entry.output): \(reason)", about: entry.story)
      }
    }
  }

  /// With a `when`, few stories may fit. With none, only the few that are sunk or muted have to be made up for.
  public static func mostQuestions(of briefing: Briefing) -> Int {
    briefing.takesAnyStory ? min(3 * briefing.limit, 200) : 200
  }

  /// The best of the stories that are in or out as a model says, each with its feed.
  public func questions() throws(StoreError) -> [(story: StoryID, feed: String)] {
    guard !configuration.judgedInterests.isEmpty else { return [] }
    var open: [(story: StoryID, feed: String, priority: Int)] = []
    try scanNews(besides: []) { record, feed, judge throws(StoreError) in
      guard judge.awaitsModel(judge.examine(record, mayAskModel: true, now: round.start)),
        isWanted(record, in: feed)
      else { return }
      open.append(
        (record.story.id, feed.name, try announcer.ranker.priority(of: record, from: feed.name).value))
    }
    let most: Int = Self.mostQuestions(of: briefing)
    return open.sorted { $0.priority > $1.priority }.uniqued(by: \.story).prefix(most).map {
      ($0.story, $0.feed)
    }
  }

  /// Visits what has been listed since the last edition, and what that one did not get to send.
  private func scanNews(
    besides overtaken: [OutboxEntry], _ visit: (RecordedStory, FeedSettings, Judge) throws(StoreError) -> Void
  ) throws(StoreError) {
    let book = RuleBook([briefing.rule] + configuration.rules.rules.filter { !$0.action.wantsStories })
    let mutedSites = Set(try store.mutedSites())
    let judges: [String: Judge] = configuration.feeds.reduce(into: [:]) {
      $0[$1.name] = Judge(rules: book, feed: $1, mutedSites: mutedSites)
    }
    func consider(_ record: RecordedStory, from name: String, arrival: Arrival?) throws(StoreError) {
      guard let judge = judges[name] else { return }
      if let arrival, !isNews(record, arrival: arrival, isOnRankedList: judge.feed.source.traits.isRanked) {
        return
      }
      try visit(record, judge.feed, judge)
    }
    try store.scanListed(after: since, consider)
    for entry in overtaken {
      if let record = try store.story(entry.story) { try consider(record, from: entry.feed, arrival: nil) }
    }
  }

  private func contenders(besides overtaken: [OutboxEntry]) throws(StoreError) -> [Lineup.Contender] {
    var contenders: [Lineup.Contender] = []
    try scanNews(besides: overtaken) { record, feed, judge throws(StoreError) in
      let matcher: RuleMatcher = judge.examine(record, now: round.start)
      guard let entry = judge.firing(matcher).first, judge.lessReason(for: matcher) == nil,
        isWanted(record, in: feed)
      else { return }
      let (name, traits) = (feed.name, feed.source.traits)
      let story: Story = record.story
      contenders.append(
        Lineup.Contender(
          story: story.id, feed: name,
          source: traits.isRanked || traits.interest == .firehose ? feed.source.kind.name : "feed \(name)",
          site: story.site, match: matcher.matchInfo(for: entry),
          priority: try announcer.ranker.priority(of: record, from: name).value, score: story.credibleScore,
          time: min(story.time ?? record.firstSeen, record.firstSeen)))
    }
    return contenders
  }

  /// Whoever sets a feed to matches has said that the rest is of no interest. Hacker News is set so for its size.
  private func isWanted(_ record: RecordedStory, in feed: FeedSettings) -> Bool {
    let traits: SourceTraits = feed.source.traits
    guard feed.notify == .matches, traits.interest != .firehose, !traits.isRanked, briefing.takesAnyStory
    else { return true }
    let judge = Judge(rules: configuration.rules, feed: feed)
    return !judge.firing(judge.examine(record, now: round.start)).isEmpty
  }

  private func isNews(_ record: RecordedStory, arrival: Arrival, isOnRankedList: Bool) -> Bool {
    switch arrival {
    case .archive, .twin, .gone:
      return false
    case .baseline:
      let age: Duration? = record.story.credibleTime.map { round.start - $0 }
      return isOnRankedList || age.map(Self.baselineAges.contains) == true
    case .news:
      let hasJustCome = record.firstSeen >= since - .seconds(1)
      return isOnRankedList || hasJustCome
        || round.start - (record.story.time ?? record.firstSeen) < Self.shelfLife
    }
  }

  /// Announces it, unless the output has had it or is not meant to. With no output, it goes to the inbox alone.
  private func offer(_ contender: Lineup.Contender, to output: String?) throws(StoreError) -> Bool {
    let feed: FeedSettings = configuration.feed(onceNamed: contender.feed)
    if let output {
      guard briefing.outputs != nil || configuration.destinations(feed.outputs).contains(output) else {
        return false
      }
      let hasOneReader = configuration.outputs.contains { $0.name == output && $0.kind.hasOneReader }
      if hasOneReader, try store.isRead(contender.story) == true { return false }
    }
    guard let story = try store.story(contender.story)?.story else { return false }
    let trigger = Trigger(
      match: contender.match, again: false, outputs: [output].compactMap { $0 },
      isByDefault: briefing.outputs == nil && feed.outputs == nil)
    let outcome: Announcer.Outcome = try announcer.announce(
      story, from: feed, triggers: [trigger], briefing: briefing.key)
    if outcome.isAnnounced { for line in outcome.account { try note(line, about: story.id) } }
    return outcome.isAnnounced
  }

  private func note(_ text: String, about story: StoryID, subject: String? = nil) throws(StoreError) {
    try store.note(text, about: story, subject: subject, now: round.start)
  }
}
