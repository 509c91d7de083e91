import App
import Config
import Runtime
import Settings
import Store
import Text

/// What stands in the frame.
struct View {
  enum Tab: String, CaseIterable {
    case inbox, now, saved, rules, feeds

    var path: String { self == .inbox ? "/" : "/" + rawValue }
  }

  let title: String
  let tab: Tab?
  let body: Markup
  /// What stands beside the body, where there is room.
  var aside: Markup?
  var status: Int = 200

  static func missing(_ reason: String) -> View {
    View(
      title: "Not found", tab: nil,
      body: "<h1>Not found</h1><p class=\"empty\">\(reason) <a href=\"/\">Go to the inbox</a>.</p>",
      status: 404)
  }
}

/// The frame around every view.
@EventLoop
struct Layout {
  /// How the action that led here went.
  enum Report {
    /// With the token that undoes it.
    case done(Outcome, undo: String?)
    case failed(String)
  }

  private static let keys: KeyValuePairs<String, String> = [
    "j": "Next story", "k": "Previous story", "o": "Open it", "c": "Open its comments",
    "t": "Show its text here",
    "e": "Mark it read, and move on", "u": "Mark it unread", "s": "Save it, or stop saving it",
    "l": "Like it, or take that back",
    "d": "Dislike it, or take that back", "m": "Mute its site or a word", "w": "Tell why it came",
    "E": "Mark the stories shown read", "A": "Mark all read", "z": "Undo", "b": "Best", "n": "Newest",
    "f": "Now: the front pages",
    "/": "Search", "?": "List these keys",
  ]

  private let view: View
  private let visit: Visit
  private let report: Report?

  init(_ view: View, of visit: Visit, report: Report?) {
    self.view = view
    self.visit = visit
    self.report = report
  }

  func markup() throws(StoreError) -> Markup {
    let (stamp, unread): (String, Int) = try visit.store.stamp()
    let tabs: [Markup] = View.Tab.allCases.map { tab in
      let count: Markup =
        "<span id=\"unread\" class=\"count\" data-live>\(unread == 0 ? "" : unread.grouped)</span>"
      return """
        <a href="\(tab.path)"\(if: tab == view.tab, " aria-current=\"page\"")>\(tab.rawValue.capitalizedFirst) \(if: tab == .inbox, count)</a>
        """
    }
    let keys: [Markup] = Self.keys.map { "<div><dt><kbd>\($0.key)</kbd></dt><dd>\($0.value)</dd></div>" }
    return """
      <!doctype html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>\(if: unread > 0, "(\(unread)) ")\(view.title) · newsbell</title>
      <link rel="icon" href="/icon.svg">
      <link rel="apple-touch-icon" href="/icon.png">
      <link rel="manifest" href="/manifest.json" crossorigin="use-credentials">
      <link rel="stylesheet" href="/page.css">
      <script src="/page.js" type="module"></script>
      </head>
      <body data-stamp="\(stamp)">
      <a class="skip" href="#main">Skip to the content</a>
      <header class="top">
      <a class="brand" href="/"><img src="/icon.svg" alt="" width="26" height="26"><span>newsbell</span></a>
      <nav aria-label="Views">\(tabs)</nav>
      </header>
      \(view.aside)
      <main id="main">
      \(try banners())
      \(view.body)
      </main>
      <footer><button id="show-keys" type="button" hidden>Keys <kbd>?</kbd></button></footer>
      <p id="toast" role="status"></p>
      <dialog id="keys" aria-labelledby="keys-title">
      <h2 id="keys-title">Keys</h2>
      <dl>\(keys)</dl>
      <form method="dialog"><button>Close</button></form>
      </dialog>
      </body>
      </html>
      """
  }

  private static func banners(for outcome: Outcome, undo token: String?) -> [Markup] {
    // A change may quote a title, whose backticks are its own.
    let changes: String = outcome.changes.map(\.message).joined(separator: " ")
    let notes: String = outcome.notes.joined(separator: " ")
    let done: Markup =
      notes.isEmpty ? "\(changes.nonEmpty ?? "That was so already.")" : "\(changes) \(prose: notes)"
    let undo: Markup? = token.map { "<button id=\"undo\" name=\"undo\" value=\"\($0)\">Undo</button>" }
    let doubts: [Markup] = (outcome.failures + outcome.warnings).map {
      "<p class=\"banner\" role=\"alert\">\(prose: $0.capitalizedFirst).</p>"
    }
    let banner: Markup = """
      <form class="banner good" method="post" action="/undo"><p role="status">\(done)</p>\(undo)</form>
      """
    return [banner]
      + doubts
  }

  private func banners() throws(StoreError) -> [Markup] {
    var banners: [Markup] = []
    switch report {
    case .done(let outcome, let token): banners += Self.banners(for: outcome, undo: token)
    case .failed(let text): banners.append(.fault("Nothing was changed.", text))
    case nil: break
    }
    if let error = visit.setup.error { banners.append(.fault("The config has an error.", error.description)) }
    if visit.workspace.daemon == nil {
      banners.append(
        """
        <p class="banner">newsbell is not running, so nothing new will come. Start it with \
        <code>systemctl --user enable --now newsbell</code></p>
        """)
    } else if let pause = try visit.store.pause(at: visit.now) {
      let end: String = if case .until(let end) = pause { " until \(visit.stamp(end))" } else { "" }
      banners.append(
        "<p class=\"banner\">Popups are paused\(end). To end that, run <code>newsbell resume</code></p>")
    }
    return banners
  }
}

extension Markup {
  /// An error, with the lines of any excerpt kept in place under it.
  static func fault(_ headline: String, _ text: String) -> Markup {
    let (cause, excerpt): (String, String?) = text.cut(at: "\n") ?? (text, nil)
    return """
      <div class="banner bad" role="alert"><strong>\(headline)</strong> \(prose: cause.capitalizedFirst)\
      \(if: excerpt != nil, "<pre>\(excerpt)</pre>")</div>
      """
  }

  /// A message as the commands word it, in which code stands between backticks.
  mutating func appendInterpolation(prose text: String) {
    let pieces: [Substring] = text.split(separator: "`", omittingEmptySubsequences: false)
    guard pieces.count % 2 == 1 else { return appendInterpolation(text) }
    let parts: [Markup] = pieces.enumerated().map {
      $0 % 2 == 0 ? "\(String($1))" : "<code>\(String($1))</code>"
    }
    appendInterpolation(parts, separator: "")
  }
}
