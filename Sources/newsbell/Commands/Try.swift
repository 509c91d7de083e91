import Config
import Feeds
import FoundationEssentials
import Model
import Rules
import Store
import Surroundings
import Text

extension Option {
  fileprivate static let input: Option = Option(
    name: "input", value: "FILE", completion: .files,
    summary: "read JSON lines of Hacker News items; - is standard input")
}

extension Command {
  static let `try`: Command = Command(
    name: "try", operands: .query, options: [.input], summary: "see what a query or the rules would catch",
    details: """
      Shows the stories that the query, or else the config's rules, would match among those fetched lately, and ends with \
      a count and a rate a day on standard error.
      """,
    examples: ["try 'rust score>=50'", "try '(llm OR gpt*) -hiring' --input stories.jsonl", "try"]
  ) { context in
    let query: RuleBook? = try context.arguments.query()
    let configuration: Configuration = try context.configFile.load()
    let book: RuleBook = query ?? configuration.rules
    guard book.rules.contains(where: { $0.action == .notify }) else {
      throw UsageError(
        "the config has no keywords or rules to try; give a query, as in: newsbell try 'rust score>=50'")
    }
    let store: Store = try Store.reading(path: context.statePath)
    let trial: Trial = Trial(
      book: book, mutedSites: query == nil ? Set(try store.mutedSites()) : [], context: context)

    guard let path = context.arguments[.input] else {
      let labels: [String: [String]] = Dictionary(configuration.allFeeds.map { ($0.name, $0.labels) }) {
        first, _ in first
      }
      try store.scanStories { record, feeds, isFromBaseline in
        trial.judge(
          record.story, feed: record.feed, labels: feeds.flatMap { labels[$0] ?? [$0.lowercased()] },
          rank: record.rank,
          arrival: isFromBaseline ? nil : record.firstSeen)
      }
      context.console.remark(
        trial.conclusion
          ?? "No stories are recorded yet; let `newsbell run` watch for a while, or give --input.")
      return .success
    }
    var badLines: Int = 0
    try LineReader(path: path).forEach(whenIdle: context.console.flush) { number, line in
      do throws(Failure) {
        for story in try HackerNewsItem.stories(inLine: line) { trial.judge(story) }
      } catch {
        badLines += 1
        context.log.warning("\(path == "-" ? "standard input" : path): line \(number) was skipped: \(error)")
      }
    }
    context.console.remark(
      trial.conclusion
        ?? "0 stories were read; each line should be one Hacker News item, as `jq -c '.[]'` makes of an array."
    )
    return trial.conclusion == nil && badLines > 0 ? .failure : .success
  }
}

/// Prints the stories that match as they come, and keeps count.
@EventLoop
private final class Trial {
  /// Matches over a stretch of time.
  private struct Tally {
    var matches: Int = 0
    var span: ClosedRange<Date>?

    var duration: Duration { span.map { $0.upperBound - $0.lowerBound } ?? .zero }

    mutating func add(at time: Date?, isMatch: Bool) {
      guard let time else { return }
      if isMatch { matches += 1 }
      span = min(time, span?.lowerBound ?? time)...max(time, span?.upperBound ?? time)
    }
  }

  private let book: RuleBook
  private let mutedSites: Set<String>
  private let context: Context
  private let now: Date
  private var total: Int = 0
  private var matches: Int = 0
  private var byArrival: Tally = Tally()
  private var byPublication: Tally = Tally()

  init(book: RuleBook, mutedSites: Set<String>, context: Context) {
    self.book = book
    self.mutedSites = mutedSites
    self.context = context
    now = context.clock.now
  }

  /// A recorded story is judged as of its `arrival`, since that is when `age` would have counted.
  func judge(
    _ story: Story, feed: String? = nil, labels: [String] = [], rank: Int? = nil, arrival: Date? = nil
  ) {
    let examination: Examination = Examination(
      story, against: book, feedLabels: labels, rank: rank, now: arrival ?? now)
    let matching: [RuleBook.Entry] = book.entries.filter(examination.matches)
    context.warnOnce(ofRunawaysIn: examination)
    let isMatch: Bool =
      !matching.isEmpty && matching.allSatisfy { $0.rule.action == .notify }
      && (mutedSites.isEmpty || story.link?.domains.contains(where: mutedSites.contains) != true)
    total += 1
    byArrival.add(at: arrival, isMatch: isMatch)
    byPublication.add(at: story.time, isMatch: isMatch)
    guard isMatch else { return }
    matches += 1
    let names: [String] = matching.map(\.rule.name)
    if context.wantsJSON {
      return context.console.print(
        JSON.encode(Announcement(story, feed: feed, grounds: Grounds(rules: names))))
    }
    let title: StyledText = StoryTable.title(
      of: story, examination: examination, matching: context.console.isStyled ? matching : [])
    let announcement: Announcement = Announcement(
      story, feed: nil, grounds: Grounds(rules: book.entries.count > 1 ? names : []))
    context.console.print(StoryTable.line(announcement, title: title, width: context.console.width, now: now))
  }

  /// Nil if there were no stories.
  var conclusion: String? {
    guard total > 0 else { return nil }
    let count: String = "\(matches) of \(total.stories) match"
    // A baseline reaches back for weeks, so once there are enough arrivals, they give the truer rate.
    let tally: Tally = byArrival.duration >= .hours(1) ? byArrival : byPublication
    guard tally.duration >= .minutes(1) else {
      return "\(count); they span too little time for a rate a day."
    }
    let rate: Double = Double(tally.matches) * (.days(1) / tally.duration)
    let scale: Double = rate < 0.1 ? 100 : 10
    let figure: String =
      rate >= 10 || rate == 0
      ? String(Int(rate.rounded())) : String(max(0.01, (rate * scale).rounded() / scale))
    return
      "\(count): about \(figure.hasSuffix(".0") ? String(figure.dropLast(2)) : figure) a day, going by \(tally.duration.rough)."
  }
}
