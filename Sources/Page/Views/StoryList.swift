import Delivery
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// What a list shows of a story, whether or not it is in the inbox.
struct StoryRow {
  let announcement: Announcement
  let time: Date
  var entry: InboxEntry?

  init(_ entry: InboxEntry) {
    (announcement, time, self.entry) = (entry.announcement, entry.time, entry)
  }

  init(_ announcement: Announcement, now: Date) {
    (self.announcement, time) = (announcement, now)
  }
}

/// Stories as a list, one `<article>` each.
struct StoryList {
  private static let buttons: [(mark: Mark, label: Markup, role: String?)] = [
    (.read, "<span>Mark </span>read", nil), (.unread, "<span>Mark </span>unread", nil), (.save, "Save", nil),
    (.unsave, "Saved", nil), (.like, "Like", nil), (.unlike, "Liked", "liked"), (.dislike, "Dislike", nil),
    (.unlike, "Disliked", "disliked"),
  ]

  let now: Date
  let zone: LocalZone
  /// False for a file, which has no server to mark anything.
  var hasControls: Bool = true
  /// By the feeds' names.
  var titles: [String: String] = [:]

  func byDay(_ entries: [InboxEntry]) -> Markup {
    "\(entries.grouped { zone.day(of: $0.time) }.map { section(name(ofDay: $0), order: $0, $1) })"
  }

  /// As the Best view has them.
  func byAge(_ entries: [InboxEntry]) -> Markup {
    let groups = entries.grouped { now - $0.time < Store.newsLife }
    return "\(groups.map { section($0 ? "The last three days" : "Older", order: $0 ? 1 : 0, $1) })"
  }

  func list(_ rows: [StoryRow]) -> Markup { "<ol class=\"stories\">\n\(rows.map(item))\n</ol>" }

  /// Sections stand in falling `order`.
  private func section(_ heading: String, order: Int, _ entries: [InboxEntry]) -> Markup {
    "<section data-order=\"\(order)\"><h2>\(heading)</h2>\(list(entries.map(StoryRow.init)))</section>"
  }

  /// A file may leave this machine.
  private func shown(_ row: StoryRow) -> Story {
    hasControls ? row.announcement.story : row.announcement.story.withoutSecretLinks
  }

  private func item(_ row: StoryRow) -> Markup {
    let (story, entry) = (shown(row), row.entry)
    let opening: String? =
      story.title == nil || story.isVeiled || story.score != nil && story.kind != .comment
      ? nil : story.text?.shortened(toBytes: story.kind == .comment ? 600 : 300)
    let excerpt: String? = story.passage?.text.nonEmpty ?? opening
    let causes: [String] =
      [story.passage?.label, row.announcement.match.isUpdate ? "updated" : nil].compactMap { $0 }
      + row.announcement.labels.prefix(4)
    let flags: KeyValuePairs<String, Bool?> = [
      "read": entry?.isRead, "saved": entry?.isSaved, "liked": entry?.isLiked,
      "disliked": entry?.isLiked.map(!),
    ]
    let state: String = flags.filter { $0.value == true }.map { " data-\($0.key)" }.joined()
    let followers: [InboxEntry] = hasControls ? entry?.followers ?? [] : []
    return """
      <li\(if: hasControls, " data-id=\"\(story.id.rawValue)\" data-place=\"\(entry?.place ?? 0)\"\(state)")><article>
      <h3 dir="auto">\(link(story.headline, to: story.pageLink, role: "title"))</h3>
      \(if: excerpt != nil, "<p class=\"excerpt \(story.kind.rawValue)\" dir=\"auto\">\(excerpt)</p>")
      <p class="facts">\(facts(of: row), separator: " ") \(causes.map { "<span class=\"cause\">\($0)</span>" }, separator: " ")</p>
      \(if: hasControls, controls(for: story))
      \(if: !followers.isEmpty, "<ul class=\"also\" aria-label=\"The same news\">\(followers.map { follower(StoryRow($0)) })</ul>")
      </article></li>
      """
  }

  private func follower(_ row: StoryRow) -> Markup {
    let story: Story = shown(row)
    return """
      <li data-follower="\(story.id.rawValue)"><bdi>\(link(story.headline, to: story.pageLink, role: "follower"))</bdi> \
      <span class="facts">\(facts(of: row), separator: " ")</span></li>
      """
  }

