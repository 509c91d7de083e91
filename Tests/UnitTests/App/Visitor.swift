import Model
import Page
import Runtime
import Simulation
import Text

/// The page without a socket, after its link has been opened.
@EventLoop
struct Visitor {
  static let user: UInt32 = 1_000
  nonisolated static let localHeaders = ["host": "127.0.0.1:8040", "origin": "http://127.0.0.1:8040"]

  let page: Page
  var headers = localHeaders
  var cookies: [String: String] = [:]

  init(in workspace: SimulatedWorkspace, as user: UInt32? = user) async {
    page = Page(workspace: workspace, port: 8_040, user: Self.user)
    keepCookie(of: await get("/", ["key": page.link(to: .inbox).cut(at: "=")?.after ?? ""], as: user))
  }

  mutating func keepCookie(of response: WebResponse) {
    if let (name, value) = response.headers["Set-Cookie"]?.prefix(while: { $0 != ";" }).cut(at: "=") {
      cookies[name.lowercased()] = value
    }
  }

  func get(_ path: String, _ query: [String: String] = [:], as user: UInt32? = user) async -> WebResponse {
    await page.answer(
      WebRequest(method: "GET", path: path, query: query, headers: headers, cookies: cookies, user: user))
  }

  func send(_ form: String, to path: String, _ query: [String: String] = [:]) async -> WebResponse {
    await page.answer(
      WebRequest(
        method: "POST", path: path, query: query, headers: headers, cookies: cookies, user: Self.user,
        body: Array(form.utf8)))
  }

  /// Returns the view that the user then sees.
  @discardableResult
  func post(_ form: String, to path: String = "/rules") async -> String {
    let answer = await send(form, to: path)
    return (answer.status == 303 ? await get(answer.headers["Location"] ?? "") : answer).text
  }

  /// Presses the Undo of a view.
  @discardableResult
  func undo(in view: String) async -> String {
    await post("undo=\(view.firstMatch(of: /name="undo" value="(\w+)"/)?.1 ?? "")", to: "/undo")
  }

  /// Of a view's stories.
  func titles(_ path: String = "/", _ query: [String: String] = [:]) async -> [String] {
    await get(path, query).text.matches(of: /class="title"[^>]*>([^<]*)/).map { String($0.1) }
  }
}

extension WebResponse {
  var text: String { String(decoding: body, as: UTF8.self) }
}
