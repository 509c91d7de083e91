import App
import Config
import Model
import Runtime
import Store
import Text

/// The page without its socket: requests in, answers out.
@EventLoop
public final class Page {
  private static let guards: [String: String] = [
    "Content-Security-Policy":
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; manifest-src 'self'; connect-src 'self'; "
      + "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    // With no-referrer, browsers would send the page's own forms with an Origin of null.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff", "Cross-Origin-Resource-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off", "Cache-Control": "no-store",
  ]

  /// How long a part that the script asks for waits for the search service.
  private static let patience: Duration = .seconds(30)
  private static let mostUndoable: Int = 200

  /// Called for each request of someone who has been let in.
  public var didAdmit: @EventLoop () -> Void = {}
  private let workspace: any Workspace
  private let archive: Archive
  private let newsstand: Newsstand
  private var doorkeeper: Doorkeeper
  private var setup: Setup?
  /// The last action that led to another view, for that view.
  private var report: Layout.Report?
  /// The actions that can still be undone, oldest first.
  private var undoable: [(token: String, outcome: Outcome)] = []

  /// Of local requests, only those from the uid `user` are answered.
  public init(workspace: any Workspace, port: Int, user: UInt32) {
    self.workspace = workspace
    doorkeeper = Doorkeeper(port: port, user: user)
    archive = Archive(workspace: workspace)
    newsstand = Newsstand(workspace: workspace)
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
    do {
      response = try await admit(request)
    } catch {
      // Nobody has been let in, so the cause is only for this machine's user.
      response = WebResponse(
        status: 500,
        text: request.user == doorkeeper.user
          ? "\(error)".capitalizedFirst : "The page cannot be served now; run: newsbell doctor")
    }
    response.headers.merge(Self.guards) { own, _ in own }
    return response
  }

  private func admit(_ request: WebRequest) async throws -> WebResponse {
    var setup: Setup = try self.setup ?? Setup()
    setup.refresh(from: workspace.configFile)
    self.setup = setup
    var opened: Store?
    func store() throws(StoreError) -> Store {
      let store: Store = if let opened { opened } else { try workspace.store(creating: true) }
      opened = store
      return store
    }
    switch try doorkeeper.decide(
      on: request, proxy: setup.configuration.web.url, now: workspace.now, store: store)
    {
    case .refuse(let reason):
      return WebResponse(status: 403, text: reason)
    case .welcome(let cookie, let path):
      var response: WebResponse = .redirect(to: Self.local(path))
      response.headers["Set-Cookie"] = cookie
      return response
    case .press(let mark, let story):
      guard try store().isRead(story) != nil else {
        return WebResponse(status: 404, text: "That story has left the inbox.")
      }
      _ = try Actions(in: workspace).mark([(story, mark)])
      return WebResponse(status: 200, text: "Done.")
    case .admit(let entrance, let cookie):
      didAdmit()
      let visit = Visit(
        request: request, entrance: entrance, workspace: workspace, store: try store(), setup: setup,
        archive: archive,
        newsstand: newsstand, now: workspace.now)
      var response: WebResponse
      do {
        response = try await route(visit)
      } catch {
        response = WebResponse(status: 500, text: "\(error)".capitalizedFirst)
      }
      if request.path == "/" { response.headers["Set-Cookie"] = cookie }
      return response
    }
  }

  private func route(_ visit: Visit) async throws -> WebResponse {
    let request: WebRequest = visit.request
    return switch (request.method == "HEAD" ? "GET" : request.method, request.path) {
    case ("GET", "/changes"): WebResponse(status: 200, text: try visit.store.stamp().text)
    case ("GET", "/preview"): .html(try await Preview(visit).markup(patience: Self.patience))
    case ("GET", "/interest/preview"): .html(try await InterestView(visit).preview(patience: Self.patience))
    case ("GET", "/topics"): .html(try await TopicPicker(visit).markup(patience: Self.patience))
    case ("GET", "/open"): try open(visit)
    case ("GET", let path):
      if let asset = Assets.response(for: path) {
        asset
      } else {
        try await show(visit, report: visit.isFromScript ? nil : report.take())
      }
    case ("POST", "/states"): try await Marking(visit).states()
    case ("POST", _): try await act(visit)
    default: WebResponse(status: 405, text: "The page takes only GET and POST.")
    }
  }

