import FoundationEssentials
import Model
import Text

/// An item of the Hacker News API, of which only the id is guaranteed.
public struct HackerNewsItem: Sendable {
  let id: Int
  let type: String?
  let author: String?
  let time: Date?
  let title: String?
  let url: String?
  let html: String?
  let score: Int?
  let comments: Int?
  let parent: Int?
  let kids: [Int]
  let isGone: Bool

  init?(_ object: JSONObject) {
    guard let id = object.integer("id") else { return nil }
    self.id = id
    type = object.string("type")
    author = object.string("by")
    time = object.integer("time").flatMap(Date.init(secondsOrMilliseconds:))
    // Titles are documented as HTML but are plain text, with a rare entity: `<` in one is no tag.
    title = object.string("title").map(HTML.decodingEntities)
    url = object.string("url")
    html = object.string("text")
    score = object.integer("score")
    comments = object.integer("descendants")
    parent = object.integer("parent")
    kids = Array(object["kids"]?.integers?.prefix(Listing.entryLimit) ?? [])
    isGone = object.isTrue("dead") || object.isTrue("deleted") || html == "[dead]" || html == "[flagged]"
  }

  /// The stories in one line of JSON: an item, an array of them, or the API's `null`.
  public static func stories(inLine line: [UInt8]) throws(Failure) -> [Story] {
    let node: JSONNode = try JSON.node(from: line)
    guard
      let objects = node.object.map({ [$0] }) ?? node.array?.objects(limit: .max) ?? (node.isNull ? [] : nil),
      !objects.isEmpty || node.isNull
    else {
      throw Failure("it is not a JSON object")
    }
    return try objects.map { object throws(Failure) in
      guard let item = HackerNewsItem(object) else {
        throw Failure("it has no numeric \"id\", as a Hacker News item does")
      }
      return if case .found(let story) = item.lookup() { story } else { Story?.none }
    }.compactMap { $0 }
  }

  /// `storyTitle` is what a comment goes by.
  func lookup(storyTitle: String? = nil) -> Lookup {
    if isGone || type == "pollopt" { return .gone }
    guard html != "[delayed]", title != "[delayed]", (type == "comment" ? html : title ?? url) != nil else {
      return .notYet
    }
    return .found(
      Story(
        id: .hackerNews(id), kind: Story.Kind(hackerNewsType: type, title: title), title: title ?? storyTitle,
        url: url,
        discussion: HackerNews.discussion(ofItem: id), author: author, time: time, score: score,
        comments: comments,
        text: html.map(HTML.text)))
  }
}

extension Story.Kind {
  /// Ask and Show posts are plain stories that only their titles give away.
  init(hackerNewsType type: String?, title: String?) {
    let title: String = title ?? ""
    self =
      switch type {
      case "comment": .comment
      case "job": .job
      case "poll": .poll
      default:
        title.starts(withAnyCase: "ask hn") ? .ask : title.starts(withAnyCase: "show hn") ? .show : .story
      }
  }
}
