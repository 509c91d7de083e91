import Model
import Rules

extension Judge {
  /// Where the story has what its feed searches for, or else what a rule found past the start of its own words.
  public func passage(of matcher: RuleMatcher) -> Passage? {
    let story: Story = matcher.story
    guard let text = story.text, !story.isVeiled else { return nil }
    var sought = Lexicon()
    for phrase in feed.source.traits.sought.compactMap({ Phrase($0) }) { sought.add(phrase) }
    if let hit = sought.hits(in: text).first {
      return Passage(
        of: text, at: hit.range.lowerBound, label: "mentions “\(sought.phrases[hit.phrase].text)”")
    }
    guard story.isKnownByText else { return nil }
    let found: [Range<Int>] = firing(matcher).flatMap { matcher.highlights(for: $0, in: .text) }
    guard let first = found.map(\.lowerBound).min(), first > Self.shownBytes else { return nil }
    return Passage(of: text, at: first)
  }

  /// As much of a text as every popup and digest shows.
  private static var shownBytes: Int { 80 }
}