  private func show(_ visit: Visit, report: Layout.Report?) async throws -> WebResponse {
    let view: View =
      switch visit.request.path {
      case "/": try await InboxView(visit, tab: .inbox).view()
      case "/saved": try await InboxView(visit, tab: .saved).view()
      case "/now": try await NowView(visit).view()
      case "/rules": try await RulesView(visit).view()
      case "/interest": try await InterestView(visit).view()
      case "/feeds": try FeedsView(visit).view()
      case "/why": try StoryView(visit).view()
      case let path where path.hasPrefix("/digest/"):
        try DigestView(visit, id: String(path.dropFirst(8))).view()
      case _ where report != nil:
        View(title: "newsbell", tab: nil, body: "<p class=\"empty\"><a href=\"/\">Go to the inbox</a>.</p>")
      default: View.missing("There is nothing at this address.")
      }
    let status: Int = if case .failed = report { 422 } else { view.status }
    return .html(try Layout(view, of: visit, report: report).markup(), status: status)
  }

  /// Does what a form asks. The script gets the message and what undoes it, and a browser the view that has those.
  private func act(_ visit: Visit) async throws -> WebResponse {
    let outcome: Outcome
    do {
      outcome =
        switch visit.request.path {
        case "/mark": try Marking(visit).mark()
        case "/undo": try undo(visit)
        default: try await Edit(visit).apply()
        }
    } catch let error as NotInInbox {
      return WebResponse(status: 404, text: error.description.terminalSafe)
    } catch {
      guard !visit.isFromScript else { return WebResponse(status: 422, text: "\(error)".capitalizedFirst) }
      return try await show(visit, report: .failed("\(error)"))
    }
    let token: String? = outcome.undo.isEmpty ? nil : .randomToken()
    if let token { undoable = undoable.suffix(Self.mostUndoable - 1) + [(token, outcome)] }
    guard !visit.isFromScript else {
      return .json(["message": outcome.summary, "undo": token].compactMapValues { $0 })
    }
    report = .done(outcome, undo: token)
    return .redirect(to: Self.destination(after: visit))
  }

  private func undo(_ visit: Visit) throws -> Outcome {
    guard let index = undoable.firstIndex(where: { $0.token == visit.request["undo"] }) else {
      throw Failure("that has been undone already, or is too long ago")
    }
    let outcome: Outcome = try visit.actions.undo(undoable[index].outcome)
    undoable.remove(at: index)
    return outcome
  }

  /// A link that holds a secret leads here, so that no view has to have the secret. Only this machine gets it.
  private func open(_ visit: Visit) throws -> WebResponse {
    let id = StoryID(rawValue: visit.request["id"] ?? "")
    let wantsComments = visit.request["comments"] != nil
    guard !visit.entrance.isRemote else {
      let story: Story? = try visit.store.story(id)?.story.withoutSecretLinks
      return .redirect(to: (wantsComments ? story?.discussion : story?.url) ?? "/")
    }
    let link: OpenableLink = try visit.actions.link(
      toOpen: [id], named: id.rawValue, wantsComments: wantsComments)
    return .redirect(to: link.address)
  }

  /// The view that the form was in. An edit's form is sent to that view's own address.
  private static func destination(after visit: Visit) -> String {
    let (request, origin) = (visit.request, visit.entrance.origin)
    return switch request.path {
    case "/mark", "/undo":
      request.headers["referer"].flatMap { $0.hasPrefix(origin + "/") ? $0.oneLine : nil } ?? "/"
    case "/interest": "/rules"
    case let path:
      Selection.address(local(path), request.query.sorted { $0.key < $1.key }.map { ($0.key, $0.value) })
    }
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
    let unread: Int = try count(.unread)
    return ("\(try topPlace()) \(unread) \(try count(.saved))", unread)
  }
}
