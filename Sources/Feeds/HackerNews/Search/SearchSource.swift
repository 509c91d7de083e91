import FoundationEssentials
import Model
import Rules
import Runtime
import Settings
import Text

/// Stories and comments that mention a phrase.
struct SearchSource: Source {
  private enum Range: String, CaseIterable {
    case stories, comments, both
  }

  /// Times come from the hits and never from the clock, because indexing can stall for days.
  private struct Cursor: Codable {
    /// Where the baseline stopped reading, if there were more hits than it read.
    var floor: Int?
    var newest: Int?
  }

  static let kind: SourceKind = SourceKind(
    name: "hn-search",
    section: Section(
      title: "an hn-search feed",
      keys: [
        Key("query", "A plain phrase, or a list of them; required."),
        Key("in", "\"stories\", \"comments\" or \"both\", which is the default."),
      ]),
    summary: "Mentions on Hacker News, every 5 minutes.",
    example: """
      [feeds.mentions]
      source = "hn-search"
      query = "my project"
      """,
    read: { SearchSource($0) }, services: [HackerNews.search],
    mentions: { FeedDraft(title: "\($0) hn", keys: ["query": $0], source: SearchSource(mentioning: $0)) })

  private static let pageSize: Int = 100
  /// How far behind the newest hit a late-indexed one is still found.
  private static let backfill: Int = 3 * 86_400

  private let phrases: [String]
  private let range: Range

  private init(mentioning phrase: String) {
    (phrases, range) = ([phrase], .both)
  }

  private init?(_ table: Table) {
    table.require("query", example: "\"a phrase\"")
    if table.isEmptyList("query") { table.report("`query` lists no phrase; add one", at: "query") }
    range = table.choice("in") ?? .both
    guard let query = table.phrases("query") else { return nil }
    phrases = query.map(\.text)
  }

  var traits: SourceTraits {
    SourceTraits(
      interval: .minutes(5), requestsPerPoll: phrases.count, review: .eachPoll, ids: .shared,
      interest: .mention, scale: .hackerNews, sought: phrases)
  }

  var scope: [String] { [range.rawValue] + phrases.sorted() }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    var cursors: [String: Cursor] = context.recall([String: Cursor].self) ?? [:]
    var stories: [StoryID: Story] = [:]
    for phrase in phrases.compactMap({ Phrase($0) }) {
      let old: Cursor? = cursors[phrase.text]
      let floor: Int? = [old?.floor, old?.newest.map { $0 - Self.backfill }].compactMap { $0 }.max()
      var hasOlderHits = false
      let hits: [Story] = try await SearchAPI(context: context)
        .newest(parameters(for: phrase), after: floor, pageSize: Self.pageSize) { page in
          hasOlderHits = true
          return old != nil && page.allSatisfy { $0.time?.unixTime ?? 0 >= old?.newest ?? 0 }
        }
      let times: [Int] = hits.compactMap { $0.time?.unixTime }.map { min($0, context.now.unixTime) }
      var cursor: Cursor = old ?? Cursor(floor: hasOlderHits ? times.min() : nil)
      cursor.newest = (times + [cursor.newest].compactMap { $0 }).max()
      cursors[phrase.text] = cursor
      for story in confirmed(hits, mentioning: phrase, at: context.now) { stories[story.id] = story }
    }
    let newestFirst: [Story] = stories.values.sorted {
      $0.id.hackerNewsNumber ?? 0 > $1.id.hackerNewsNumber ?? 0
    }
    return Listing(entries: newestFirst.map(Listing.Entry.story), isGapless: true, memo: JSON.encode(cursors))
  }

  private func parameters(for phrase: Phrase) -> [(name: String, value: String)] {
    let words: String = phrase.text.filter { $0 != "*" && $0 != "\"" }
    let tags: String =
      switch range {
      case .stories: "story"
      case .comments: "comment"
      case .both: "(story,comment)"
      }
    return [
      ("query", words.contains(" ") && !phrase.isPrefix ? "\"\(words)\"" : words), ("tags", tags),
      ("typoTolerance", "false"), ("queryType", phrase.isPrefix ? "prefixLast" : "prefixNone"),
    ]
  }

  /// The service also matches near misses, authors and parts of links, so each hit is checked again.
  private func confirmed(_ hits: [Story], mentioning phrase: Phrase, at now: Date) -> [Story] {
    let query: Query = .any([Query(keywords: [phrase]), .words([phrase], in: .text)])
    let book = RuleBook([Rule(list: "search", query: query)])
    return hits.filter { story in
      range != (story.kind == .comment ? .stories : .comments)
        && book.entries.contains(where: RuleMatcher(story, against: book, now: now).matches)
    }
  }
}
