import App
import Model
import Runtime
import Store
import Text

/// What `newsbell why` tells.
@EventLoop
struct WhyView {
  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  func view() throws(StoreError) -> View {
    let account = try Account(
      of: StoryID(rawValue: visit.request["id"] ?? ""), in: visit.store, configuration: visit.configuration,
      under: visit.workspace.comingRevision(of: visit.configuration))
    guard account.seen else { return .missing("No watched feed has listed that story lately.") }
    let events: [Markup] = account.events.map {
      "<li><time>\(visit.stamp($0.time))</time> <span>\($0.text)</span></li>"
    }
    let priority: [Markup] = (account.priorityAccount ?? []).map {
      "<li><span></span> <span>\($0)</span></li>"
    }
    return View(
      title: "Why", tab: nil,
      body: """
        <h1 dir="auto">\(Markup.link(account.title ?? account.id, to: account.story?.pageLink, role: "title"))</h1>
        <ol class="account" aria-label="What happened to it">\(events)\(priority)</ol>
        """)
  }
}
