import Foundation
import Model
import Rules
import StandIn
import Store
import Testing

struct WordIndexTests {
  private func index(of titles: [String]) -> WordIndex {
    titles.enumerated().reduce(into: WordIndex()) { $0.add($1.element, of: $1.offset) }
  }

  @Test(
    arguments: [
      ("rust", [0]), ("city", [1]), ("rust OR oresund", [0, 1]), ("rust cities", []), ("rust score>5", [0]),
      ("-rust", nil), ("rust OR by:ada", nil), ("text:rust", nil),
    ] as [(String, Set<Int>?)])
  func itNarrowsASearchByItsWords(query: String, candidates: Set<Int>?) throws {
    let index = index(of: ["Rust in anger", "Cities of the Øresund", "Trust"])
    #expect(index.candidates(for: RuleBook([try Rule(when: query)])) == candidates)
  }

  @Test(arguments: [("site:example.org", [0, 1]), ("site:blog.example.org", [1]), ("site:ample.org", [])])
  func itNarrowsASearchByItsSite(query: String, candidates: [Int]) throws {
    var index = WordIndex()
    for (owner, host) in ["www.example.org", "blog.example.org", "example.com"].enumerated() {
      index.add(home: try #require(Link("https://\(host)/")), of: owner)
    }
    #expect(index.candidates(for: RuleBook([try Rule(when: query)]))?.sorted() == candidates)
  }

  @Test(arguments: 1...10) func itNeverLeavesOutAMatch(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let words = [
      "city", "cities", "analysis", "analyses", "GPU", "GPUs", "C++", ".NET", "café", "東京", "京", "Go™", "tm",
    ]
    let titles = (0..<200).map { _ in
      (0..<random.pick([2, 4, 120])).map { _ in random.pick(words) + random.pick([" ", "-", "", ", "]) }
        .joined()
    }
    let index = index(of: titles)
    for word in words {
      let book = RuleBook([try Rule(when: "\"\(word)\(random.pick(["", " " + random.pick(words)]))\"")])
      let matches = titles.indices.filter {
        let story = Story(id: StoryID(rawValue: "hn:1"), kind: .story, title: titles[$0])
        return RuleMatcher(story, against: book, now: Date()).matches(book.entries[0])
      }
      #expect(index.candidates(for: book)?.isSuperset(of: matches) == true, "\(word)")
    }
  }

  @Test func eachRewordingOfOneRoundOutdatesIt() throws {
    let (store, now) = (try Store.inMemory(), Date())
    try store.record(
      Story(id: .init(rawValue: "hn:1"), kind: .story, title: "Owl"), feed: "new", rank: nil, now: now)
    try store.recordMatch(
      MatchInfo(rules: ["r"]), of: .init(rawValue: "hn:1"), from: "new", in: Round(start: now))
    let counts = try ["Owl", "Hawk", "Kite"].map {
      try store.record(
        Story(id: .init(rawValue: "hn:1"), kind: .story, title: $0), feed: "new", rank: nil, now: now)
      return try store.rewordings()
    }
    #expect(counts == [0, 1, 2])
  }
}
