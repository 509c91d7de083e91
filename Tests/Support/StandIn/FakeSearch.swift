import Foundation

/// Algolia's search: loose in what it matches, strict in what it filters on, and capped at 1,000 hits.
struct FakeSearch {
  let items: [Int: Item]

  func answer(_ request: Request) -> Reply {
    var window = Int.min..<Int.max
    for filter in request.query["numericFilters"]?.split(separator: ",") ?? [] {
      guard filter.hasPrefix("created_at_i"), let bound = Int(filter.dropFirst(13)) else {
        return Reply(#"{"message":"invalid numeric attribute","status":400}"#, status: 400)
      }
      window = window.clamped(to: filter.dropFirst(12).first == ">" ? bound + 1..<Int.max : Int.min..<bound)
    }
    let types = request.query["tags"]?.split { !$0.isLetter }.map(String.init)
    let words = request.query["query"]?.lowercased().filter { $0 != "\"" } ?? ""
    let matching = items.values.filter { item in
      window.contains(item.time) && !item.isDead && types?.contains(item.type) ?? true
        && (words.isEmpty
          || [item.title, item.text, item.url, item.by].contains { $0?.lowercased().contains(words) == true })
    }
    let size = min(1_000, request.query["hitsPerPage"].flatMap(Int.init) ?? 20)
    let page = request.query["page"].flatMap(Int.init) ?? 0
    let hits = matching.sorted { ($0.time, $0.id) > ($1.time, $1.id) }.prefix(1_000).dropFirst(page * size)
      .prefix(size)
    return Reply(
      jsonObject([
        "hits": "[\(hits.map(hit).joined(separator: ","))]", "nbHits": String(matching.count),
        "page": String(page),
      ]))
  }

  private func hit(_ item: Item) -> String {
    let isComment = item.parent != nil
    let story = sequence(first: item) { $0.parent.flatMap { items[$0] } }.first { $0.title != nil }
    return jsonObject([
      "objectID": jsonString(String(item.id)), "author": jsonString(item.by),
      "created_at_i": String(item.time),
      "_tags": "[\(jsonString(item.type))]", "title": item.title.map(jsonString),
      "url": item.url.map(jsonString),
      "points": item.score.map(String.init) ?? "null", "num_comments": item.comments.map(String.init),
      "story_text": isComment ? nil : item.text.map(jsonString),
      "comment_text": isComment ? item.text.map(jsonString) : nil,
      "story_title": isComment ? story?.title.map(jsonString) : nil,
    ])
  }
}
