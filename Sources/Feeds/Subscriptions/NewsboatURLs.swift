import Model
import Text

/// Newsboat's `urls` file: a line a feed, with its address and then its tags. A tag that starts with `~` is its title.
enum NewsboatURLs {
  static func parse(_ text: String) throws(Failure) -> [Subscription] {
    var subscriptions: [Subscription] = []
    for (index, line) in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
      .enumerated()
    {
      guard let words = words(in: line) else {
        throw Failure("line \(index + 1) has a quote that is never closed; add the closing \"")
      }
      guard let url = words.first else { continue }
      let isWeb = (url.contains("://") || url.hasPrefix("feed:")) && Link(typed: url) != nil
      guard isWeb || Subscription(title: nil, url: url, tags: []).isLocal else {
        throw Failure(
          "line \(index + 1) does not start with an http or https address, and the file is not OPML; mend the line, or put a # before it"
        )
      }
      let tags: [String] = words.dropFirst().map(\.oneLine.trimmed)
      guard !tags.contains(where: { Link.webAddress($0) != nil }) else {
        throw Failure("line \(index + 1) has a second address; give each feed a line of its own")
      }
      subscriptions.append(
        Subscription(
          title: tags.first { $0.hasPrefix("~") }.map { String($0.dropFirst()) }, url: url,
          // `!` hides a feed from Newsboat's list.
          tags: tags.filter { !$0.isEmpty && !$0.hasPrefix("~") && !$0.hasPrefix("!") }))
    }
    guard !subscriptions.isEmpty else {
      throw Failure("it lists no feed; give an OPML file or Newsboat's urls")
    }
    return subscriptions
  }

  /// Up to any comment; nil if a quote is left open.
  private static func words(in line: Substring) -> [String]? {
    func isQuote(_ character: Character?) -> Bool {
      character == "\"" || character == "“" || character == "”"
    }
    var rest: Substring = line.drop(while: \.isWhitespace)
    var words: [String] = []
    while let first = rest.first, first != "#" {
      // People write ~"A title" as often as "~A title".
      var word = String(first == "~" ? rest.take { $0 == "~" } : "")
      if isQuote(rest.first) {
        rest.removeFirst()
        while !isQuote(rest.first) {
          guard let character = rest.popFirst(), let meant = character == "\\" ? rest.popFirst() : character
          else { return nil }
          word.append(meant)
        }
        rest.removeFirst()
      } else {
        word += rest.take { !$0.isWhitespace }
      }
      words.append(word)
      rest = rest.drop(while: \.isWhitespace)
    }
    return words
  }
}
