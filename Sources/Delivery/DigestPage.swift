import FoundationEssentials
import Model
import Text

/// Stories as one web page that needs nothing else: no scripts, no requests.
public struct DigestPage {
  private let title: String
  private let announcements: [Announcement]
  private let now: Date
  private let zone: LocalZone

  public init(title: String, announcements: [Announcement], now: Date, zone: LocalZone) {
    self.title = title
    self.announcements = announcements
    self.now = now
    self.zone = zone
  }

  public var html: String {
    """
    <!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="referrer" content="no-referrer">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <title>\(title.attributeEscaped) · newsbell</title>
    <style>
    \(Self.style)
    </style>
    </head>
    <body>
    <header><h1>\(title.attributeEscaped)</h1><p>newsbell · \(zone.stamp(now))</p></header>
    <main>
    \(announcements.isEmpty ? "<p class=\"empty\">Nothing yet.</p>" : announcements.map(article).joined(separator: "\n"))
    </main>
    </body>
    </html>

    """
  }

  private func article(_ announcement: Announcement) -> String {
    let story = announcement.story
    let discussion: String? = story.discussion.map {
      Self.link(story.comments?.counting("comment") ?? "comments", to: $0)
    }
    let facts: [String?] = [
      story.link?.site, story.score?.counting("point"), story.author.map { "by \($0)" },
      story.time.map { (now - $0).ago },
    ]
    let details: [String] = (facts.map { $0?.attributeEscaped } + [discussion]).compactMap { $0 }
    let tags: [String] =
      announcement.match.rules.map { "<span class=\"rule\">\($0.attributeEscaped)</span>" }
      + (announcement.feed.map { ["<span class=\"feed\">\($0.attributeEscaped)</span>"] } ?? [])
    let excerpt: String? =
      story.title == nil ? nil : story.text?.shortened(toBytes: story.kind == .comment ? 600 : 240)
    return "<article><h2 dir=\"auto\">\(Self.link(story.headline, to: story.url))</h2>"
      + (excerpt.map { "<p class=\"text\" dir=\"auto\">\($0.attributeEscaped)</p>" } ?? "")
      + "<p class=\"details\"><span>\(details.joined(separator: " · "))</span> \(tags.joined(separator: " "))</p></article>"
  }

  private static func link(_ text: String, to url: String?) -> String {
    url.map { "<a href=\"\($0.attributeEscaped)\">\(text.attributeEscaped)</a>" } ?? text.attributeEscaped
  }

  private static let style: String = """
    :root { color-scheme: light dark; --page: #f7f5f2; --card: #fff; --ink: #1f1d1b; --soft: #6b655e;
      --line: #e6e1da; --accent: #bf4408; --tint: #fdeee3; }
    @media (prefers-color-scheme: dark) { :root { --page: #161514; --card: #211f1d; --ink: #ece8e3;
      --soft: #a59e95; --line: #35322e; --accent: #ffa066; --tint: #3b281b; } }
    body { max-width: 46rem; margin: 0 auto; padding: 2.5rem 1rem; background: var(--page); color: var(--ink);
      font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
    header { margin: 0 0 1.25rem; padding-left: .9rem; border-left: .3rem solid #e8590c; }
    h1 { margin: 0; font-size: 1.6rem; line-height: 1.2; }
    h2 { margin: 0; font-size: 1.05rem; font-weight: 600; }
    p { margin: .3rem 0 0; color: var(--soft); font-size: .875rem; }
    main { background: var(--card); border: 1px solid var(--line); border-radius: .75rem; }
    article, .empty { margin: 0; padding: .9rem 1.2rem; }
    article + article { border-top: 1px solid var(--line); }
    a { color: inherit; text-decoration: none; }
    a:hover, a:focus-visible { text-decoration: underline; }
    h2 a:visited { color: var(--soft); }
    .text { color: var(--ink); }
    .details { display: flex; flex-wrap: wrap; gap: .25rem .4rem; align-items: baseline; }
    .details > :first-child { margin-right: auto; }
    .details a, .rule { color: var(--accent); }
    .rule, .feed { padding: .05rem .55rem; border-radius: 1rem; font-size: .75rem; }
    .rule { background: var(--tint); }
    .feed { box-shadow: inset 0 0 0 1px var(--line); }
    """
}
