import Foundation
import Model
import StandIn
import Testing

@testable import Rules

struct RuleIndexTests {
  private static let terms = [
    "rust", "zig", "go*", "\"rust zig\"", "text:rust", "title:(zig OR odin)", "/od.n/", "site:example.org",
    "site:b.example.org", "by:ada", "tag:web", "feed:top", "url:example", "score>=10", "type:comment",
    "topic:security",
  ]

  private func query(_ random: inout SeededRandom, depth: Int = 3) -> String {
    guard depth > 0, random.chance(0.7) else { return random.pick(Self.terms) }
    let (first, second) = (query(&random, depth: depth - 1), query(&random, depth: depth - 1))
    return random.pick(["(\(first) \(second))", "(\(first) OR \(second))", "(\(first) NOT \(second))"])
  }

  private func story(_ random: inout SeededRandom) -> Story {
    func words() -> String {
      (0..<2).map { _ in random.pick(["Rust", "zig", "gopher", "Odin", "other"]) }.joined(separator: " ")
    }
    return Story(
      id: .hackerNews(1), kind: random.pick([.story, .comment]), title: words(),
      url: "https://\(random.pick(["a.example.org", "b.example.org", "other.test"]))/",
      author: random.pick(["Ada", "bob"]),
      tags: [random.pick(["Web", "db"])], score: random.pick([1, 20]), text: words())
  }

  @Test(arguments: 1...20) func noRuleThatCouldMatchIsPassedOver(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let book = RuleBook(try (0..<60).map { _ in try Rule(when: query(&random)) })
    for _ in 0..<30 {
      let matcher = RuleMatcher(
        story(&random), against: book, feedLabels: [random.pick(["top", "new"])], now: Date())
      let possible = { (rules: [RuleBook.Entry]) in
        rules.filter { matcher.mayMatch($0, given: .anything) }.map(\.rule.name)
      }
      #expect(possible(matcher.candidates) == possible(book.entries))
    }
  }

  @Test func aRegexIsNoClueToARuleThatIsAlwaysTried() throws {
    #expect(RuleBook([try Rule(when: "/od.n/ OR score>=5")]).index.patterns.isEmpty)
  }

  @Test func aStoryIsHeldOnlyAgainstTheRulesThatShareSomethingWithIt() throws {
    let book = RuleBook(
      try ["rust score>=5", "zig", "site:a.org", "by:ada", "/od.n/", "score>=5"].map { try Rule(when: $0) })
    let story = Story(id: .hackerNews(1), kind: .story, title: "Rust", url: "https://b.org/")
    #expect(
      RuleMatcher(story, against: book, now: Date()).candidates.map(\.rule.name) == [
        "rust score>=5", "score>=5",
      ])
  }
}
