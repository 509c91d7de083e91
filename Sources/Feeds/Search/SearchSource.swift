import FoundationEssentials
import Model
import Rules
import Runtime
import Text

/// Stories and comments that mention a phrase.
@EventLoop
final class SearchSource: Source {
  /// Times come from the hits and never from the clock, because indexing can stall for days.
  private struct Cursor: Codable {
    /// Where the baseline stopped reading, if there were more hits than it read.
    var floor: Int?
    var newest: Int?
  }

  private static let pageSize: Int = 100
  /// How far behind the newest hit a late-indexed one is still found.
  private static let backfill: Int = 3 * 86_400

  private let settings: SearchSettings
  private let context: PollContext

  init(settings: SearchSettings, context: PollContext) {
    self.settings = settings
    self.context = context
  }

  func list() async throws(FeedError) -> Listing {
    var cursors: [String: Cursor] = context.recall([String: Cursor].self) ?? [:]
    var stories: [StoryID: Story] = [:]
    for phrase in settings.phrases.compactMap({ Phrase($0) }) {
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
      for story in confirmed(hits, mentioning: phrase) { stories[story.id] = story }
    }
    let newestFirst: [Story] = stories.values.sorted {
      $0.id.hackerNewsNumber ?? 0 > $1.id.hackerNewsNumber ?? 0
    }
    return Listing(entries: newestFirst.map(Listing.Entry.story), isGapless: true, memo: JSON.encode(cursors))
  }

  private func parameters(for phrase: Phrase) -> [(name: String, value: String)] {
    let words: String = phrase.text.filter { $0 != "*" && $0 != "\"" }
    let tags: String =
      switch settings.range {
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
  private func confirmed(_ hits: [Story], mentioning phrase: Phrase) -> [Story] {
    let query: Query = .any([Query(keywords: [phrase]), .words([phrase], in: .text)])
    let book = RuleBook([Rule(list: "search", query: query)])
    return hits.filter { story in
      settings.range != (story.kind == .comment ? .stories : .comments)
        && book.entries.contains(where: RuleMatcher(story, against: book, now: context.now).matches)
    }
  }
}
