import App
import Config
import Model
import Rules
import Runtime
import Store
import Text

/// The inbox, or the saved stories.
@EventLoop
struct InboxView {
  private static let pageSize: Int = 100

  private let visit: Visit
  private let shelf: Shelf
  private let query: String?

  init(_ visit: Visit, shelf: Shelf) {
    self.visit = visit
    query = visit.request["q"]
    // What is looked for has most often been read.
    self.shelf = shelf == .unread && query != nil ? .all : shelf
  }

  private var tab: View.Tab { shelf == .saved ? .saved : .inbox }

  func view() async throws -> View {
    let title: String = tab.rawValue.capitalizedFirst
    let isFirstVisit =
      tab == .inbox && query == nil && visit.configuration.isBlank && visit.configError == nil
    let welcome: Markup? = isFirstVisit ? try await WelcomeView(visit).markup() : nil
    let list: (markup: Markup, newest: Int?)
    do {
      list = try stories()
    } catch let error as QueryError {
      list = (.fault("That is not a query.", error.description), nil)
    }
    if let welcome, list.newest == nil { return View(title: "Welcome", tab: tab, body: welcome) }
    return View(
      title: title, tab: tab,
      body: """
        \(welcome ?? "<h1 class=\"unseen\">\(title)</h1>")
        <div class="tools">
        <form role="search" action="\(tab.path)">
        <input id="search" type="search" name="q" value="\(query)" placeholder="Search, such as rust score&gt;=100" \
        aria-label="Search \(tab == .saved ? "the saved stories" : "the inbox")" autocomplete="off" spellcheck="false">
        </form>
        \(if: tab == .inbox, switches(newest: list.newest))
        </div>
        <div id="list" data-shelf="\(shelf.rawValue)">\(list.markup)</div>
        \(Markup.marksForm)
        """)
  }

  private func switches(newest: Int?) -> Markup {
    let canReadAll = newest != nil && shelf == .unread && visit.request["before"] == nil
    return """
      <nav class="switch" aria-label="Which stories">
      <a href="/"\(if: shelf == .unread, " aria-current=\"true\"")>Unread</a>
      <a href="/?show=all"\(if: shelf == .all, " aria-current=\"true\"")>All</a>
      </nav>
      <form id="read-all" method="post" action="/mark" data-live>\
      \(if: canReadAll, "<button name=\"through\" value=\"\(newest ?? 0)\">Mark all read</button>")</form>
      """
  }

  private func stories() throws -> (markup: Markup, newest: Int?) {
    let sieve = Sieve(
      RuleBook(try query.map { [try Rule(when: $0, topics: visit.configuration.catalog)] } ?? []),
      configuration: visit.configuration)
    var entries: [InboxEntry] = []
    try visit.store.searchInbox(
      shelf, with: sieve, in: .newest(before: visit.request["before"].flatMap { Int($0) } ?? .max),
      limit: Self.pageSize + 1, now: visit.now
    ) { entry, _ in entries.append(entry) }
    guard let newest = entries.first else { return ("<p class=\"empty\">\(try emptiness())</p>", nil) }
    let shown = Array(entries.prefix(Self.pageSize))
    let older: String =
      "\(tab.path)?before=\(shown.last?.place ?? 0)"
      + (query.map { "&q=\($0.percentEncoded)" } ?? (shelf == .all ? "&show=all" : ""))
    let markup: Markup = """
      \(StoryList(now: visit.now, zone: visit.zone).byDay(shown))
      \(if: entries.count > shown.count, "<p class=\"more\"><a href=\"\(older)\" rel=\"next\">Older stories</a></p>")
      """
    return (markup, newest.place)
  }

  private func emptiness() throws(StoreError) -> Markup {
    if query != nil {
      return "No story matches. A search takes whole words; end one in <code>*</code> for any ending."
    }
    if shelf == .saved { return "Nothing is saved. A story that you save stays here for good." }
    return try visit.store.count(.all) == 0
      ? "Nothing has come yet. What your <a href=\"/rules\">rules</a> catch will gather here."
      : "You have read everything. <a href=\"/?show=all\">See what you have read</a>."
  }
}
