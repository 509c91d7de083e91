import Model
import Runtime
import Store
import Text

/// The stories of one digest or briefing, best first.
@EventLoop
struct DigestView {
  private static let pageSize: Int = 300

  private let visit: Visit
  private let id: String

  init(_ visit: Visit, id: String) {
    self.visit = visit
    self.id = id
  }

  func view() throws(StoreError) -> View {
    guard let digest = try visit.store.digest(id) else { return .missing("That digest is no longer kept.") }
    let entries: [InboxEntry] = try digest.stories.prefix(Self.pageSize).map(visit.store.inboxEntry)
      .compactMap { $0 }
    let followers = Set(entries.flatMap(\.followers).map(\.story.id))
    let rows: [StoryRow] = entries.filter { !followers.contains($0.story.id) }.map(StoryRow.init)
    let rest: Int = digest.stories.count - Self.pageSize
    return View(
      title: digest.title, tab: nil,
      body: """
        <div class="heading"><div><h1>\(digest.title)</h1><p class="hint">Sent at \(visit.stamp(digest.time)), best first</p></div>
        <form id="read-all" method="post" action="/mark"><button name="digest" value="\(id)">Mark all read</button></form></div>
        <div id="list"><h2 class="unseen">Stories</h2>\(try StoryList(visit, feedsOf: entries).list(rows))</div>
        \(if: rest > 0, "<p class=\"more\"><a href=\"/\">\(rest.grouped) more are in the inbox</a></p>")
        \(Markup.marksForm())
        """)
  }
}
