import App
import Config
import Feeds
import FoundationEssentials
import Judging
import Model
import Rules
import Runtime
import Store
import Text

extension Option {
  fileprivate static let days: Option = Option(
    name: "days", value: "N", summary: "read the last N days of Hacker News, up to 7")
  fileprivate static let input: Option = Option(
    name: "input", value: "FILE", completion: .files,
    summary: "read JSON lines of Hacker News items; - is standard input")
}

extension Command {
  static let `try`: Command = Command(
    name: "try", operands: .query, options: [.best, .days, .input],
    summary: "see what a query or the rules would catch",
    details: """
      Shows the stories that the query, or else the config's rules, would match among those fetched lately, and ends with \
      a count and a rate a day on standard error. On a terminal it asks the search service for the last days of Hacker \
      News if the history is short or the query tests a number, since the history's scores are stale. With --best and no \
      query or rule, it ranks every story.
      """,
    examples: ["try 'rust score>=50'", "try '(llm OR gpt*) -hiring' --input stories.jsonl", "try"]
  ) { context in
    try context.arguments.requireAtMostOne(of: [.days, .input])
    let days: Int? = try context.arguments.count(.days)
    guard days ?? 1 <= 7 else { throw UsageError("--days can be at most 7") }
    let configuration: Configuration = try context.configFile.load()
    let query: RuleBook? = try context.arguments.query(topics: configuration.catalog)
    var book: RuleBook = query ?? configuration.rules
    if book.wantRules.isEmpty, context.arguments.has(.best) {
      book = RuleBook(book.rules + [Rule(list: "any story", query: .all([]))])
    }
    guard !book.wantRules.isEmpty else {
      throw UsageError(
        "the config has no keywords or rules to try; give a query, as in: newsbell try 'rust score>=50'")
    }

    context.remark(onJudged: book.topics)
    let sieve: Sieve = context.sieve(
      book, mutedSites: query == nil ? Set(try context.store().mutedSites()) : [], under: configuration)
    let catches = Catches(
      ranker: Ranker(store: try context.store(), configuration: configuration),
      namesRules: book.entries.count > 1, context: context)
    let trial = Trial(sieve, now: context.now, didCatch: catches.add)
    guard let path = context.arguments[.input] else {
      try await context.run(trial, days: days, under: configuration)
      try catches.finish()
      context.console.remark(
        trial.conclusion
          ?? "No stories are recorded yet; let `newsbell run` watch for a while, or give \(days == nil ? "--days or " : "")--input."
      )
      return .success
    }
    var badLines = 0
    try LineReader(path: path).read(whenIdle: context.console.flush) { number, line in
      do throws(Failure) {
        for story in try HackerNewsItem.stories(inLine: line) { trial.judge(story) }
      } catch {
        badLines += 1
        context.log.warning("\(path == "-" ? "standard input" : path): line \(number) was skipped: \(error)")
      }
    }
    try catches.finish()
    context.console.remark(
      trial.conclusion
        ?? "0 stories were read; each line should be one Hacker News item, as `jq -c '.[]'` makes of an array."
    )
    return trial.conclusion == nil && badLines > 0 ? .failure : .success
  }
}

/// Shows what a trial catches: as it comes, or with `--best` at the end.
@EventLoop
private final class Catches {
  private let ranker: Ranker
  private let namesRules: Bool
  private let context: Context
  private let sorts: Bool
  private var held: [(rank: (Int, Int), line: String)] = []
  private var fault: StoreError?

  init(ranker: Ranker, namesRules: Bool, context: Context) {
    self.ranker = ranker
    self.namesRules = namesRules
    self.context = context
    sorts = context.arguments.has(.best)
  }

  func add(_ caught: Sieve.Catch, from feed: String?) {
    guard sorts || context.wantsJSON else { return context.console.print(line(for: caught)) }
    do throws(StoreError) {
      let announcement: Announcement = try ranker.announcement(
        of: caught.matcher, from: feed, match: caught.match)
      let line: String = context.wantsJSON ? JSON.encode(announcement) : line(for: caught)
      guard sorts else { return context.console.print(line) }
      held.append(((announcement.priority, announcement.story.credibleScore ?? 0), line))
    } catch {
      fault = error
    }
  }

  func finish() throws(StoreError) {
    if let fault { throw fault }
    for (_, line) in held.sorted(by: { $0.rank > $1.rank }) { context.console.print(line) }
  }

  private func line(for caught: Sieve.Catch) -> String {
    let (story, console) = (caught.matcher.story, context.console)
    let title: StyledText = StoryTable.title(
      of: story, matcher: caught.matcher, matching: console.isStyled ? caught.rules : [])
    let announcement = Announcement(
      story, feed: nil, match: MatchInfo(rules: namesRules ? caught.rules.map(\.rule.name) : []))
    return StoryTable.line(announcement, title: title, width: console.width, now: context.now).rendered(
      isStyled: console.isStyled)
  }
}
