import App
import Config
import Desktop
import Model
import Runtime
import Store
import Text

/// The page without its socket: requests in, answers out.
@EventLoop
public final class Page {
  private static let guards: [String: String] = [
    "Content-Security-Policy":
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
      + "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    // With no-referrer, browsers would send the page's own forms with an Origin of null.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff", "Cross-Origin-Resource-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off", "Cache-Control": "no-store",
  ]

  /// How long a part that the script asks for waits for the search service.
  private static let patience: Duration = .seconds(30)

  /// Called for each request of someone who has been let in.
  public var didAdmit: @EventLoop () -> Void = {}
  private let workspace: any Workspace
  private let archive: Archive
  private var doorkeeper: Doorkeeper
  /// What the last edit did, for the view that follows it.
  private var outcome: Outcome?

  /// Only requests from the uid `user` are answered.
  public init(workspace: any Workspace, port: Int, user: UInt32) {
    self.workspace = workspace
    doorkeeper = Doorkeeper(port: port, user: user)
    archive = Archive(workspace: workspace)
  }

  /// It works once.
  public func link(to place: PagePlace) -> String {
    let path: String =
      switch place {
      case .inbox: "/"
      case .digest(let id): "/digest/" + id.percentEncoded
      case .troubles: "/feeds"
      }
    return "\(doorkeeper.origin)\(path)?key=\(doorkeeper.issueKey())"
  }

  public func answer(_ request: WebRequest) async -> WebResponse {
    var response: WebResponse
    switch doorkeeper.decide(on: request) {
    case .refuse(let reason):
      response = WebResponse(status: 403, text: reason)
    case .welcome(let cookie):
      response = .redirect(to: Self.local(request.path))
      response.headers["Set-Cookie"] = cookie
    case .admit:
      didAdmit()
      do {
        response = try await route(request)
      } catch {
        response = WebResponse(status: 500, text: "\(error)".capitalizedFirst)
      }
    }
    response.headers.merge(Self.guards) { own, _ in own }
    return response
  }

  private func route(_ request: WebRequest) async throws -> WebResponse {
    switch (request.method == "HEAD" ? "GET" : request.method, request.path) {
    case ("GET", "/page.css"): WebResponse(type: "text/css", body: PackageResources.page_css)
    case ("GET", "/page.js"): WebResponse(type: "text/javascript", body: PackageResources.page_js)
    case ("GET", "/icon.svg"): WebResponse(type: "image/svg+xml", body: Cache.iconBytes)
    case ("GET", "/changes"): WebResponse(status: 200, text: try workspace.store().stamp().text)
    case ("GET", "/preview"):
      .html(
        try await Preview(Visit(request, in: workspace, archive: archive)).markup(patience: Self.patience))
    case ("GET", "/interest/preview"):
      .html(
        try await InterestView(Visit(request, in: workspace, archive: archive)).preview(
          patience: Self.patience))
    case ("GET", "/topics"):
      .html(
        try await TopicPicker(Visit(request, in: workspace, archive: archive)).markup(patience: Self.patience)
      )
    case ("GET", "/open"): try open(request)
    case ("GET", _): try await show(request, outcome: outcome.take().map(Layout.Report.done))
    case ("POST", "/mark"): try mark(request)
    case ("POST", _): try await edit(request)
    default: WebResponse(status: 405, text: "The page takes only GET and POST.")
    }
  }

  private func show(_ request: WebRequest, outcome: Layout.Report?) async throws -> WebResponse {
    let visit = try Visit(request, in: workspace, archive: archive)
    let view: View =
      switch request.path {
      case "/":
        try await InboxView(visit, shelf: request["show"] == "all" ? .all : .unread).view()
      case "/saved": try await InboxView(visit, shelf: .saved).view()
      case "/rules": try await RulesView(visit).view()
      case "/interest": try await InterestView(visit).view()
      case "/feeds": try FeedsView(visit).view()
      case "/why": try WhyView(visit).view()
      case let path where path.hasPrefix("/digest/"):
        try DigestView(visit, id: String(path.dropFirst(8))).view()
      default: View.missing("There is nothing at this address.")
      }
    let status: Int = if case .failed = outcome { 422 } else { view.status }
    return .html(try Layout(view, of: visit, outcome: outcome).markup(), status: status)
  }

  private func edit(_ request: WebRequest) async throws -> WebResponse {
    do {
      outcome = try await Edit(request, in: workspace).apply()
      return .redirect(to: request.path == "/interest" ? "/rules" : Self.local(request.path))
    } catch {
      return try await show(request, outcome: .failed("\(error)"))
    }
  }

  /// A link that holds a secret leads here, so that no view has to have the secret.
  private func open(_ request: WebRequest) throws -> WebResponse {
    let id: String = request["id"] ?? ""
    let link: OpenableLink = try Actions(in: workspace).link(
      toOpen: [StoryID(rawValue: id)], named: id, wantsComments: request["comments"] != nil)
    return .redirect(to: link.address)
  }

  private func mark(_ request: WebRequest) throws -> WebResponse {
    let actions = Actions(in: workspace)
    let marks: [(story: StoryID, mark: Mark)] = Mark.allCases.flatMap { mark in
      request.values(of: mark.rawValue).map { (StoryID(rawValue: $0), mark) }
    }
    do {
      if !marks.isEmpty { _ = try actions.mark(marks) }
    } catch let error as NotInInbox {
      return WebResponse(status: 404, text: error.description.terminalSafe)
    }
    if let place = request["through"].flatMap({ Int($0) }) { try actions.readAll(through: place) }
    if let digest = request["digest"] { try actions.readDigest(digest) }
    guard request.headers["x-requested-with"] == nil else { return WebResponse(status: 200, text: "") }
    let from: String? = request.headers["referer"].flatMap {
      $0.hasPrefix(doorkeeper.origin + "/") ? $0 : nil
    }
    return .redirect(to: from ?? "/")
  }

  /// The path as a redirect's target, which cannot lead to another host or add a header.
  private static func local(_ path: String) -> String {
    "/" + path.split(separator: "/").map { String($0).percentEncoded }.joined(separator: "/")
  }
}

extension WebResponse {
  fileprivate static func html(_ markup: Markup, status: Int = 200) -> WebResponse {
    WebResponse(status: status, type: "text/html", body: markup.text.utf8)
  }
}

extension Store {
  /// Changes when a story comes, or is read or saved.
  func stamp() throws(StoreError) -> (text: String, unread: Int) {
    var newest = 0
    try scanInbox(.all) { entry in
      newest = entry.place
      return false
    }
    let unread: Int = try count(.unread)
    return ("\(newest) \(unread) \(try count(.saved))", unread)
  }
}
