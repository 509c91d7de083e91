import FoundationEssentials
import Model
import Text

/// How a chat service marks up text. Each lays a message out in the same lines.
struct Dialect {
  static let plain: Dialect = Dialect(text: { $0 }, link: { label, url in "\(label) \(url)" })

  /// Text that the service takes for nothing else.
  let text: @Sendable (String) -> String
  /// The label is not yet escaped.
  let link: @Sendable (_ label: String, _ url: String) -> String
  /// Given marked-up text.
  var strong: @Sendable (String) -> String = { $0 }

  /// A longer link is left out, so that it cannot crowd out the title.
  private static let longestLink: Int = 1_500

  /// `text` escapes what stands outside links.
  static func html(text: @escaping @Sendable (String) -> String = { $0.markupEscaped }) -> Dialect {
    Dialect(
      text: text, link: { label, url in ("<a href=\"\(url)\">\(label)</a>" as Markup).text },
      strong: { "<b>\($0)</b>" })
  }

  /// The heading, and then the details, or the stories of a digest.
  func lines(of message: Message, at now: Date) -> [String] {
    switch message.content {
    case .story(let announcement):
      let story: Story = announcement.story
      let comments: [String] = story.separateDiscussion.map { [linked("Comments", to: $0)] } ?? []
      return [strong(linked(story.headline, to: story.url))] + details(of: message, at: now) + comments
    case .digest(let announcements, _):
      return [strong(text(message.title))]
        + announcements.map {
          "• " + linked($0.story.digestLine.shortened(toLength: 200), to: $0.story.url) + text($0.remark)
        }
    case .notice:
      return [strong(text(message.title))] + details(of: message, at: now)
    }
  }

  private func details(of message: Message, at now: Date) -> [String] {
    message.body(at: now).split(separator: "\n").map { text(String($0)) }
  }

  private func linked(_ whole: String, to url: String?) -> String {
    let label: String = whole.shortened(toLength: 400)
    guard let url, link("", url).utf8.count <= Self.longestLink else { return text(label) }
    return link(label, url)
  }
}
