import App
import Model
import Runtime
import Store
import Text

/// What is on the ranked lists that the reader has not had.
@EventLoop
struct NowView {
  private static let patience: Duration = .seconds(4)
  private static let most: Int = 100

  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  func view() async throws(StoreError) -> View {
    let feeds = visit.setup.filters.rankedFeeds
    let all: [Announcement] = try await visit.newsstand.unseen(
      on: feeds, under: visit.configuration, patience: Self.patience)
    let shown = Array(all.prefix(Self.most))
    let nothing: Markup =
      feeds.isEmpty
      ? "No ranked list is watched. Turn on <code>top</code> under <a href=\"/feeds\">Feeds</a>."
      : "You have had all that is on the front pages."
    let fault: Markup? = visit.newsstand.fault.map {
      "<p class=\"banner\">This may be out of date. \(prose: $0.capitalizedFirst).</p>"
    }
    return View(
      title: "Now", tab: .now,
      body: """
        \(fault)
        <div class="heading"><div><h1>Now</h1><p class="hint">On the front pages and new to you, best first</p></div>
        \(Markup.readPageForm(shown.map(\.story.id), adopting: true))</div>
        <div id="list"><h2 class="unseen">Stories</h2>\
        \(shown.isEmpty ? "<p class=\"empty\">\(nothing)</p>" : StoryList(now: visit.now, zone: visit.zone).list(shown.map { StoryRow($0, now: visit.now) }))</div>
        \(Markup.marksForm(adopting: true))
        """)
  }
}
