import Model
import Text

/// What was found on a page, and what each of its stories is known by.
struct PageContents {
  struct Entry {
    let story: Story
    let unit: PageUnit
  }

  let title: String?
  let address: String?
  var units: [PageUnit] = []
  /// False where the page has no repeated unit, so that its links stand in.
  var isRepeated: Bool = true

  /// A unit is known by its own page, and otherwise by its title: never by an anchor, which may be only its position.
  /// `byTitle` is for a page whose links have proved to be positions too.
  func entries(at feed: Template, byTitle: Bool) -> [Entry] {
    // A link's mark leaves out what names a visit, unless that is all that tells two links apart.
    let marks: [String: String] = units.compactMap(\.ownPage).reduce(into: [:]) { $0[$1] = Self.mark(of: $1) }
    let namesakes = Dictionary(grouping: marks.keys) { marks[$0] }
    var holders: [String: PageUnit] = [:]
    // From the bottom, so that a newcomer cannot take an older unit's key.
    let entries: [Entry] = units.reversed().map { unit in
      let page: String? = unit.ownPage.flatMap { namesakes[marks[$0]]?.count == 1 ? marks[$0] : $0 }
      var key: String = (byTitle ? nil : page) ?? unit.name
      if let holder = holders[key], holder.label.text != unit.label.text || unit.ownPage == nil || byTitle {
        key += "\n\(unit.label.text)\n\(unit.dated?.label.date ?? unit.text?.shortened(toBytes: 100) ?? "")"
      }
      holders[key] = unit
      return Entry(story: story(of: unit, id: .entry(key, at: feed)), unit: unit)
    }
    return entries.reversed().uniqued(by: \.story.id)
  }

  /// State files hold its hash, so the recipe can never change.
  static func mark(of url: String) -> String {
    let story = Story(id: StoryID(rawValue: ""), kind: .article, title: nil, url: url)
    return "\(story.site ?? "") \(EntrySignature(story).link?.description ?? "")"
  }

  private func story(of unit: PageUnit, id: StoryID) -> Story {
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
