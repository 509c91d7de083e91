import FoundationEssentials
import Model
import Store
import Text

/// Announced stories as an Atom feed.
public struct AtomFeed {
  public let xml: String

  /// A story that was announced twice is one entry, as of the first of `entries` that has it.
  public init(entries: [InboxEntry], now: Date) {
    let feed: Markup = """
      <?xml version="1.0" encoding="utf-8"?>
      <feed xmlns="http://www.w3.org/2005/Atom">
      <id>urn:newsbell:history</id>
      <title>newsbell</title>
      <updated>\((entries.first?.time ?? now).formatted(.iso8601))</updated>
      <author><name>newsbell</name></author>
      <generator version="\(version)">newsbell</generator>
      \(entries.uniqued(by: \.story.id).map(Self.entry))
      </feed>
      """
    // XML has no way to write these, not even as references.
    xml = String(feed.text.unicodeScalars.filter { $0 != "\u{FFFE}" && $0 != "\u{FFFF}" })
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
