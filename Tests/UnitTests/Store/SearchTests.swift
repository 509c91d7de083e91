import Foundation
import Model
import Rules
import StandIn
import Testing

@testable import Store

struct SearchTests {
  private let now = Date(timeIntervalSince1970: 1_800_000_000)

  private func story(_ number: Int, _ title: String, url: String? = nil, by author: String? = nil) -> Story {
    Story(id: StoryID(rawValue: "t:\(number)"), kind: .story, title: title, url: url, author: author)
  }

  private func inbox(of stories: [Story]) throws -> Store {
    let store = try Store.inMemory()
    for story in stories {
      try store.record(story, feed: "new", rank: nil, now: now)
      try store.recordMatch(MatchInfo(), of: story, from: "new", in: Round(start: now))
    }
    return store
  }

  /// As indices of the stories; nil if the index cannot narrow the search.
  private func candidates(for query: String, in store: Store) throws -> Set<Int>? {
    try store.places(thatMayMatch: RuleBook([try Rule(when: query)])).map { Set($0.map { $0 - 1 }) }
  }

  @Test(
    arguments: [
      ("rust", [0]), ("city", [1]), ("rust OR oresund", [0, 1]), ("rust cities", []), ("rust score>5", [0]),
      ("-rust", nil), ("rust OR by:ada", [0, 2]), ("text:rust", nil), (#""a) OR (b""#, []),
    ] as [(String, Set<Int>?)])
  func itNarrowsASearchByItsWords(query: String, expected: Set<Int>?) throws {
    let store = try inbox(of: [
      story(0, "Rust in anger"), story(1, "Cities of the Øresund"), story(2, "Trust", by: "Ada"),
    ])
    #expect(try candidates(for: query, in: store) == expected)
  }

  @Test(arguments: [("site:example.org", [0, 1]), ("site:blog.example.org", [1]), ("site:ample.org", [])])
  func itNarrowsASearchByItsSite(query: String, expected: [Int]) throws {
    let hosts = ["www.example.org", "blog.example.org", "example.com"]
    let store = try inbox(of: hosts.enumerated().map { story($0, "Title", url: "https://\($1)/") })
    #expect(try candidates(for: query, in: store)?.sorted() == expected)
  }

  @Test(arguments: 1...10) func itNeverLeavesOutAMatch(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let words = [
      "city", "cities", "analysis", "analyses", "GPU", "GPUs", "C++", ".NET", "café", "東京", "京", "Go™", "tm",
    ]
    let stories = (0..<200).map { number in
      let parts = (0..<random.pick([2, 4, 120])).map { _ in
        random.pick(words) + random.pick([" ", "-", "", ", "])
      }
      return story(number, parts.joined())
    }
    let store = try inbox(of: stories)
    for word in words {
      let query = "\"\(word)\(random.pick(["", " " + random.pick(words)]))\""
      let book = RuleBook([try Rule(when: query)])
      let matches = stories.indices.filter {
        RuleMatcher(stories[$0], against: book, now: now).matches(book.entries[0])
      }
      #expect(try candidates(for: query, in: store)?.isSuperset(of: matches) == true, "\(query)")
    }
  }

  @Test(arguments: [("owl", []), ("hawk", [0])] as [(String, Set<Int>)])
  func itFollowsARewording(query: String, expected: Set<Int>) throws {
    let store = try inbox(of: [story(0, "Owl")])
    try store.record(story(0, "Hawk"), feed: "new", rank: nil, now: now)
    #expect(try candidates(for: query, in: store) == expected)
  }
}