  private func facts(of row: StoryRow) -> [Markup] {
    let story: Story = shown(row)
    let feed: String? = row.announcement.feed.flatMap { titles[$0] } ?? row.announcement.origin
    let words: [String?] = [feed, story.kind == .comment ? story.author.map { "by \($0)" } : story.site]
    let time: Date = story.time ?? row.time
    let numbers: [Markup?] = [
      story.score.map { "<span class=\"points\">\($0.counting("point"))</span>" },
      story.pageCommentsLink.map {
        "<span>\(link(story.comments?.counting("comment") ?? "comments", to: $0, role: "comments"))</span>"
      },
      "<time datetime=\"\(time.formatted(.iso8601))\" title=\"\(zone.stamp(time))\">\((now - time).ago)</time>",
    ]
    return words.compactMap { $0 }.uniqued.map { "<span><bdi>\($0)</bdi></span>" } + numbers.compactMap { $0 }
  }

  private func link(_ text: String, to url: String?, role: String) -> Markup {
    hasControls || url == nil ? .link(text, to: url, role: role) : "<a href=\"\(url)\">\(text)</a>"
  }

  /// Each state has its own button, and the style sheet shows the one that applies.
  private func controls(for story: Story) -> Markup {
    let buttons: [Markup] = Self.buttons.map { mark, label, role in
      "<button form=\"marks\" name=\"\(mark.rawValue)\" value=\"\(story.id.rawValue)\"\(if: role != nil, " class=\"\(role)\"")>\(label)</button>"
    }
    let address: String = story.whyLink
    let panels: [Markup] = ((story.text == nil ? [] : ["text"]) + ["mute", "why"]).map {
      "<a data-opens=\"\($0)\" href=\"\(address)#\($0)\">\($0.capitalizedFirst)</a>"
    }
    return """
      <div class="controls" role="group" aria-label="\(story.headline.shortened(toBytes: 80))">\(buttons + panels, separator: "")</div>
      """
  }

  private func name(ofDay day: Int) -> String {
    switch zone.day(of: now) - day {
    case 0 where hasControls: return "Today"
    case 1 where hasControls: return "Yesterday"
    default:
      let weekdays: [String] = ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"]
      let noon: Date = zone.date(day: day, time: ClockTime(hour: 12, minute: 0))
      return "\(weekdays[max(0, day) % 7]), \(zone.stamp(noon).prefix(10))"
    }
  }
}

extension StoryList {
  /// For a view, with the titles of the entries' feeds.
  @EventLoop
  init(_ visit: Visit, feedsOf entries: [InboxEntry]) throws(StoreError) {
    let feeds: [String] = (entries + entries.flatMap(\.followers)).compactMap(\.announcement.feed).uniqued
    self.init(now: visit.now, zone: visit.zone, titles: try visit.store.titles(ofFeeds: feeds))
  }
}

extension Story {
  var whyLink: String { "/why?id=" + id.rawValue.percentEncoded }

  /// `url`, or if that holds a secret, the page's own address that fills the secret in.
  var pageLink: String? { secretLinks?.contains(url) == true ? opener : url }

  var pageCommentsLink: String? {
    secretLinks?.contains(discussion) == true ? opener + "&comments=1" : discussion
  }

  private var opener: String { "/open?id=" + id.rawValue.percentEncoded }
}

extension Markup {
  /// What each story's buttons submit. With `adopting`, a story that is not in the inbox is put there.
  static func marksForm(adopting: Bool = false) -> Markup {
    "<form id=\"marks\" method=\"post\" action=\"/mark\">\(Markup.hidden(adopting ? [("adopt", "1")] : []))</form>"
  }

  /// A button that reads just these stories.
  static func readPageForm(_ ids: [StoryID], adopting: Bool = false) -> Markup {
    let fields: [(String, String)] = ids.map { ("page", $0.rawValue) } + (adopting ? [("adopt", "1")] : [])
    return ids.isEmpty
      ? ""
      : "<form id=\"read-page\" method=\"post\" action=\"/mark\">\(Markup.hidden(fields))<button>Mark these \(ids.count) read</button></form>"
  }

  /// A story's links are always http or https, so none can run a script.
  static func link(_ text: String, to url: String?, role: String) -> Markup {
    url == nil
      ? "<span class=\"\(role)\" tabindex=\"-1\">\(text)</span>"
      : "<a class=\"\(role)\" href=\"\(url)\" target=\"_blank\" rel=\"noopener noreferrer\">\(text)</a>"
  }
}
