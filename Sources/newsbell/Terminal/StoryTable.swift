import App
import Delivery
import FoundationEssentials
import Model
import Rules
import Text

/// Stories as `list`, `try` and `history` show them.
enum StoryTable {
  /// The story's title, or a comment's text, with what the rules found in it marked.
  static func title(of story: Story, matcher: RuleMatcher? = nil, matching entries: [RuleBook.Entry] = [])
    -> StyledText
  {
    guard story.kind != .comment, let title = story.title else {
      guard let text = story.text else { return StyledText(story.headline, link: story.url) }
      let ranges: [Range<Int>] = entries.flatMap { matcher?.highlights(for: $0, in: .text) ?? [] }
      return StyledText(text, highlighting: ranges, link: story.url).fitted(to: 160)
    }
    let ranges: [Range<Int>] = entries.flatMap { matcher?.highlights(for: $0, in: .title) ?? [] }
    let marked = StyledText(title, highlighting: ranges, link: story.url)
    return story.missingProject.map { StyledText($0 + " ", link: story.url) + marked } ?? marked
  }

  static func title(of caught: Sieve.Catch) -> StyledText {
    title(of: caught.matcher.story, matcher: caught.matcher, matching: caught.rules)
  }

  /// `extra` columns stand last.
  static func columns(extra headings: [String] = []) -> [TextTable.Column] {
    [
      TextTable.Column(heading: "ID"), TextTable.Column(heading: "POINTS", isRightAligned: true),
      TextTable.Column(heading: "TITLE", narrowest: 34),
      TextTable.Column(heading: "SITE", narrowest: 14, isOptional: true),
      TextTable.Column(heading: "AGE", isRightAligned: true, isOptional: true),
    ] + headings.map { TextTable.Column(heading: $0, narrowest: 10, isOptional: true) }
  }

  static func row(_ story: Story, title: StyledText, extra: [String?] = [], showsID: Bool = false, now: Date)
    -> TextTable.Row
  {
    [
      StyledText(showsID ? story.id.rawValue : nil, .faint),
      StyledText(story.score.map(String.init), link: story.discussion), title,
      StyledText(story.site, .faint),
      StyledText(story.time.map { (now - $0).rough }, .faint),
    ] + extra.map { StyledText($0, .faint) }
  }

  /// One story on one line, for output that comes a story at a time.
  static func line(_ announcement: Announcement, title: StyledText, width: Int?, now: Date) -> StyledText {
    let story = announcement.story
    let facts: [String] = story.details(at: now) + [announcement.reason].compactMap { $0 }
    let line: StyledText = title + StyledText("  (\(facts.joined(separator: " · ")))", .faint)
    return width.map(line.fitted) ?? line + StyledText(story.url.map { "  " + $0 })
  }
}
