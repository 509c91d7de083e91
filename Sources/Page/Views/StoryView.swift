import App
import Model
import Rules
import Runtime
import Store
import Text

/// One story: what `newsbell why` tells, its text, and what of it can be muted. The script shows each part in its row.
@EventLoop
struct StoryView {
  private static let mostWords: Int = 6

  private let visit: Visit
  private let id: StoryID

  init(_ visit: Visit) {
    self.visit = visit
    id = StoryID(rawValue: visit.request["id"] ?? "")
  }

  func view() throws(StoreError) -> View {
    let account = try Account(
      of: id, in: visit.store, configuration: visit.configuration,
      under: visit.workspace.comingRevision(of: visit.configuration))
    guard account.seen || account.story != nil else {
      return .missing("No watched feed has listed that story lately.")
    }
    let events: [Markup] = account.events.map {
      "<li><time>\(visit.stamp($0.time))</time> <span>\($0.text)</span></li>"
    }
    let priority: [Markup] = (account.priorityAccount ?? []).map {
      "<li><span></span> <span>\($0)</span></li>"
    }
    let paragraphs: [Markup] = (account.story?.text ?? "").split(separator: "\n").map {
      "<p dir=\"auto\">\(String($0))</p>"
    }
    return View(
      title: "Why", tab: nil,
      body: """
        <h1 dir="auto">\(Markup.link(account.title ?? account.id, to: account.story?.pageLink, role: "title"))</h1>
        <div id="why" class="panel account" data-panel="why"><p class="answer">\(account.answer ?? "It has not been announced.")</p>
        <ol aria-label="What happened to it">\(events)\(priority)</ol></div>
        \(if: !paragraphs.isEmpty, "<div id=\"text\" class=\"panel\" data-panel=\"text\">\(paragraphs)</div>")
        \(account.story.map(mutes))
        """)
  }

  private func mutes(of story: Story) -> Markup {
    let address: String = story.whyLink
    func form(_ content: Markup) -> Markup {
      "<form method=\"post\" action=\"\(address)\"><input type=\"hidden\" name=\"do\" value=\"\(Edit.Deed.mute.rawValue)\">\(content)</form>"
    }
    let site: [Markup] = [story.site].compactMap { $0 }.map {
      "<button name=\"site\" value=\"\($0)\">\($0)</button>"
    }
    let words: [Markup] = (story.subject?.tellingWords ?? []).prefix(Self.mostWords).map {
      "<button name=\"word\" value=\"\($0)\">\($0)</button>"
    }
    return """
      <div id="mute" class="panel mutes" data-panel="mute"><p class="hint">Mute, and clear what is unread of it:</p>
      \(form("\(site + words)"))
      \(form("<input name=\"word\" placeholder=\"another word\" aria-label=\"Another word to mute\" required><button>Mute</button>"))</div>
      """
  }
}
