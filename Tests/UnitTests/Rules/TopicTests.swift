import Foundation
import Model
import StandIn
import Testing
import Text

@testable import Rules

struct TopicTests {
  private static let book = RuleBook([Rule(topics: Topic.builtIn, score: 0)])

  private func examine(_ title: String?, url: String? = nil, tags: [String] = []) -> RuleMatcher {
    RuleMatcher(
      Story(id: StoryID(rawValue: "t:1"), kind: .story, title: title, url: url, tags: tags),
      against: Self.book, now: Date())
  }

  private func topics(_ title: String?, url: String? = nil, tags: [String] = []) -> [String] {
    examine(title, url: url, tags: tags).matchInfo(for: Self.book.entries[0]).topics
  }

  @Test(arguments: [
    ("Log4j RCE Found", "security"), ("Ransomware gang hits a hospital chain", "security"),
    ("Prompt injections in mail clients", "security"), ("What is new in Postgres 19", "databases"),
    ("A new rocket from Blue Origin", "space"), ("Modules in C++ at last", "c++"), ("Rust 2.0", "rust"),
  ])
  func aTitleFitsItsTopic(title: String, topic: String) { #expect(topics(title).contains(topic)) }

  @Test(arguments: [
    ("Social Security checks are late", "security"), ("Taylor Swift sells out a tour", "swift"),
    ("Life in the Rust Belt", "rust"), ("Modules in C++ at last", "c"), ("It is time to go", "go"),
  ])
  func aWordInAnotherSenseDoesNot(title: String, topic: String) { #expect(!topics(title).contains(topic)) }

  @Test func theTopicsThatConfigsNameAreStillThere() {
    let required =
      "security databases ai hardware networking cryptography compilers graphics games distributed rust swift linux science"
    #expect(
      Topic.builtIn.count >= 30
        && Set(Topic.builtIn.map(\.name)).isSuperset(of: required.components(separatedBy: " ")))
  }

  @Test func aSourcesOwnTagIsEnough() { #expect(topics("Thoughts", tags: ["Zig"]) == ["zig"]) }

  @Test(arguments: [
    nil, "", "!!!", "Новая уязвимость в ядре", "数据库的新漏洞", String(repeating: "rust malware ", count: 154),
  ])
  func oddTitlesFitNothing(title: String?) {
    #expect(topics(title, url: "https://krebsonsecurity.com/a") == [])
  }

  @Test func theReasonNamesTheWordsThatCounted() {
    #expect(
      examine("Log4j RCE Found").reason(for: Self.book.entries[0]).hasPrefix(
        "it is about security, by \"RCE\""))
  }

  @Test(arguments: [("secuirty", "security"), ("postgres", "databases"), ("cryptog", "cryptography")])
  func anUnknownNameSuggestsTheNearest(typed: String, meant: String) {
    let error = #expect(throws: QueryError.self) { try Query(parsing: "topic:" + typed) }
    #expect(error?.message.contains("did you mean `\(meant)`?") == true)
  }

  /// Tools/words/titles.py gives the same.
  @Test func wordsAreFoundAsTheyWereLearned() {
    let found = TitleWords("Apple's 1,000 C++ bugs, v1.2. Café #1 (redis)")
    #expect(
      found.words.map { String(decoding: found.bytes[$0.spelling], as: UTF8.self) }
        == ["apple", "1000", "c++", "bug", "v1.2", "café", "1", "redis"])
  }

  @Test func everyRarityCanBeLookedUp() {
    let lines = WordFile.rarities.split(separator: WordFile.lineFeed).map {
      $0.split(separator: WordFile.tab)
    }
    #expect(
      lines.count > 5_000
        && lines.allSatisfy {
          WordFile.rarities.value(for: $0[0])?.elementsEqual($0[1]) == true
        })
    #expect(WordFile.rarities.value(for: Array("zzzzzz".utf8)) == nil)
  }

  @Test(arguments: 1...20)
  func anyTitleCanBeReadAndExplained(seed: Int) {
    var random = SeededRandom(seed: seed)
    let pieces = [
      "rust", "1", ",", ".", "+", "#", "é", "×", "語", " ", "s", "$", "%", "[", "]", "(", "part", "v", "😀",
    ]
    for _ in 1...100 {
      let matcher = examine((0..<random.number(in: 1...12)).map { _ in random.pick(pieces) }.joined())
      let length = matcher.story.title?.utf8.count ?? 0
      #expect(
        matcher.highlights(for: Self.book.entries[0], in: .title).allSatisfy { $0.upperBound <= length })
      #expect(Headline(matcher.story).map { !$0.contradicts($0) } ?? true)
    }
  }
}
