import Model
import Rules
import Text

/// Gets the text out of Markdown as GitHub's users write it.
enum Markdown {
  private static let blockMarks: Pattern = Pattern(builtIn: #"^(?:#{1,6} +|> ?|\[![a-z]+\])+"#)
  private static let rules: Pattern = Pattern(builtIn: #"^(?:```|~~~)|^[-=*_|: ]{3,}$"#)
  /// The opening of a link that is closed, the rest of it, emphasis, and the marks of code.
  private static let inlineMarks: Pattern = Pattern(
    builtIn:
      #"!?\[(?=[^\[\]]{0,300}\]\()|\]\([^()]{0,2000}(?:\([^()]*\))?\)|\*\*|`|(?<![\w*])[*_](?=\w[^*_]{0,300}[*_](?!\w))|(?<=[^\s*_])(?<!__)[*_](?![\w*])"#
  )

  /// With a line for each of its own. Code in a fence stays as it is.
  static func text(_ markdown: String) -> String {
    var isCode = false
    let lines: [String] = withoutComments(markdown.shortened(toBytes: Story.textLimit)).plainLines
      .split(separator: "\n").compactMap { whole in
        var line: String = whole.trimmed
        if line.hasPrefix("```") || line.hasPrefix("~~~") { isCode.toggle() }
        guard rules.range(in: line) == nil else { return nil }
        guard !isCode else { return line }
        if let marks = blockMarks.range(in: line) { line.removeSubrange(marks) }
        line = inlineMarks.removingMatches(in: line)
        return HTML.isMarkup(line) ? HTML.title(line).nonEmpty : line.nonEmpty
      }
    return lines.joined(separator: "\n")
  }

  /// Templates of issues are full of them.
  private static func withoutComments(_ markdown: String) -> String {
    let pieces: [Substring] = markdown.split(separator: "<!--", omittingEmptySubsequences: false)
    let rest: [Substring] = pieces.dropFirst().map { piece in
      piece.firstRange(of: "-->").map { piece[$0.upperBound...] } ?? piece
    }
    return (pieces.prefix(1) + rest).joined()
  }
}
