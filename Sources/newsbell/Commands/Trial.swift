import Config
import FoundationEssentials
import Model
import Rules
import Runtime
import Text
import Watcher

/// Prints the stories that match as they come, and keeps count.
@EventLoop
final class Trial {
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
  private let configuration: Configuration
  private let context: Context
  private let now: Date
  private var judges: [String: Judge] = [:]
  private var total: Int = 0
  private var matches: Int = 0
  private var byArrival: Tally = Tally()
  private var byPublication: Tally = Tally()

  init(book: RuleBook, mutedSites: Set<String>, configuration: Configuration, context: Context) {
    self.configuration = configuration
    self.book = book
    self.mutedSites = mutedSites
    self.context = context
    now = context.clock.now
  }

  /// A recorded story is judged as of its `arrival`, since that is when `age` would have counted.
  /// It matches if it does in any of the `feeds` that listed it, of which the first is shown.
  func judge(_ story: Story, feeds: [String] = [], rank: Int? = nil, arrival: Date? = nil) {
    var matching: [RuleBook.Entry] = []
    var matcher: RuleMatcher?
    for name in feeds.isEmpty ? [""] : feeds {
      let judge: Judge = judge(ofFeed: name)
      let examined: RuleMatcher = judge.examine(story, rank: rank, firstSeen: arrival, now: arrival ?? now)
      matching += judge.firing(examined).filter { entry in
        !matching.contains { $0.rule.name == entry.rule.name }
      }
      matcher = examined
      context.warnOnce(ofRunawaysIn: examined)
    }
    let isMatch = !matching.isEmpty
    total += 1
    byArrival.add(at: arrival, isMatch: isMatch)
    byPublication.add(at: story.time, isMatch: isMatch)
    guard isMatch else { return }
    matches += 1
    let names: [String] = matching.map(\.rule.name)
    if context.wantsJSON {
      return context.console.print(
        JSON.encode(Announcement(story, feed: feeds.first, match: MatchInfo(rules: names))))
    }
    let title: StyledText = StoryTable.title(
      of: story, matcher: matcher, matching: context.console.isStyled ? matching : [])
    let announcement = Announcement(
      story, feed: nil, match: MatchInfo(rules: book.entries.count > 1 ? names : []))
    context.console.print(StoryTable.line(announcement, title: title, width: context.console.width, now: now))
  }

  private func judge(ofFeed name: String) -> Judge {
    let judge =
      judges[name] ?? Judge(rules: book, feed: configuration.feed(onceNamed: name), mutedSites: mutedSites)
    judges[name] = judge
    return judge
  }

  /// Nil if there were no stories.
  var conclusion: String? {
    guard total > 0 else { return nil }
    let count = "\(matches) of \(total.stories) \(total == 1 ? "matches" : "match")"
    // A baseline reaches back for weeks, so once there are enough arrivals, they give the truer rate.
    let tally: Tally = byArrival.duration >= .hours(1) ? byArrival : byPublication
    guard tally.duration >= .minutes(1) else {
      return "\(count); they span too little time for a rate a day."
    }
    let rate = Double(tally.matches) * (.days(1) / tally.duration)
    let scale: Double = rate < 0.1 ? 100 : 10
    let figure: String =
      rate >= 10 || rate == 0
      ? String(Int(rate.rounded())) : String(max(0.01, (rate * scale).rounded() / scale))
    return
      "\(count): about \(figure.hasSuffix(".0") ? String(figure.dropLast(2)) : figure) a day, going by \(tally.duration.rough)."
  }
}
