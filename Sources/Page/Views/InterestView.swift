import App
import Config
import Model
import Rules
import Runtime
import Text

/// Makes or changes an interest, beside what each of its words would have caught.
@EventLoop
struct InterestView {
  /// A word that catches this share of what all do is worth a second look.
  private static let looseShare: Double = 0.5

  private let visit: Visit
  /// Nil for a new one.
  private let old: Interest?

  init(_ visit: Visit) {
    self.visit = visit
    old = visit.request["edit"].flatMap(visit.configuration.catalog.interest(named:))
  }

  static func link(to name: String) -> Markup {
    "<a href=\"/interest?edit=\(name.percentEncoded)\" aria-label=\"Edit \(name)\">Edit</a>"
  }

  func view() async throws -> View {
    let title: String = old.map { "The interest \($0.name)" } ?? "A topic of your own"
    let hasModel = visit.configuration.model != nil
    let aboutHint: String =
      hasModel
      ? "The model judges stories by this."
      : "A note to yourself, until the config has a [model] to judge by it."
    let wordsHint: String =
      "With commas between them; any one is enough. "
      + (hasModel ? "They serve when the model is away." : "A final * matches any ending.")
    let name: Markup = old == nil ? field("name", "Name", example: "postmortems", hint: nil) : ""
    return View(
      title: title, tab: .rules,
      body: """
        <form class="welcome" method="post" action="/interest" data-preview="/interest/preview">
        <h1 dir="auto">\(title)</h1>
        \(name)\(memory)
        \(field("about", "What it is about", example: "write-ups of outages, with their causes", hint: aboutHint))
        \(field("words", "Words that tell", example: "postmortem, root cause, incident report", hint: wordsHint))
        \(field("against", "Words that rule a story out", example: "film", hint: nil))
        <div class="line">\(Edit.Deed.saveInterest.button(old == nil ? "Follow it" : "Save", isPrimary: true))
        <button formmethod="get" formnovalidate>Preview</button>
        \(if: old != nil, Edit.Deed.removeInterest.button("Remove"))</div>
        </form>
        <div id="preview" aria-live="polite">\(try await preview())</div>
        """)
  }

  func preview(patience: Duration = .seconds(1)) async throws -> Markup {
    let draft = try Interest(
      typed: "draft", about: nil, words: [value("words") ?? ""], against: [value("against") ?? ""])
    guard !draft.words.isEmpty else { return "" }
    let trial = InterestTrial(draft, under: visit.configuration, now: visit.now)
    let shortfall: String? = try await visit.archive.run(trial.trial, for: visit, patience: patience)
    let words: [Markup] = trial.words.map { caught in
      let share = Double(caught.count) / Double(max(1, trial.trial.matches))
      let isMost = draft.words.count > 2 && caught.count >= 10 && share > Self.looseShare
      return """
        <li><bdi class="name">\(caught.word)</bdi> <span class="hint">\(caught.count.stories)</span> \
        \(if: isMost, "<span class=\"cause\">most of them</span>")\(Markup.samples(caught.samples))</li>
        """
    }
    return """
      <p>\(trial.conclusion ?? "There are no stories to try it on yet; newsbell has to watch for a while.")</p>
      \(if: shortfall != nil, "<p class=\"hint\">This goes by your history alone, since \(shortfall).</p>")
      <ul class="words">\(words)</ul>
      """
  }

  private var written: [String: String] {
    guard let old else { return [:] }
    return [
      "about": old.about ?? "", "words": old.words.map(\.text).joined(separator: ", "),
      "against": old.against.map(\.text).joined(separator: ", "),
    ]
  }

  /// A form that was refused or previewed comes back as it was sent.
  private var isSentBack: Bool { visit.request.method == "POST" || visit.request.query["words"] != nil }

  private func value(_ name: String) -> String? { isSentBack ? visit.request[name] : written[name] }

  /// What the interest was when the form was made, so that only the user's own changes are saved.
  private var memory: Markup {
    guard let old else { return "" }
    let fields: [Markup] = written.sorted { $0.key < $1.key }.map { name, value in
      "<input type=\"hidden\" name=\"had_\(name)\" value=\"\(isSentBack ? visit.request["had_" + name] : value)\">"
    }
    return "<input type=\"hidden\" name=\"edit\" value=\"\(old.name)\">\(fields)"
  }

  private func field(_ name: String, _ label: String, example: String, hint: String?) -> Markup {
    """
    <div class="field"><label for="\(name)">\(label)</label>
    <input id="\(name)" name="\(name)" value="\(value(name))" placeholder="\(example)" autocomplete="off"\
    \(if: name == "name", " required")\(if: hint != nil, " aria-describedby=\"\(name)-hint\"")>
    \(if: hint != nil, "<p id=\"\(name)-hint\" class=\"hint\">\(hint)</p>")</div>
    """
  }
}
