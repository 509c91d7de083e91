import Config
import Feeds
import Model
import Rules
import Runtime
import Text

/// Asks the `[model]` which interests stories are about. Its errors never quote the server, which may echo the key.
@EventLoop
public final class ModelClient {
  /// In one request. More would outgrow a small model's context.
  public nonisolated static let mostStories: Int = 20
  /// After this long, the words decide.
  public nonisolated static let patience: Duration = .minutes(2)

  private let settings: ModelSettings
  /// Zero makes a model judge the same story alike each time, but reasoning models refuse any temperature.
  private var temperature: Int? = 0

  public init(_ settings: ModelSettings) {
    self.settings = settings
  }

  /// The names of the interests of each story in turn.
  public func judge(_ stories: [Story], by interests: [Interest], in context: PollContext)
    async throws(FeedError)
    -> [Set<String>]
  {
    let question = ModelQuestion(stories: stories, interests: interests)
    var response: HTTPResponse = try await send(question, in: context)
    if response.status == 400, temperature != nil, response.mentions(["temperature"]) {
      temperature = nil
      response = try await send(question, in: context)
    }
    guard response.isSuccess else { throw Self.error(for: response, model: settings.name) }
    guard let reply = try? JSON.node(from: response.body) else {
      throw FeedError("its reply is not JSON, or is cut short; check `url` in [model] and the server's log")
    }
    do {
      return try question.answers(in: reply)
    } catch {
      throw FeedError(error.description)
    }
  }

  private func send(_ question: ModelQuestion, in context: PollContext) async throws(FeedError)
    -> HTTPResponse
  {
    let base: String = try context.expand(settings.url)
    if let danger = settings.danger(ofSendingTo: base) { throw FeedError(danger, kind: .misconfigured) }
    var request = HTTPRequest(under: base, "chat/completions")
    request.method = .post
    request.headers["Content-Type"] = "application/json"
    try request.authorize(bearer: settings.key.map(context.expand))
    request.body = question.body(for: settings.name, temperature: temperature)
    request.timeLimit = Self.patience
    request.sizeLimit = 1 << 20
    request.followsRedirects = false
    // A proxy would take what is meant for this machine off it.
    request.usesProxy = Link(base).map { !IPAddress.isLoopback(host: $0.host) } ?? true
    do {
      return try await context.send(request, within: settings.quota)
    } catch {
      switch error.kind {
      case .unreachable: throw error.reworded("\(error); start the server, or check `url` in [model]")
      case .backingOff:
        throw error.reworded("its server has asked for a rest; wait, or lower `requests_per_day`")
      case .intercepted: throw error.reworded("it did not answer in two minutes; choose a faster model")
      case .failed: throw error.reworded("\(error); check the server's log, or choose another model")
      case .refused, .gone, .overQuota, .misconfigured: throw error
      }
    }
  }

  private static func error(for response: HTTPResponse, model: String) -> FeedError {
    let unknown = "it has no model `\(model)`, so install that, or change `name` in [model]"
    let mend: String =
      switch response.status {
      case 400..<500 where response.mentions(["model_not_found", "access to model"]): unknown
      case 401, 403: "it refuses the key, so put a valid one in `key` in [model]"
      case 402: "add credit to the account, or choose another service"
      case 429: "wait, or check the account's credit and `requests_per_day` in [model]"
      case 300..<400: "it has moved, so put its new address in `url` in [model]"
      case _ where response.mentions(["response_format", "schema", "structured"]):
        "it does not support a JSON schema, so use a server and a model that do"
      case _ where response.mentions(["context length", "context size", "context window"]):
        "give the model a context of 4,096 tokens or more"
      case 400..<500
      where response.mentions(["model"])
        && response.mentions(["not found", "not exist", "unknown", "invalid model", "no such", "valid model"]):
        unknown
      case 404, 405: "check `name` and `url` in [model], which usually ends in /v1"
      default: "check the server's log"
      }
    return FeedError("the server answered \(response.statusText); \(mend)", kind: .refused)
  }
}

extension HTTPResponse {
  fileprivate func mentions(_ words: [String]) -> Bool {
    let text: String = String(decoding: body.prefix(2_000), as: UTF8.self).lowercased()
    return words.contains { text.contains($0) }
  }
}
