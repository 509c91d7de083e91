import Model
import Text

/// The HTML of a post on Mastodon or its kin, as the API and a profile's RSS give it.
struct Toot {
  /// Without the line that stands for a quoted post.
  let html: String
  let warning: String?

  init(_ content: String, warning: String? = nil) {
    html = Self.withoutQuote(content)
    self.warning = warning
  }

  /// RSS has a content warning as a paragraph over a rule, after a bold label in the post's language.
  /// Nil unless the entry leads to a post.
  init?(rss content: String, at url: String?) {
    guard url?.contains("/@") == true else { return nil }
    guard content.hasPrefix("<p>"), let end = content.firstRange(of: "</p>"),
      case let rest = content[end.upperBound...].drop(while: \.isWhitespace), rest.hasPrefix("<hr")
    else {
      self.init(content)
      return
    }
    let paragraph: Substring = content[..<end.lowerBound]
    let label: Range<String.Index>? = paragraph.firstRange(of: "</strong>")
    let words: Substring = paragraph[(label?.upperBound ?? paragraph.startIndex)...]
    self.init(String(rest), warning: HTML.text(String(words)).trimmed)
  }

  /// The first link that is not a mention, a hashtag or, as old servers wrote them, an attachment.
  var firstArticle: String? {
    HTML.elements(named: ["a"], in: Array(html.utf8.prefix(Story.textLimit))).lazy.filter { link in
      !["mention", "hashtag"].contains { link["class"]?.contains($0) == true } && link["rel"] != "tag"
    }
    .compactMap { $0["href"] }.first {
      Link($0).map { $0.steps.first != "media" || $0.steps.count != 2 } ?? false
    }
  }

  /// Mastodon puts it first, as a paragraph, and other servers last, as a span. It ends with its link.
  private static func withoutQuote(_ html: String) -> String {
    let bytes = Array(html.utf8)
    guard let mark = bytes.index(past: "quote-inline", from: 0),
      let start = bytes[..<mark].lastIndex(of: UInt8(ascii: "<")),
      !bytes[start..<mark].contains(UInt8(ascii: ">"))
    else { return html }
    let end: Int = bytes.index(past: "</a>", from: mark) ?? bytes.count
    return String(decoding: bytes[..<start] + bytes[end...], as: UTF8.self)
  }
}
