import Foundation

/// A Hacker News item.
public struct Item: Sendable {
  public var id: Int
  public var title: String?
  public var url: String?
  public var score: Int?
  public var comments: Int?
  public var type = "story"
  public var by = "ada"
  public var time: Int
  public var text: String?
  public var parent: Int?
  public var kids: [Int] = []
  public var isDead = false

  /// Dates an item that is given no time, in place of the real clock.
  @TaskLocal public static var simulatedTime: Date?

  public init(
    _ id: Int, _ title: String, url: String? = nil, score: Int = 1,
    time: Int = Int((Item.simulatedTime ?? Date()).timeIntervalSince1970)
  ) {
    self.id = id
    self.title = title
    self.url = url ?? "https://example.org/\(id)"
    self.score = score
    self.time = time
    comments = 0
  }

  public init(
    comment id: Int, _ text: String, by: String = "ada", under parent: Int,
    time: Int = Int((Item.simulatedTime ?? Date()).timeIntervalSince1970)
  ) {
    self.id = id
    self.text = text
    self.by = by
    self.parent = parent
    self.time = time
    type = "comment"
  }

  /// As the API gives it: absent values are left out, and a dead story has no title or link.
  public var json: String {
    jsonObject([
      "by": jsonString(by), "dead": isDead ? "true" : nil,
      "descendants": isDead ? nil : comments.map(String.init), "id": String(id),
      "kids": kids.isEmpty ? nil : jsonArray(kids), "parent": parent.map(String.init),
      "score": score.map(String.init),
      "text": text.map { jsonString(isDead ? "[dead]" : $0) }, "time": String(time),
      "title": isDead ? nil : title.map(jsonString),
      "type": jsonString(type), "url": isDead ? nil : url.map(jsonString),
    ])
  }
}
