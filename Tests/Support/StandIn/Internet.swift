import Foundation
import Synchronization

/// The outside services, as strict as the real ones: Hacker News under /hn, its search under /search,
/// NewsAPI under /newsapi, those of `FakeSocial` and `FakeModel`, and any pages that a test puts up.
public final class Internet: Sendable {
  public struct State: Sendable {
    public var items: [Int: Item] = [:]
    /// By the API's names: new, top, best, ask, show and job.
    public var lists: [String: [Int]] = [:]
    /// Items that are listed but answer null.
    public var nulls: Set<Int> = []
    public var newsAPI = FakeNewsAPI()
    public var social = FakeSocial()
    public var model = FakeModel()
    /// What answers a POST or PUT to a path with no page.
    public var receipt: Reply?
    /// By path. These win over the services, so one can also stage a fault.
    public var pages: [String: Reply] = [:]
    public var requests: [Request] = []
    public var keepsRequests = true
  }

  private let state = Mutex(State())

  public init() {}

  @discardableResult
  public func update<Value: Sendable>(_ change: (inout State) -> Value) -> Value {
    state.withLock { change(&$0) }
  }

  public subscript(path: String) -> Reply? {
    get { update { $0.pages[path] } }
    set { update { $0.pages[path] = newValue } }
  }

  /// Adds or replaces items. Those not yet in a list go to its head, and the list keeps its first 500.
  public func post(_ items: Item..., to lists: [String] = ["new"]) {
    update { state in
      for item in items {
        state.items[item.id] = item
        if let parent = item.parent, state.items[parent]?.kids.contains(item.id) == false {
          state.items[parent]?.kids.append(item.id)
        }
        for list in lists where item.parent == nil && state.lists[list]?.contains(item.id) != true {
          state.lists[list] = [item.id] + state.lists[list, default: []].prefix(499)
        }
      }
    }
  }

  public func requests(to prefix: String) -> [Request] {
    update { $0.requests.filter { $0.path.hasPrefix(prefix) } }
  }

  /// The paths asked for since the last call.
  @discardableResult
  public func takePaths() -> [String] { update { exchange(&$0.requests, with: []).map(\.path) } }

  public func answer(_ request: Request) -> Reply {
    update { state in
      if state.keepsRequests { state.requests.append(request) }
      if let page = state.pages[request.path] {
        let isUnchanged =
          page.headers["ETag"] != nil && page.headers["ETag"] == request.headers["if-none-match"]
        return isUnchanged ? Reply(status: 304) : page
      }
      if request.path.hasPrefix("/model/") { return state.model.answer(request) }
      if request.method != "GET", let receipt = state.receipt { return receipt }
      let steps = request.path.utf8.split(separator: UInt8(ascii: "/")).map {
        String(decoding: $0, as: UTF8.self)
      }
      switch steps.first {
      case "hn": return state.hackerNews(steps.dropFirst(), request)
      case "search" where steps.last == "search_by_date":
        return FakeSearch(items: state.items).answer(request)
      case "newsapi": return state.newsAPI.answer(steps.dropFirst().joined(separator: "/"), request)
      default: return state.social.answer(request)
      }
    }
  }

  /// The `[services]` table that points newsbell here.
  public static func servicesTable(at base: String) -> String {
    "[services]\nhn_search = \"\(base)/search\"\n"
      + ["hn", "newsapi", "lobsters", "github", "bluesky", "telegram"].map { "\($0) = \"\(base)/\($0)\"\n" }
      .joined()
  }
}

extension Internet.State {
  fileprivate func hackerNews(_ steps: ArraySlice<String>, _ request: Request) -> Reply {
    guard let file = steps.last, file.hasSuffix(".json") else { return Reply(status: 404) }
    let name = String(file.dropLast(5))
    switch steps.first {
    case "item":
      return Reply(Int(name).flatMap { nulls.contains($0) ? nil : items[$0]?.json } ?? "null")
    case "user":
      let submitted = items.values.filter { $0.by == name }.map(\.id).sorted(by: >)
      return Reply(
        submitted.isEmpty
          ? "null" : jsonObject(["id": jsonString(name), "karma": "1", "submitted": jsonArray(submitted)]))
    default:
      guard ["new", "top", "best", "ask", "show", "job"].contains(where: { $0 + "stories" == name }) else {
        return Reply(#"{"error":"Permission denied"}"#, status: 401)
      }
      let ids = jsonArray(lists[String(name.dropLast(7))] ?? [])
      guard request.headers["accept"] == "text/event-stream" else { return Reply(ids) }
      return Reply(
        "event: put\ndata: {\"path\":\"/\",\"data\":\(ids)}\n\n",
        headers: ["Content-Type": "text/event-stream"], manner: .stream)
    }
  }
}
