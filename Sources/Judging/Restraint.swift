import Feeds
import Model
import Rules

/// What holds one feed's stories back: the mute rules and muted sites, or the `less` rules.
struct Restraint {
  private let verb: String
  private let applies: (RuleBook.Entry) -> Bool
  private let sites: Set<String>

  init(mutesOf feed: FeedSettings, sites: Set<String>) {
    let isPersonal = feed.source.traits.interest == .personal
    verb = "muted"
    applies = { $0.rule.action == .mute && !(isPersonal && $0.rule.isList) }
    self.sites = isPersonal ? [] : sites.subtracting(feed.domains)
  }

  init(lessRulesOf feed: FeedSettings) {
    let isPersonal = feed.source.traits.interest == .personal
    verb = "sunk"
    applies = { $0.rule.action == .less && !isPersonal }
    sites = []
  }

  private func rules(for matcher: RuleMatcher) -> [RuleBook.Entry] {
    matcher.candidates.filter(applies)
  }

  private func site(of story: Story) -> String? {
    sites.isEmpty ? nil : story.home?.domains.first(where: sites.contains)
  }

  /// Nil unless it holds the story back now, whatever a model may yet say.
  func reason(for matcher: RuleMatcher) -> String? {
    if let site = site(of: matcher.story) { return "\(verb), because the site \(site) is" }
    return rules(for: matcher).first { matcher.mustMatch($0, given: .nothing) }.map {
      "\(verb) by \($0.label): \(matcher.reason(for: $0))"
    }
  }

  /// Whether it holds the story back, and will go on doing so.
  func holds(_ matcher: RuleMatcher, whatever changes: PossibleChanges) -> Bool {
    site(of: matcher.story) != nil || rules(for: matcher).contains { matcher.mustMatch($0, given: changes) }
  }

  /// Whether it is for a model to say if it holds the story back.
  func awaitsModel(_ matcher: RuleMatcher) -> Bool {
    rules(for: matcher).contains(where: matcher.awaitsModel) && !holds(matcher, whatever: .nothing)
  }
}
