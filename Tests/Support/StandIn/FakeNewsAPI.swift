/// NewsAPI.org, with its refusals.
public struct FakeNewsAPI: Sendable {
  public static let key = "k3y-0f-th3-t3st"

  /// Each as JSON, newest first.
  public var articles: [String] = []
  public var requestsLeft = Int.max

  public static func article(
    _ title: String, url: String, image: String? = nil, date: String = "2026-03-01T08:00:00Z"
  ) -> String {
    jsonObject([
      "source": #"{"id":null,"name":"The Daily Example"}"#, "author": "null", "title": jsonString(title),
      "description": "null",
      "url": jsonString(url), "urlToImage": image.map(jsonString) ?? "null", "publishedAt": jsonString(date),
      "content": "null",
    ])
  }

  mutating func answer(_ endpoint: String, _ request: Request) -> Reply {
    func has(_ names: String...) -> Bool { names.contains { request.query[$0] != nil } }
    guard request.headers["user-agent"] != nil else { return refusal("userAgentMissing", 400) }
    guard let key = request.headers["x-api-key"] ?? request.query["apiKey"] else {
      return refusal("apiKeyMissing", 401)
    }
    guard key == Self.key else { return refusal("apiKeyInvalid", 401) }
    guard requestsLeft > 0 else { return refusal("rateLimited", 429) }
    requestsLeft -= 1
    let size = request.query["pageSize"].flatMap(Int.init) ?? 20
    guard size <= 100 else { return refusal("parameterInvalid", 400) }
    guard (request.query["page"].flatMap(Int.init) ?? 1) * size <= 100 else {
      return refusal("maximumResultsReached", 426)
    }

    switch endpoint {
    case "top-headlines/sources":
      let sources = [("wire", "The Wire Service", "general"), ("chips", "Chips Weekly", "technology")]
        .filter { request.query["category"] ?? $0.2 == $0.2 }
        .map { jsonObject(["id": jsonString($0.0), "name": jsonString($0.1), "category": jsonString($0.2)]) }
      return Reply(#"{"status":"ok","sources":[\#(sources.joined(separator: ","))]}"#)
    case "top-headlines":
      guard has("country", "category", "sources", "q", "language") else {
        return refusal("parametersMissing", 400)
      }
      guard !(has("sources") && has("country", "category")) else {
        return refusal("parametersIncompatible", 400)
      }
    case "everything":
      guard has("q", "sources", "domains") else { return refusal("parametersMissing", 400) }
      guard !has("country", "category") else { return refusal("parameterInvalid", 400) }
    default:
      return Reply(status: 404)
    }
    return Reply(
      #"{"status":"ok","totalResults":\#(articles.count),"articles":[\#(articles.prefix(size).joined(separator: ","))]}"#
    )
  }

  private func refusal(_ code: String, _ status: Int) -> Reply {
    Reply(
      jsonObject([
        "status": "\"error\"", "code": jsonString(code), "message": jsonString("Refused: \(code)."),
      ]), status: status)
  }
}
