import App
import Config
import Delivery
import Model
import Rules
import Runtime
import Store
import Text

/// Keywords and rules with their stats, mutes, budgets and briefings.
@EventLoop
struct RulesView {
  private static let actions: KeyValuePairs<Rule.Action, String> = [
    .notify: "Tell me", .inbox: "Inbox only", .less: "Less of it", .mute: "Mute",
  ]
  /// A list of thousands of keywords is kept in the file, not here.
  private static let rowLimit: Int = 300
  /// Rates go by so many of the latest stories, which keeps the view quick.
  static let sample: Int = 1_500

  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  private var configuration: Configuration { visit.configuration }

  func view() async throws -> View {
    let stats = try Stats(configuration, store: visit.store, now: visit.now, scope: .latest(Self.sample))
    let (wanted, muted) = (wanted(stats), try muted(stats))
    let more: Int = wanted.count - Self.rowLimit
    let nothing: Markup = """
      <p class="empty">None yet, so Hacker News \(configuration.isSelective ? "comes only in briefings" : "announces every story").</p>
      """
    return View(
      title: "Rules", tab: .rules,
      body: """
        <h1 class="unseen">Rules</h1>
        \(try await composer())
        <section><h2>What you follow</h2>
        \(wanted.isEmpty ? nothing : Row.list(Array(wanted.prefix(Self.rowLimit))))
        \(if: more > 0, "<p class=\"hint\">And \(more.grouped) quieter ones, which <code>newsbell stats</code> lists.</p>")
        </section>
        <section><h2 id="topics-title">Topics</h2>
        <form method="post" action="/rules" aria-labelledby="topics-title">
        <p class="hint">Whole subjects, with their stories a day. Tick one to see what it has caught lately, \
        or <a href="/interest">make one of your own</a>.</p>
        \(try await TopicPicker(visit).markup())
        \(Edit.Deed.setTopics.button("Follow these", isPrimary: true))</form></section>
        \(if: !muted.isEmpty, "<section><h2>Muted and sunk</h2>\(Row.list(Array(muted.prefix(Self.rowLimit))))</section>")
        <section><h2>Daily budget</h2>\(budgets)</section>
        <section><h2>Quiet hours</h2>\(quietHours)</section>
        <section><h2>Briefings</h2>\(briefings(stats))</section>
        """)
  }

  private func composer() async throws -> Markup {
    let options: [Markup] = Self.actions.map { action, label in
      "<option value=\"\(action.rawValue)\"\(if: visit.request["action"] == action.rawValue, " selected")>\(label)</option>"
    }
    return """
      <form class="field" method="post" action="/rules" data-preview="/preview">
      <label for="draft">Try a keyword or a query</label>
      <div class="line">
      <input id="draft" name="q" value="\(visit.request["q"])" placeholder="open source" aria-describedby="draft-hint" \
      autocomplete="off" spellcheck="false" required>
      <select name="action" aria-label="What to do with its stories">\(options)</select>
      \(Edit.Deed.addRule.button("Add", isPrimary: true))
      </div>
      <p id="draft-hint" class="hint">A query can say more: <code>(rust OR zig) score&gt;=50</code>, \
      <code>site:arxiv.org -llm</code></p>
      </form>
      <div id="preview" aria-live="polite">\(try await Preview(visit).markup())</div>
      """
  }

  /// The busiest first.
  private func wanted(_ stats: Stats) -> [Row] {
    let keywords: [Row] =
      stats.rows.filter { $0.type == .keyword }.map {
        row(forWord: $0.name, in: .keywords, stats: $0)
      } + configuration.topics.map { row(forWord: $0, in: .topics, stats: stats.row(for: Cause(.topic, $0))) }
    let rules: [Row] = configuration.rules.wantRules.map(\.rule).filter { !$0.isList }.map {
      row(for: $0, stats: stats.row(for: $0.cause))
    }
    return (keywords + rules).sorted { $0.stats?.perDay ?? 0 > $1.stats?.perDay ?? 0 }
  }

