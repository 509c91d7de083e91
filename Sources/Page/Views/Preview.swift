import App
import Model
import Rules
import Runtime
import Store
import Text

/// What a keyword or query would have caught.
@EventLoop
struct Preview {
  private static let samples: Int = 8

  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  func markup(patience: Duration = .seconds(1)) async throws -> Markup {
    guard let typed = visit.request["q"] else { return "" }
    let draft: RuleDraft
    do {
      draft = try RuleDraft(typed, topics: visit.configuration.catalog)
    } catch {
      return .fault("That is not a query yet.", "\(error)")
    }
    var newest: [Story] = []
    let trial = Trial(Sieve(RuleBook([draft.rule]), configuration: visit.configuration), now: visit.now) {
      caught, _ in
      newest = [caught.matcher.story] + newest.prefix(Self.samples - 1)
    }
    let shortfall: String? = try await visit.archive.run(trial, for: visit, patience: patience)
    return """
      <p><strong>As \(draft.kind):</strong> \
      \(trial.conclusion ?? "there are no stories to try it on yet; newsbell has to watch for a while.")</p>
      \(if: shortfall != nil, "<p class=\"hint\">This goes by your history alone, since \(shortfall).</p>")
      \(Markup.samples(newest))
      """
  }
}

extension Markup {
  static func samples(_ stories: some Collection<Story>) -> Markup {
    let items: [Markup] = stories.map { story in
      let facts: [String] = [story.site, story.score?.counting("point")].compactMap { $0 }
      return """
        <li dir="auto">\(Markup.link(story.digestLine.shortened(toBytes: 200), to: story.pageLink, role: "sample")) \
        <span class="hint">\(facts.joined(separator: " · "))</span></li>
        """
    }
    return items.isEmpty ? "" : "<ul class=\"samples\">\(items)</ul>"
  }
}
