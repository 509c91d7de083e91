import Model
import Rules
import Text

/// Gets the text out of Markdown as GitHub's users write it.
enum Markdown {
  private static let blockMarks: Pattern = Pattern(builtIn: #"^(?:#{1,6} +|> ?|\[![a-z]+\])+"#)
  private static let rules: Pattern = Pattern(builtIn: #"^(?:```|~~~)|^[-=*_|: ]{3,}$"#)
  /// The opening of a link that is closed, the rest of it, and emphasis, all outside code.
  private static let inlineMarks: Pattern = Pattern(
    builtIn:
      #"`[^`]{1,300}`(*SKIP)(*F)|!?\[(?=[^\[\]]{0,300}\]\()|\]\([^()]{0,2000}(?:\([^()]*\))?\)|\*\*|(?<![\w*])[*_](?=\w[^*_]{0,300}[*_](?!\w))|(?<=[^\s*_])(?<!__)[*_](?![\w*])"#
  )

  /// With a line for each of its own. Code stays as it is.
  static func text(_ markdown: String) -> String {
    var (isCode, isComment) = (false, false)
    let lines: [String] = markdown.shortened(toBytes: Story.textLimit).plainLines.split(separator: "\n")
      .compactMap { whole in
        var line: String = whole.trimmed
        // Templates of issues are full of comments.
        if isComment || !isCode && line.hasPrefix("<!--") {
          let end: Range<String.Index>? = line.firstRange(of: "-->")
          isComment = end == nil
          line = end.map { line[$0.upperBound...].trimmed } ?? ""
        }
        if line.hasPrefix("```") || line.hasPrefix("~~~") { isCode.toggle() }
        guard rules.range(in: line) == nil else { return nil }
        guard !isCode else { return line }
        if let marks = blockMarks.range(in: line) { line.removeSubrange(marks) }
        line = inlineMarks.removingMatches(in: line)
        if line.contains("`") { return line.filter { $0 != "`" } }
        return HTML.isMarkup(line) ? HTML.title(line).nonEmpty : line.nonEmpty
      }
    return lines.joined(separator: "\n")
  }
}
