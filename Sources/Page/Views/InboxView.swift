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
  private let tab: View.Tab

  init(_ visit: Visit, tab: View.Tab) {
    self.visit = visit
    self.tab = tab
  }

  private var title: String { tab.rawValue.capitalizedFirst }

  func view() async throws -> View {
    let selection: Selection
    do {
      selection = try Selection(visit)
    } catch {
      let fault: Markup = .fault("That is not a query.", error.description)
      return View(
        title: title, tab: tab,
        body: "<h1 class=\"unseen\">\(title)</h1><div class=\"tools\">\(searchField(in: nil))</div>\(fault)")
    }
    let top: Int = try visit.store.topPlace()
    let entries: [InboxEntry] = try entries(of: selection)
    let isFirstVisit =
      tab == .inbox && selection.fields.isEmpty && visit.configuration.isBlank && visit.setup.error == nil
    let welcome: Markup? = isFirstVisit ? try await WelcomeView(visit).markup() : nil
    if let welcome, entries.isEmpty { return View(title: "Welcome", tab: tab, body: welcome) }
    let filters: FilterList? = tab == .inbox ? try FilterList(visit, selection: selection) : nil
    let canReadAll = tab == .inbox && entries.contains { !$0.isRead }
    return View(
      title: title, tab: tab,
      body: """
        \(welcome ?? filters?.heading ?? "<h1 class=\"unseen\">\(title)</h1>")
        <div class="tools">
        \(searchField(in: selection))
        \(if: tab == .inbox, switches(selection))
        <form id="read-all" method="post" action="/mark" data-live>\
        \(if: canReadAll, readAllButton(selection, through: top, count: filters?.unread))</form>
        </div>
        <div id="list" data-top="\(top)">\(entries.isEmpty ? try emptiness(selection) : try list(entries, of: selection))</div>
        \(Markup.marksForm())
        """,
      aside: filters?.markup)
  }

  private func isBest(_ selection: Selection) -> Bool { tab == .inbox && selection.show == .best }

  /// One more than a page, if there is more.
  private func entries(of selection: Selection) throws(StoreError) -> [InboxEntry] {
    let shelf: Shelf = tab == .saved ? .saved : selection.show == .all ? .all : .unread
    // The story may have been marked or have gained points since, so the link says where it stood.
    let last: (story: StoryID, priority: Int)? = visit.request["after"]?.cut(at: "-").flatMap {
      priority, id in
      Int(priority).map { (StoryID(rawValue: id), $0) }
    }
    let order: InboxOrder =
      isBest(selection)
      ? .best(at: visit.now, after: last)
      : .newest(before: visit.request["before"].flatMap { Int($0) } ?? .max)
    var entries: [InboxEntry] = []
    try visit.store.searchInbox(
      shelf, with: selection.search ?? Sieve(RuleBook([]), configuration: visit.configuration),
      facet: selection.facet,
      in: order, limit: Self.pageSize + 1, now: visit.now
    ) { entry, _ in entries.append(entry) }
    return entries
  }

  private func searchField(in selection: Selection?) -> Markup {
    """
    <form role="search" action="\(tab.path)">\(Markup.hidden(selection?.filter.map { [("in", $0)] } ?? []))
    <input id="search" type="search" name="q" value="\(visit.request["q"])" placeholder="Search, such as rust score&gt;=100" \
    aria-label="Search \(tab == .saved ? "the saved stories" : "the inbox")" autocomplete="off" spellcheck="false">
    </form>
    """
  }

  private func switches(_ selection: Selection) -> Markup {
    let links: [Markup] = Selection.Show.allCases.map { show in
      """
      <a id="show-\(show.rawValue)" href="\(selection.address(show: show))"\(if: show == selection.show, " aria-current=\"true\"")>\
      \(show.rawValue.capitalizedFirst)</a>
      """
    }
    return "<nav class=\"switch\" aria-label=\"Which stories\">\(links)</nav>"
  }

  private func readAllButton(_ selection: Selection, through place: Int, count: Int?) -> Markup {
    let what: String = selection.query != nil ? "all found" : count.map { "all \($0.grouped)" } ?? "all"
    return
      "\(Markup.hidden(selection.fields))<button name=\"through\" value=\"\(place)\">Mark \(what) read</button>"
  }

  private func list(_ entries: [InboxEntry], of selection: Selection) throws(StoreError) -> Markup {
    let shown = Array(entries.prefix(Self.pageSize))
    let list = try StoryList(visit, feedsOf: shown)
    let stories: Markup = isBest(selection) ? list.byAge(shown) : list.byDay(shown)
    guard entries.count > shown.count, let last = shown.last else { return stories }
    let cursor: (String, String) =
      isBest(selection)
      ? ("after", "\(last.announcement.priority)-\(last.story.id)") : ("before", String(last.place))
    let next: String = selection.address(path: tab.path, adding: [cursor])
    let unread: [StoryID] = tab == .inbox ? shown.filter { !$0.isRead }.map(\.story.id) : []
    return """
      \(stories)
      <div class="more">\(Markup.readPageForm(unread))\
      <a href="\(next)" rel="next">\(isBest(selection) ? "More" : "Older") stories</a></div>
      """
  }

  private func emptiness(_ selection: Selection) throws(StoreError) -> Markup {
    let text: Markup =
      if selection.query != nil {
        "No story matches. A search takes whole words; end one in <code>*</code> for any ending."
      } else if tab == .saved {
        "Nothing is saved. A story that you save stays here for good."
      } else if selection.filter != nil {
        "Nothing more here. <a href=\"\(selection.address(filter: nil))\">Back to everything</a>."
      } else if try visit.store.topPlace() == 0 {
        "Nothing has come yet. What your <a href=\"/rules\">rules</a> catch will gather here."
      } else {
        "You have read everything. See <a href=\"/?show=all\">what you have read</a>, or <a href=\"/now\">what is big now</a>."
      }
    return "<p class=\"empty\">\(text)</p>"
  }
}
