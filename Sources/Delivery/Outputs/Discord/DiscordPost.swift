import FoundationEssentials
import Model
import Runtime
import Text

/// A message as one embed.
struct DiscordPost: Encodable {
  private struct Embed: Encodable {
    let title: String
    let url: String?
    let description: String?
  }

  private enum CodingKeys: String, CodingKey {
    case embeds, flags
    case mentions = "allowed_mentions"
  }

  private static let silentFlag: Int = 4_096
  /// In characters.
  private static let limits: (title: Int, description: Int, url: Int) = (256, 4_096, 2_048)
  private static let markdown: Dialect = Dialect(
    text: escaped,
    link: { label, url in
      let target: [String] = url.unicodeScalars.map {
        "()<>\\".unicodeScalars.contains($0) ? String($0).percentEncoded : String($0)
      }
      return "[\(disarmed(label))](\(target.joined()))"
    })

  private let embeds: [Embed]
  private let flags: Int?
  private let mentions: [String: [String]] = ["parse": []]

  init(_ message: Message, at now: Date) {
    let link: String? =
      if case .story(let announcement) = message.content { announcement.story.url } else { nil }
    // Discord refuses a whole message for a link that it does not like.
    let url: String? = link.map { Address($0).wireForm }.flatMap {
      Link($0) != nil && $0.utf8.count <= Self.limits.url ? $0 : nil
    }
    let lines = Array(Self.markdown.lines(of: message, at: now).dropFirst())
    embeds = [
      Embed(
        title: Self.escaped(message.title).shortened(toLength: Self.limits.title), url: url,
        description: lines.lines(
          before: message.unlisted.count, within: Self.limits.description, by: \.utf16.count
        ).nonEmpty)
    ]
    flags = message.urgency == .low ? Self.silentFlag : nil
  }

  /// A link's label takes no escapes, so a mark that would break the link or style it gives way to a look-alike.
  private static func disarmed(_ label: String) -> String {
    let scalars: [Unicode.Scalar] = Array(label.unicodeScalars)
    var swaps: [Unicode.Scalar: Unicode.Scalar] = ["\\": "⧵"]
    let pairs: [Unicode.Scalar: Unicode.Scalar] = ["*": "∗", "~": "∼", "`": "ˋ", "|": "∣"]
    for (mark, twin) in pairs where scalars.count(where: { $0 == mark }) > 1 { swaps[mark] = twin }
    // Inside a word an underscore starts nothing.
    let words: [Substring] = label.split { !$0.isLetter && !$0.isNumber && $0 != "_" }
    if words.contains(where: { $0.first == "_" || $0.contains("__") }) { swaps["_"] = "ˍ" }
    if scalars.contains("<"), scalars.contains(">") { swaps["<"] = "‹" }
    let brackets = String(label.unicodeScalars.filter { $0 == "[" || $0 == "]" })
    if !brackets.replacing("[]", with: "").isEmpty
      || zip(scalars, scalars.dropFirst()).contains(where: { $0 == "]" && $1 == "(" })
    {
      (swaps["["], swaps["]"]) = ("［", "］")
    }
    // Discord shows no link whose label holds an address.
    return String(String.UnicodeScalarView(scalars.map { swaps[$0] ?? $0 })).replacing("://", with: ":∕∕")
  }

  private static func escaped(_ text: String) -> String {
    let marks: Set<Unicode.Scalar> = ["\\", "*", "_", "~", "`", "|", "[", "]", "<", ">"]
    let body = String(
      String.UnicodeScalarView(text.unicodeScalars.flatMap { marks.contains($0) ? ["\\", $0] : [$0] }))
    // These start a heading or a list.
    return body.hasPrefix("#") || body.hasPrefix("-") ? "\\" + body : body
  }
}
