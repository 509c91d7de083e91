import Model
import Text

extension Story {
  /// What stands under the title: its passage, or the words of a comment or of a post about an article.
  public var quote: String? {
    if let passage { return passage.text.nonEmpty }
    let isRemark = kind == .comment || kind == .story && separateDiscussion != nil
    return isRemark && title != nil ? text.map { Passage($0).text } : nil
  }

  /// Comments on one story share its title, and so do an entry's updates, so among others each goes by its own words.
  public var digestLine: String {
    guard kind == .comment, let text = passage?.text ?? text else {
      guard let passage, passage.label == nil else { return headline }
      return "\(headline.shortened(toLength: 60)): \(passage.text)"
    }
    return (author.map { "\($0): " } ?? "") + text.shortened(toBytes: 400).collapsingSpaces
  }
}

extension Announcement {
  public var caption: String? { explanation?.capitalizedFirst.shortened(toBytes: 200) }

  /// What a digest says after its title: the feed, where the title does not tell, and the keywords and topics.
  public var remark: String {
    let words: [String] = [story.passage?.label, origin].compactMap { $0 } + match.terms.prefix(3)
    return words.isEmpty ? "" : " (\(words.joined(separator: ", ").shortened(toBytes: 80)))"
  }

  /// Its line in a digest of plain text.
  public var bullet: String { "• " + bulletTitle + remark }

  public var bulletTitle: String { story.digestLine.shortened(toLength: 120) }
}

extension [String] {
  /// As many of the lines as fit in `limit`, and a count of the rest and the `unlisted`. Servers count bytes, and chats characters.
  func lines(before unlisted: Int, within limit: Int, by size: KeyPath<String, Int> = \.utf8.count) -> String
  {
    let total: Int = count + unlisted
    var room = limit - "and 1000000 more".utf8.count
    let fitting: [String] = prefix { line in
      room -= line[keyPath: size] + 1
      return room >= 0
    }
    return (fitting + (fitting.count < total ? ["and \(total - fitting.count) more"] : [])).joined(
      separator: "\n")
  }
}
