import FoundationEssentials
import Model
import Store
import Text

/// Announced stories as an Atom feed.
public enum AtomFeed {
  /// `scan` hands over each entry in turn, newest first, and the feed is printed as they come. A story that was
  /// announced twice is one entry.
  public static func write(
    now: Date, to print: @escaping (String) -> Void, scan: (_ add: (InboxEntry) -> Void) throws -> Void
  ) rethrows {
    var written: Set<StoryID> = []
    try scan { next in
      if written.isEmpty { print(opening(updated: next.time).text) }
      guard written.insert(next.story.id).inserted else { return }
      // XML has no way to write these, not even as references.
      print(String(entry(next).text.unicodeScalars.filter { $0 != "\u{FFFE}" && $0 != "\u{FFFF}" }))
    }
    if written.isEmpty { print(opening(updated: now).text) }
    print("</feed>")
  }

  private static func opening(updated: Date) -> Markup {
    """
    <?xml version="1.0" encoding="utf-8"?>
    <feed xmlns="http://www.w3.org/2005/Atom">
    <id>urn:newsbell:history</id>
    <title>newsbell</title>
    <updated>\(updated.formatted(.iso8601))</updated>
    <author><name>newsbell</name></author>
    <generator version="\(version)">newsbell</generator>
    """
  }

  private static func entry(_ entry: InboxEntry) -> Markup {
    let story: Story = entry.story.withoutSecretLinks
    let details: String =
      ([entry.announcement.explanation].compactMap { $0 }
      + story.details(at: entry.time).dropLast(story.time == nil ? 0 : 1))
      .joined(separator: " · ")
    let parts: [Markup?] = [
      story.url.map { "<link href=\"\($0)\"/>" },
      story.discussion.map { "<link rel=\"replies\" type=\"text/html\" href=\"\($0)\"/>" },
      story.time.map { "<published>\($0.formatted(.iso8601))</published>" },
    ]
    let names: [Markup] =
      story.authors.map { "<author><name>\($0)</name></author>" }
      + entry.announcement.labels.map { "<category term=\"\($0)\"/>" }
    return """
      <entry>
      <id>urn:newsbell:\(story.id.rawValue.percentEncoded.replacing("%3A", with: ":"))</id>
      <title type="text">\(story.headline)</title>
      <updated>\(entry.time.formatted(.iso8601))</updated>
      \(parts.compactMap { $0 } + names)
      <summary type="text">\(details)</summary>
      <content type="text">\(story.text ?? details)</content>
      </entry>
      """
  }
}
