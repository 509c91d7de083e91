import Feeds
import Model
import Rules

/// The mute rules and muted sites that apply to one feed.
struct Mutes {
  private let rules: [RuleBook.Entry]
  private let sites: Set<String>

  init(rules book: RuleBook, sites: Set<String>, feed: FeedSettings) {
    let isPersonal = feed.source.traits.interest == .personal
    rules = isPersonal ? book.muteRules.filter { !$0.rule.isList } : book.muteRules
    self.sites = isPersonal ? [] : sites.subtracting(feed.domains)
  }

  private func site(of story: Story) -> String? {
    sites.isEmpty ? nil : story.home?.domains.first(where: sites.contains)
  }

  /// Nil unless the story is muted now.
  func reason(for matcher: RuleMatcher) -> String? {
    site(of: matcher.story).map { "muted, because the site \($0) is" }
      ?? rules.first(where: matcher.matches).map { "muted by \($0.label): \(matcher.reason(for: $0))" }
  }

  /// Whether the story is muted, and stays so.
  func hold(_ matcher: RuleMatcher, whatever changes: PossibleChanges) -> Bool {
    site(of: matcher.story) != nil || rules.contains { matcher.mustMatch($0, given: changes) }
  }
}
