import FoundationEssentials
import Model
import Text

/// One story held against a rule book. Each field is scanned once, and only if some rule asks about it.
public final class RuleMatcher {
  typealias Condition = Expression<Range<Int>>

  public let story: Story
  public let now: Date
  /// Its place in `top`.
  public let rank: Int?
  /// The regexes that ran into the match limit, and so counted as no match.
  public private(set) var runaways: Set<String> = []

  let book: RuleBook
  /// Whether an interest that a model has not judged is still open, rather than decided by its words.
  let mayAskModel: Bool
  private let isFirehose: Bool
  private let feedLabels: [String]
  private let firstSeen: Date?
  private let recordedForecast: Int?
  /// The points that it is heading for, on `top` or not.
  public private(set) lazy var forecast: Int? =
    story.credibleScore == nil ? nil : recordedForecast ?? Forecast.peak(of: story, rank: rank, at: now)
  /// The only rules that can match it, now or later, in the book's order.
  public private(set) lazy var candidates: [RuleBook.Entry] = book.index.rules(given: clues).map {
    book.entries[$0]
  }
  private lazy var titleHits: [Lexicon.Hit] = story.title.map(book.lexicon.hits) ?? []
  private lazy var textHits: [Lexicon.Hit] = story.text.map(book.lexicon.hits) ?? []
  private lazy var summaryHits: [Lexicon.Hit] = opening.map(book.lexicon.hits) ?? []
  lazy var home: Link? = story.home
  lazy var opening: String? = story.opening
  /// The names of the built-in topics that its words fit.
  lazy var builtInTopics: [String] = book.topicSet.fitting(
    title: story.title, summary: opening, site: home?.site)

  /// `feedLabels` are the lower-case name and tags of the story's feed.
  /// The age of an undated story counts from `firstSeen`. A recorded story brings the `forecast` of its last fetch.
  public init(
    _ story: Story, against book: RuleBook, feedLabels: [String] = [], isFirehose: Bool = false,
    rank: Int? = nil,
    firstSeen: Date? = nil, forecast: Int? = nil, mayAskModel: Bool = false, now: Date
  ) {
    recordedForecast = forecast
    self.story = story
    self.book = book
    self.mayAskModel = mayAskModel && story.subject != nil
    self.isFirehose = isFirehose
    self.feedLabels = feedLabels
    self.rank = rank
    self.firstSeen = firstSeen
    self.now = now
  }

  /// The notify and inbox rules among the `candidates`.
  public private(set) lazy var wanting: [RuleBook.Entry] = candidates.filter { $0.rule.action.wantsStories }

  public func matches(_ entry: RuleBook.Entry) -> Bool { holds(entry.condition) }

  /// The rule's name and wishes, the topics that it found, and the keywords if it is their list.
  public func matchInfo(for entry: RuleBook.Entry) -> MatchInfo {
    let rule: Rule = entry.rule
    var found: [Cause] = []
    if rule.cause == .keywordList { found += keywords(in: entry.condition).map { Cause(.keyword, $0) } }
    if !book.topics.isEmpty { found += topics(in: entry.condition).map { Cause(.topic, $0) } }
    return MatchInfo(causes: [rule.cause] + found.uniqued, urgency: rule.urgency, sound: rule.sound)
  }

  /// Where in the UTF-8 of `field` the rule's words and regexes were found.
  public func highlights(for entry: RuleBook.Entry, in field: Field) -> [Range<Int>] {
    highlights(for: entry.condition, in: field)
  }

  func holds(_ condition: Condition) -> Bool {
    switch condition {
    // Weighing a title costs the most, and most stories fail on their points.
    case .all(let parts):
      if case .term(.topics) = parts.first {
        parts.reversed().allSatisfy(holds)
      } else {
        parts.allSatisfy(holds)
      }
    case .any(let parts): parts.contains(where: holds)
    case .not(let part): !holds(part)
    case .words(let phrases, let field): hits(in: field).contains { phrases.contains($0.phrase) }
    case .term(let term): holds(term)
    }
  }

