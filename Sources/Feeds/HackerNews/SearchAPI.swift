import FoundationEssentials
import Model
import Runtime
import Text

/// Algolia's search over Hacker News.
@EventLoop
struct SearchAPI {
  private static let pageLimit: Int = 30
  private static let hitLimit: Int = 1_000

  let context: PollContext

  /// Hits created after the Unix time `floor`, newest first, page after page while `wantsMore` says so.
  ///
  /// A query yields at most 1,000 hits however it is paged, so each page is a new query that ends where the
  /// last one did. Only `created_at_i` is filtered on: the service refuses the other numbers.
  func newest(
    _ parameters: [(name: String, value: String)], after floor: Int?, pageSize: Int,
    while wantsMore: ([Story]) -> Bool
  ) async throws(FeedError) -> [Story] {
    var stories: [Story] = []
    var found: Set<StoryID> = []
    var ceiling: Int?
    for _ in 0..<Self.pageLimit {
      let filters: [String] = [floor.map { "created_at_i>\($0)" }, ceiling.map { "created_at_i<\($0)" }]
        .compactMap { $0 }
      let query: [(name: String, value: String)] =
        parameters + [("hitsPerPage", String(pageSize))]
        + (filters.isEmpty ? [] : [("numericFilters", filters.joined(separator: ","))])
      let reply: JSONObject? = try await context.json(
        context.request(HackerNews.search, "search_by_date", query: query)
      ).object
      guard let hits = reply?["hits"]?.array?.objects(limit: Self.hitLimit) else {
        throw FeedError(unreadable: "it has no list of hits")
      }

      let page: [Story] = hits.compactMap(Story.init(searchHit:)).filter { found.insert($0.id).inserted }
      stories += page
      let hasMore = hits.count >= pageSize || reply?.integer("nbHits") ?? 0 > hits.count
      guard hasMore, wantsMore(page), let oldest = page.compactMap(\.time).min() else { break }
      // Others may share that second.
      ceiling = oldest.unixTime + 1
    }
    return stories
  }
}

extension Story {
  fileprivate init?(searchHit hit: JSONObject) {
    guard let number = hit.integer("objectID") else { return nil }
    let tags: [String] = hit["_tags"]?.array?.prefix(10).compactMap(\.string) ?? []
    let comment: String? = hit.string("comment_text")
    let type: String? = comment != nil ? "comment" : ["comment", "job", "poll"].first(where: tags.contains)
    let isComment = type == "comment"
    let title: String? = hit.string(isComment ? "story_title" : "title").map(HTML.decodingEntities)
    guard (isComment ? comment : title) != nil, comment != "[delayed]" else { return nil }
    self.init(
      id: .hackerNews(number), kind: Kind(hackerNewsType: type, title: title), title: title,
      url: isComment ? nil : hit.string("url"), discussion: HackerNews.discussion(ofItem: number),
      author: hit.string("author"),
      time: hit.integer("created_at_i").flatMap(Date.init(unixTime:))
        ?? hit.string("created_at").flatMap(Date.init(published:)),
      score: isComment ? nil : hit.integer("points"), comments: isComment ? nil : hit.integer("num_comments"),
      text: (comment ?? hit.string("story_text")).map(HTML.text))
  }
}
