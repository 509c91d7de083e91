import Model
import Text

/// What was found on a page.
struct PageContents {
  let title: String?
  let address: String?
  var units: [PageUnit] = []
  /// All the text of its content.
  var runs: [TextRun] = []
  /// False where the page has no repeated unit, so that its links stand in.
  var isRepeated: Bool = true

  /// As a first look finds them.
  func stories(at feed: Template) -> [Story] {
    var memo = PageMemo()
    return memo.take(self, at: feed, previous: [], isUnchanged: false).stories
  }

  /// A link without what names a visit. State files hold its hash, so the recipe can never change.
  static func mark(of url: String) -> String {
    let story = Story(id: StoryID(rawValue: ""), kind: .article, title: nil, url: url)
    return "\(story.site ?? "") \(EntrySignature(story).link?.description ?? "")"
  }

  func story(of unit: PageUnit, id: StoryID) -> Story {
    let place: String? = unit.title.anchor.flatMap { Link.resolve("#" + $0, against: address) }
    let isPrerelease = unit.label.release.map { Label.isPrerelease($0.version) } ?? false
    return Story(
      id: id, kind: .article, title: unit.title.headline, url: unit.link?.url ?? place ?? address,
      tags: isPrerelease ? [Story.prereleaseTag] : [], time: unit.time, text: unit.text)
  }
}

extension TextRun {
  /// Without the marks that part it from what follows.
  fileprivate var headline: String {
    String(label.text.reversed().drop { "¶§:(–—|· ".contains($0) }.reversed()).nonEmpty
      ?? label.text
  }
}
