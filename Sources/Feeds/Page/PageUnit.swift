import FoundationEssentials
import Model
import Text

/// What stands for one story on a page: a post's card, a release's section, a row of a list.
struct PageUnit {
  /// How sure it is that a link leads to the unit's own page.
  enum Bond {
    /// It is the only link there.
    case loose
    /// It is where each unit has its link.
    case firm
    case title
  }

  let runs: ArraySlice<TextRun>
  let title: TextRun
  /// How much the title looks like one, in its place and beside the other units', from 0 to 1.
  var likeness: Double = 1
  var link: (url: String, bond: Bond)?
  /// The run that says when it was published.
  var dated: TextRun?

  var label: Label { title.label }
  var isStamped: Bool { label.release != nil || dated != nil }
  var time: Date? { dated.flatMap { $0.style.time ?? $0.label.time } }

  /// What follows its title.
  var body: ArraySlice<TextRun> { runs.drop { $0 !== title }.dropFirst() }
  var text: String? { body.prose(limit: 2_000).nonEmpty }

  /// The link, if it surely leads to the unit's own page. A release's other links come and go.
  var ownPage: String? {
    guard let link, link.bond == .title || link.bond == .firm && label.release == nil else { return nil }
    return link.url
  }

  /// What stays of its title when the page is edited: a release loses a remark such as "latest".
  var name: String {
    guard let release = label.release, label.wordCount <= 6 else { return label.text }
    return "\(release.name) \(release.version)"
  }

  var date: String? { dated.flatMap { $0.style.time.map { String($0.unixTime) } ?? $0.label.date } }

  /// The first step of its link's path, without the numbers of a date.
  var folder: String? {
    guard let steps = link?.url.prefix(while: { $0 != "?" }).split(separator: "/"), steps.count > 2 else {
      return nil
    }
    return steps.count > 3 ? "/" + steps[2].filter { !$0.isNumber } : "/"
  }

  /// How much it looks like a story, where a plain link of three words is 1.
  var merit: Double {
    if label.release != nil { return 2.2 * likeness }
    if dated != nil { return (link == nil && !title.isHeading ? 1.1 : 1.8) * likeness }
    if link == nil { return title.isHeading ? 0.5 * likeness : 0 }
    return (title.isHeading ? 1.3 : 1) * likeness
  }
}
