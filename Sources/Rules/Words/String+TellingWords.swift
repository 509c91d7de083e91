import Text

extension String {
  /// The words of a title that say most of what it is about, the rarest first.
  public var tellingWords: [String] {
    let title = TitleWords(self)
    let weighed: [(word: String, rarity: Int)] = title.words.filter { !$0.hasDigit && $0.source.count > 1 }
      .map { word in
        let tenths: Int? = WordFile.rarities.number(for: title.bytes[word.stem ?? word.spelling])
        let written = String(decoding: Array(utf8)[word.source], as: UTF8.self)
        return (written.lowercased(), tenths ?? .max)
      }
    // Words such as "the" and "with" are under 4.0 in the list.
    return weighed.filter { $0.rarity >= 40 }.sorted { $0.rarity > $1.rarity }.map(\.word).uniqued
  }
}
