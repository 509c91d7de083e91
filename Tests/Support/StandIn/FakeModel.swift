import Foundation

/// A server with OpenAI's protocol, whose stand-in is at /model/v1. It has one model, `judge`.
public struct FakeModel: Sendable {
  public static let path = "/model/v1/chat/completions"

  /// The interests of a title. Those that were not asked about are left out.
  public var interests: @Sendable (_ title: String) -> [String] = { _ in [] }
  /// If set, the key that it wants.
  public var key: String?

  public static func reply(saying content: String, finish: String = "stop") -> Reply {
    let message = jsonObject(["role": jsonString("assistant"), "content": jsonString(content)])
    return Reply(
      jsonObject(["choices": "[\(jsonObject(["message": message, "finish_reason": jsonString(finish)]))]"]))
  }

  public static func error(_ status: Int, _ message: String) -> Reply {
    Reply(jsonObject(["error": jsonObject(["message": jsonString(message)])]), status: status)
  }

  /// What a request tells of each story, by its number.
  public static func stories(in request: Request) -> [String: [String: String]] {
    let content = (body(of: request)["messages"] as? [[String: String]])?.last?["content"] ?? ""
    return (try? JSONSerialization.jsonObject(with: Data(content.utf8))) as? [String: [String: String]] ?? [:]
  }

  func answer(_ request: Request) -> Reply {
    guard request.method == "POST", request.path == Self.path else {
      return Reply("404 page not found", status: 404)
    }
    let given = request.headers["authorization"] ?? ""
    if let key, given != "Bearer " + key { return Self.error(401, "Incorrect API key provided: \(given)") }
    let body = Self.body(of: request)
    guard body["model"] as? String == "judge" else {
      return Self.error(404, "model '\(body["model"] ?? "")' not found")
    }
    let schema = ["response_format", "json_schema", "schema", "properties"].reduce(body) {
      $0[$1] as? [String: Any] ?? [:]
    }
    let stories = Self.stories(in: request)
    let fields = schema.map { number, list in
      let allowed = ((list as? [String: Any])?["items"] as? [String: Any])?["enum"] as? [String] ?? []
      let names = interests(stories[number]?["title"] ?? "").filter(allowed.contains)
      return "\(jsonString(number)):[\(names.map(jsonString).joined(separator: ","))]"
    }
    return Self.reply(saying: "{\(fields.joined(separator: ","))}")
  }

  private static func body(of request: Request) -> [String: Any] {
    (try? JSONSerialization.jsonObject(with: request.body)) as? [String: Any] ?? [:]
  }
}
