import App
import Text

/// A line of the Rules or Feeds view: a name, how it is doing, and what can be done about it.
struct Row {
  let name: String
  var link: String?
  /// What kind of thing it is.
  var note: Markup = ""
  var stats: Stats.Row?
  var remarks: [String] = []
  let control: Markup

  static func list(_ rows: [Row]) -> Markup {
    let busiest: Double = max(5, rows.compactMap(\.stats?.perDay).max() ?? 0)
    return "<ul class=\"rows\">\(rows.map { $0.markup(scale: busiest) })</ul>"
  }

  private func markup(scale: Double) -> Markup {
    let isNoisy = stats?.isNoisy ?? false
    let figures: Markup? = stats.map { stats in
      """
      <meter max="\(String(scale))" value="\(String(stats.perDay))" aria-hidden="true"></meter>\
      <span>\(stats.perDay.figure) a day\(stats.percentOpened.map { ", \($0) opened" })</span>
      """
    }
    return """
      <li\(if: isNoisy, " class=\"noisy\"")><div class="what"><bdi class="name">\(link.map { "<a href=\"\($0)\">\(name)</a>" } ?? "\(name)" as Markup)</bdi> \
      \(if: isNoisy, "<span class=\"cause\">noisy</span> ")<span class="hint">\(note)</span></div>
      <div class="figures">\(figures)</div><div class="deeds">\(control)</div>
      \(remarks.map { "<p class=\"remark\">\(prose: $0.capitalizedFirst)</p>" })</li>
      """
  }
}
