import Delivery
import FoundationEssentials
import Model
import Store
import Text

/// Inbox entries as a list, one `<article>` each.
struct StoryList {
  let now: Date
  let zone: LocalZone
  /// False for a file, which has no server to mark anything.
  var hasControls: Bool = true

  func byDay(_ entries: [InboxEntry]) -> Markup {
    let days: [Markup] = entries.grouped { zone.day(of: $0.time) }.map { day, entries in
      "<section data-day=\"\(day)\"><h2>\(name(ofDay: day))</h2>\(list(entries))</section>"
    }
    return "\(days)"
  }

  func list(_ entries: [InboxEntry]) -> Markup { "<ol class=\"stories\">\n\(entries.map(item))\n</ol>" }

  /// A file may leave this machine.
  private func shown(_ entry: InboxEntry) -> Story {
    hasControls ? entry.story : entry.story.withoutSecretLinks
  }

  private func item(_ entry: InboxEntry) -> Markup {
    let story: Story = shown(entry)
    let excerpt: String? =
      story.title == nil || story.score != nil && story.kind != .comment
      ? nil : story.text?.shortened(toBytes: story.kind == .comment ? 600 : 300)
    let causes: [String] =
      (entry.announcement.match.isUpdate ? ["updated"] : []) + entry.announcement.labels.prefix(4)
    let state: Markup =
      "\(if: entry.isRead, " data-read")\(if: entry.isSaved, " data-saved")\(if: entry.isLiked == true, " data-liked")\(if: entry.isLiked == false, " data-disliked")"
    return """
      <li\(if: hasControls, " data-id=\"\(story.id.rawValue)\" data-place=\"\(entry.place)\"\(state)")><article>
      <h3 dir="auto">\(link(story.headline, to: story.pageLink, role: "title"))</h3>
      \(if: excerpt != nil, "<p class=\"excerpt \(story.kind.rawValue)\" dir=\"auto\">\(excerpt)</p>")
      <p class="facts">\(facts(of: entry), separator: " ") \(causes.map { "<span class=\"cause\">\($0)</span>" }, separator: " ")</p>
      \(if: hasControls, controls(for: entry))
      \(if: hasControls && !entry.followers.isEmpty, "<ul class=\"also\" aria-label=\"The same news\">\(entry.followers.map(follower))</ul>")
      </article></li>
      """
  }

  private func follower(_ entry: InboxEntry) -> Markup {
    """
    <li data-follower="\(entry.story.id.rawValue)"><bdi>\(link(entry.story.headline, to: shown(entry).pageLink, role: "follower"))</bdi> \
    <span class="facts">\(facts(of: entry), separator: " ")</span></li>
    """
  }

  private func facts(of entry: InboxEntry) -> [Markup] {
    let story: Story = shown(entry)
    let words: [String?] = [
      entry.announcement.origin, story.kind == .comment ? story.author.map { "by \($0)" } : story.site,
      story.score?.counting("point"),
    ]
    let time: Date = story.time ?? entry.time
    return words.compactMap { $0 }.map { "<span><bdi>\($0)</bdi></span>" }
      + [story.pageCommentsLink].compactMap { $0 }.map {
        "<span>\(link(story.comments?.counting("comment") ?? "comments", to: $0, role: "comments"))</span>"
      }
      + [
        "<time datetime=\"\(time.formatted(.iso8601))\" title=\"\(zone.stamp(time))\">\((now - time).ago)</time>"
      ]
  }

  private func link(_ text: String, to url: String?, role: String) -> Markup {
    hasControls || url == nil ? .link(text, to: url, role: role) : "<a href=\"\(url)\">\(text)</a>"
  }

  /// Each state has its own button, and the style sheet shows the one that applies.
  private func controls(for entry: InboxEntry) -> Markup {
    let id: String = entry.story.id.rawValue
    let buttons: [(mark: Mark, label: String)] = [
      (.read, "Mark read"), (.unread, "Mark unread"), (.save, "Save"), (.unsave, "Saved"), (.like, "Like"),
      (.unlike, "Liked"), (.dislike, "Dislike"), (.unlike, "Disliked"),
    ]
    return """
      <div class="controls" role="group" aria-label="\(entry.story.headline.shortened(toBytes: 80))">\(buttons.map { "<button form=\"marks\" name=\"\($0.rawValue)\" value=\"\(id)\"\(if: $0 == .unlike, " class=\"\($1.lowercased())\"")>\($1)</button>" }, separator: "")\
      <a class="why" href="/why?id=\(id.percentEncoded)">Why</a></div>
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

extension Story {
  /// `url`, or if that holds a secret, the page's own address that fills the secret in.
  var pageLink: String? { secretLinks?.contains(url) == true ? opener : url }

  var pageCommentsLink: String? {
    secretLinks?.contains(discussion) == true ? opener + "&comments=1" : discussion
  }

  private var opener: String { "/open?id=" + id.rawValue.percentEncoded }
}

extension Markup {
  /// What each story's buttons submit.
  static let marksForm: Markup = "<form id=\"marks\" method=\"post\" action=\"/mark\"></form>"

  /// A story's links are always http or https, so none can run a script.
  static func link(_ text: String, to url: String?, role: String) -> Markup {
    url == nil
      ? "<span class=\"\(role)\" tabindex=\"-1\">\(text)</span>"
      : "<a class=\"\(role)\" href=\"\(url)\" target=\"_blank\" rel=\"noopener noreferrer\">\(text)</a>"
  }
}
