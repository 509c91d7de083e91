import FoundationEssentials
import Model
import Text

/// What a mail says.
struct Letter {
  /// Mail readers cut off a longer mail.
  private static let storyLimit: Int = 60

  let message: Message
  let now: Date

  var text: String {
    let stories: [String] = shown.map { announcement in
      let story: Story = announcement.story
      let comments: String? = story.separateDiscussion.map { "Comments: \($0)" }
      return [story.headline, story.url, facts(of: announcement).nonEmpty, comments, excerpt(of: story)]
        .compactMap { $0 }.joined(separator: "\n")
    }
    return ([heading].compactMap { $0 } + stories + [closing].compactMap { $0 }).joined(separator: "\n\n")
      + "\n"
  }

  /// Its styles are inline, since mail readers drop style sheets, and it loads nothing.
  var html: String {
    let top: Markup? = heading.map { "<h1 style=\"font-size:20px;margin:8px 0 20px\">\($0)</h1>" }
    let lines: [Markup] = (closing ?? "").split(separator: "\n").map { "<p>\(String($0))</p>" }
    let page: Markup = """
      <!doctype html>
      <html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="color-scheme" content="light dark"></head>
      <body><div style="max-width:40em;margin:0 auto;padding:8px;font:16px/1.4 system-ui,sans-serif;overflow-wrap:anywhere">
      \(top)
      \(shown.map(entry) + lines)
      </div></body></html>
      """
    return page.text
  }

  private var shown: ArraySlice<Announcement> { message.announcements.prefix(Self.storyLimit) }

  private var heading: String? { if case .story = message.content { nil } else { message.title } }

  private var closing: String? {
    if case .notice(let notice) = message.content { return notice.body }
    let rest: Int = message.storyCount - shown.count
    return rest > 0 ? "and \(rest.grouped) more, which `newsbell inbox` lists" : nil
  }

  private func entry(_ announcement: Announcement) -> Markup {
    let story: Story = announcement.story
    let title: Markup =
      story.url.map { "<a href=\"\($0)\" style=\"text-decoration:none\">\(story.headline)</a>" }
      ?? "\(story.headline)"
    let comments: Markup? = story.separateDiscussion.map {
      " · <a href=\"\($0)\" style=\"color:inherit\">Comments</a>"
    }
    let quote: Markup? = excerpt(of: story).map {
      "<div style=\"margin-top:6px;white-space:pre-line\">\($0)</div>"
    }
    return """
      <div style="margin:0 0 18px"><div style="font-size:17px;font-weight:600">\(title)</div>
      <div style="font-size:14px;opacity:.7">\(facts(of: announcement))\(comments)</div>\(quote)</div>
      """
  }

  private func facts(of announcement: Announcement) -> String {
    (announcement.story.details(at: now)
      + [announcement.explanation?.shortened(toBytes: 200)].compactMap { $0 })
      .joined(separator: " · ")
  }

  /// A digest quotes only comments, which share their story's title.
  private func excerpt(of story: Story) -> String? {
    if heading != nil || story.passage?.label == nil, let passage = story.passage { return passage.text }
    guard story.text != story.headline, !story.isVeiled, heading == nil || story.kind == .comment else {
      return nil
    }
    return story.text?.shortened(toBytes: heading == nil ? 1_500 : 300)
  }
}