  private func muted(_ stats: Stats) throws(StoreError) -> [Row] {
    let rules: [Row] = configuration.rules.rules.filter { !$0.isList && !$0.action.wantsStories }.map {
      row(for: $0, stats: stats.row(forRestraint: $0))
    }
    let sites: [Row] = try visit.store.mutedSites().map {
      Row(name: $0, note: "site", control: Edit.Deed.unmuteSite.form("Remove", for: $0, ["site": $0]))
    }
    return rules + sites + configuration.mutedWords.map { row(forWord: $0, in: .mute, stats: nil) }
  }

  private func row(forWord word: String, in list: ConfigEditor.List, stats: Stats.Row?) -> Row {
    let isOwn = list == .topics && configuration.catalog.interest(named: word) != nil
    return Row(
      name: word,
      note: isOwn ? "interest \(InterestView.link(to: word))" : list == .topics ? "topic" : "keyword",
      stats: stats,
      control: Edit.Deed.removeWord.form("Remove", for: word, ["list": list.rawValue, "word": word]))
  }

  private func row(for rule: Rule, stats: Stats.Row?) -> Row {
    let kind: String =
      switch rule.action {
      case .inbox: "inbox only"
      case .less: "less of it"
      case .notify where rule.urgency > .normal: "\(rule.urgency) rule"
      case .notify, .mute: "rule"
      }
    return Row(
      name: rule.name, note: "\(kind)\(if: rule.text != rule.name, " <code>\(rule.text)</code>")",
      stats: stats,
      control: Edit.Deed.removeRule.form(
        "Remove", for: rule.name, ["key": String(rule.key.value), "action": rule.action.rawValue]))
  }

  private var budgets: Markup {
    let forms: [Markup] = configuration.outputs.filter { $0.kind.audience != .program && !$0.isAway }.map {
      output in
      """
      <form class="line setting" method="post" action="/rules"><input type="hidden" name="output" value="\(output.name)">
      <label><span>\(output.kind.audience == .local ? "Popups" : "Messages to " + output.name) a day</span> \
      <input name="per_day" type="number" min="0" max="9999" value="\(output.attention.perDay)" required></label>
      \(Edit.Deed.setBudget.button("Save", name: "Save the budget of \(output.name)"))</form>
      """
    }
    return
      "<p class=\"hint\">Spread over the day; what has to wait joins the next digest. 0 is no limit.</p>\(forms)"
  }

  private var quietHours: Markup {
    let hours: [QuietHours] =
      configuration.outputs.first { $0.kind.audience != .program }?.attention.quiet ?? []
    return """
      <p class="hint">Stories wait, and come together afterwards. Such as <code>22:00-08:00; sat,sun 08:00-11:00</code></p>
      <form class="line setting" method="post" action="/rules">
      <label><span>No interruptions at</span> \
      <input name="quiet" value="\(visit.request["quiet"] ?? hours.map(\.text).joined(separator: "; "))" placeholder="none"></label>
      \(Edit.Deed.setQuiet.button("Save", name: "Save the quiet hours"))</form>
      """
  }

  private func briefings(_ stats: Stats) -> Markup {
    let forms: [Markup] = configuration.briefings.map { briefing in
      let share: String? = stats.row(for: briefing.rule.cause)?.percentOpened
      return """
        <form class="line setting" method="post" action="/rules"><input type="hidden" name="key" value="\(briefing.key)">
        <input type="hidden" name="was" value="\(briefing.schedule)">
        <label><span><bdi class="name">\(briefing.name)</bdi> at \(if: share != nil, "<span class=\"hint\">(\(share) opened)</span>")</span> \
        <input name="times" value="\(briefing.schedule)" required></label>
        \(Edit.Deed.setBriefing.button("Save", name: "Save the times of \(briefing.name)"))
        \(Edit.Deed.removeBriefing.button("Remove", name: "Remove \(briefing.name)"))</form>
        """
    }
    return """
      <p class="hint">The best stories that you have not had, in one digest. Times such as \
      <code>08:00; sat 10:00</code></p>
      \(forms)
      <form class="line setting" method="post" action="/rules">
      <input name="name" value="\(visit.request["name"])" placeholder="A new briefing's name" aria-label="Name of a new briefing">
      <input name="at" value="\(visit.request["at"])" placeholder="18:00" aria-label="Its times" required>
      \(Edit.Deed.addBriefing.button("Add", name: "Add the briefing"))</form>
      """
  }
}