  func hits(in field: Field) -> [Lexicon.Hit] {
    switch field {
    case .title: titleHits
    case .summary: summaryHits
    case .text, .url: textHits
    case .main: (reads(.title, for: .main) ? titleHits : []) + (reads(.text, for: .main) ? textHits : [])
    }
  }

  /// Whether a term on `field` looks at `part`.
  func reads(_ part: Field, for field: Field) -> Bool {
    guard field == .main else { return part == field }
    return part == .text
      ? story.isKnownByText : part == .title && story.kind != .comment && story.title != nil
  }

  func text(in field: Field) -> String? {
    switch field {
    case .title, .main: story.title
    case .summary: opening
    case .url: story.url
    case .text: story.text
    }
  }

  func value(of measure: Measure) -> Int? {
    switch measure {
    case .score: story.score
    case .comments: story.comments
    case .rank: rank
    case .forecast: rank != nil && Forecast.isSound(for: story, at: now) ? forecast : nil
    case .age: (story.time ?? firstSeen).map { max(0, now.unixTime - $0.unixTime) }
    }
  }

  private var clues: [RuleIndex.Clue] {
    var clues: [RuleIndex.Clue] = book.index.fields.flatMap(hits).map { .phrase($0.phrase) }
    for (place, term) in book.index.patterns.enumerated() where find(term.pattern, in: term.field) != nil {
      clues.append(.pattern(place))
    }
    clues += (home?.domains ?? []).map(RuleIndex.Clue.site)
    clues += story.authors.map { .author($0.lowercased()) }
    clues += story.tags.map { .tag($0.lowercased()) }
    return clues + feedLabels.map(RuleIndex.Clue.feed)
  }

  private func holds(_ term: Term) -> Bool {
    switch term {
    case .pattern(let pattern, let field): find(pattern, in: field) != nil
    case .urlContains(let part): story.url?.lowercased().contains(part) ?? false
    case .site(let sites): home?.domains.contains(where: sites.contains) ?? false
    case .author(let name): story.authors.contains { $0.lowercased() == name }
    case .tag(let name): story.tags.contains { $0.lowercased() == name }
    case .topics(let topics): topics.contains(where: fits)
    case .needsPoints: isFirehose && story.score != nil
    case .feed(let label): feedLabels.contains(label)
    case .kind(let kind): story.kind == kind || kind == .story && (story.kind == .ask || story.kind == .show)
    case .comparison(let comparison): value(of: comparison.measure).map(comparison.accepted.contains) ?? false
    }
  }

  private func keywords(in condition: Condition) -> [String] {
    switch condition {
    case .all(let parts), .any(let parts): parts.flatMap(keywords)
    case .words(let phrases, let field):
      hits(in: field).filter { phrases.contains($0.phrase) }.map { book.lexicon.phrases[$0.phrase].text }
    case .term(.site(let sites)): home?.domains.filter(sites.contains) ?? []
    case .not, .term: []
    }
  }

  private func find(_ pattern: Pattern, in field: Field) -> Range<Int>? {
    if field == .main {
      let inTitle: Range<Int>? = reads(.title, for: .main) ? find(pattern, in: .title) : nil
      return inTitle ?? (reads(.text, for: .main) ? find(pattern, in: .text) : nil)
    }
    guard let text = text(in: field), !runaways.contains(pattern.source) else { return nil }
    switch pattern.search(text) {
    case .found(let range): return range
    case .runaway: runaways.insert(pattern.source)
    case .absent: break
    }
    return nil
  }

  func highlights(for condition: Condition, in shown: Field) -> [Range<Int>] {
    switch condition {
    case .all(let parts), .any(let parts): parts.filter(holds).flatMap { highlights(for: $0, in: shown) }
    case .words(let phrases, let field) where reads(shown, for: field):
      hits(in: shown).filter { phrases.contains($0.phrase) }.map(\.range)
    case .term(.pattern(let pattern, let field)) where reads(shown, for: field):
      find(pattern, in: shown).map { [$0] } ?? []
    case .term(.topics(let topics)) where shown == .title: highlights(for: topics)
    case .not, .words, .term: []
    }
  }
}
