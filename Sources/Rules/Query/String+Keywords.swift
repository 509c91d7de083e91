import Text

extension String {
  /// The phrases between its commas. One between digits, as in "10,000", parts nothing.
  public var listedPhrases: [String] {
    var phrases: [String] = []
    for piece in split(separator: ",", omittingEmptySubsequences: false) {
      if let last = phrases.last, last.last?.isASCIIDigit == true,
        piece.prefix(3).count(where: \.isASCIIDigit) == 3
      {
        phrases[phrases.count - 1] = last + "," + piece
      } else {
        phrases.append(String(piece))
      }
    }
    return phrases.compactMap(\.trimmed.nonEmpty)
  }

  /// Whether the text was meant as a query, and would not do what its writer hopes as a plain phrase.
  public var looksLikeQuery: Bool {
    let words: [Substring] = split(whereSeparator: \.isWhitespace)
    let labels: [String] = QueryParser.fieldNames.map { $0 + ":" }
    return words.contains { word in
      ["OR", "AND", "NOT"].contains(word) || word.count > 1 && word.first.map("\"(=/-".contains) == true
        || labels.contains { word.hasPrefix($0) && word.count > $0.count }
    }
      || Measure.allCases.contains { measure in
        ["<", ">", "="].contains { words.joined().contains(measure.rawValue + $0) }
      }
  }
}
