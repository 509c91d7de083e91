import Config
import FoundationEssentials
import Judging
import Model
import Rules
import Store
import Text

/// Holds recorded stories against some rules, as the daemon's judge would.
public final class Sieve {
  public struct Catch {
    /// For showing what was found where.
    public let matcher: RuleMatcher
    public let rules: [RuleBook.Entry]

    public var match: MatchInfo { rules.map(matcher.matchInfo).merged ?? MatchInfo() }
  }

  public let book: RuleBook
  /// Called for each regex that runs into the match limit.
  public var didRunAway: (RuleMatcher) -> Void = { _ in }
  /// Whether a search catches a group with any of its stories, or only with its first.
  var looksAtFollowers: Bool = true
  private let mutedSites: Set<String>
  private let spared: Set<String>
  private let configuration: Configuration
  private var judges: [String: Judge] = [:]

  /// Nothing is caught in the feeds that it is `sparing`.
  public init(
    _ book: RuleBook, mutedSites: Set<String> = [], configuration: Configuration, sparing: Set<String> = []
  ) {
    spared = sparing
    self.book = book
    self.mutedSites = mutedSites
    self.configuration = configuration
  }

  /// It is caught if it is in any of the `feeds` that listed it.
  func sift(_ story: Story, feeds: [String], rank: Int?, firstSeen: Date?, forecast: Int?, now: Date)
    -> Catch?
  {
    var caught: Catch?
    for name in feeds.isEmpty ? [""] : feeds where !spared.contains(name) {
      let judge =
        judges[name] ?? Judge(rules: book, feed: configuration.feed(onceNamed: name), mutedSites: mutedSites)
      judges[name] = judge
      let matcher: RuleMatcher = judge.examine(
        story, rank: rank, firstSeen: firstSeen, forecast: forecast, now: now)
      let fired: [RuleBook.Entry] = judge.firing(matcher)
      if !matcher.runaways.isEmpty { didRunAway(matcher) }
      guard !fired.isEmpty else { continue }
      caught = Catch(
        matcher: matcher, rules: caught.map { ($0.rules + fired).uniqued(by: \.place) } ?? fired)
    }
    return caught
  }

  /// As a search, in which no rules at all catch everything.
  public func search(_ entry: InboxEntry, now: Date) -> Catch? {
    guard !book.entries.isEmpty else {
      return Catch(matcher: RuleMatcher(entry.story, against: book, now: now), rules: [])
    }
    let feeds: [String] = [entry.announcement.feed].compactMap { $0 }
    if let caught = sift(
      entry.story, feeds: feeds, rank: entry.record.rank, firstSeen: entry.record.firstSeen,
      forecast: entry.record.forecast, now: now)
    {
      return caught
    }
    let isFollowerCaught = looksAtFollowers && entry.followers.contains { search($0, now: now) != nil }
    return isFollowerCaught
      ? Catch(matcher: RuleMatcher(entry.story, against: book, now: now), rules: []) : nil
  }
}

extension Store {
  /// Visits the entries that the search catches, up to `limit` of them.
  public func searchInbox(
    _ shelf: Shelf, with sieve: Sieve, facet: Facet? = nil, in order: InboxOrder = .newest(before: .max),
    limit: Int,
    now: Date,
    _ visit: (InboxEntry, Sieve.Catch) -> Void
  ) throws(StoreError) {
    var room = limit
    try scanInbox(shelf, in: order, narrowedTo: sieve.book, facet: facet) { entry in
      guard let caught = sieve.search(entry, now: now) else { return true }
      visit(entry, caught)
      room -= 1
      return room > 0
    }
  }
}
