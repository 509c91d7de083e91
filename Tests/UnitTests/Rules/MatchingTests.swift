import Feeds
import Foundation
import Model
import Rules
import StandIn
import Testing

private let now = Date(timeIntervalSince1970: 1_800_000_000)

func examine(_ story: Story, with query: String, rank: Int? = nil) throws -> (RuleMatcher, RuleBook.Entry) {
  let book = RuleBook([try Rule(when: query)])
  return (
    RuleMatcher(story, against: book, feedLabels: ["top", "news"], rank: rank, now: now), book.entries[0]
  )
}

struct MatchingTests {
  private func matches(_ query: String, _ title: String) throws -> Bool {
    let (matcher, rule) = try examine(Story(id: .hackerNews(1), kind: .story, title: title), with: query)
    return matcher.matches(rule)
  }

  @Test(arguments: [
    ("ml", "Applied ML, briefly", "HTML tables"), ("cpu", "Cheap CPUs", "CPUS and more"),
    ("os", "Two OSs", "An oss"), ("bug fix", "Bug fixes", "Bug fixers"), ("dos", "DOS", "Two doses"),
    ("vulnerability", "Two vulnerabilities", "VULNERABILITIES"),
    ("\"data breach\"", "Data breaches", "Data breached"), ("crisis", "Crises", "Crise"),
    ("plan", "Plans", "Planes"), ("breaches", "Breaches", "Breach"), ("=Library", "Library", "Libraries"),
    ("αθηνα", "Αθήνα", "Αθηναϊκό"), ("σεισμός", "ΣΕΙΣΜΟΣ", "σεισμο"),
    ("compiler", "On Compilers", "COMPILERS"), ("map", "A map", "Paper maps"),
    ("=Rust", "Rust belt", "rust belt"),
    ("=Table", "Table", "Tables"), ("post*", "Postgres", "Compost"), ("f", "F is a grade", "F# and F++"),
    ("c++", "C++26", "C+"), ("c--", "The C-- language", "The C language"), (".net", "VB.NET", "A net"),
    ("\"real time\"", "Real – time audio", "Real good time"), ("wi-fi", "Wi‑Fi 7", "WiFi 7"),
    ("l'eau", "L’eau", "Leau"),
    ("zurich", "Zürich", "Zurichsee"), ("lodz", "Łódź", "Lodzia"), ("masse", "Maße", "Mase"),
    ("gpu", "ＧＰＵ", "GP U"), ("ا\u{6CC}ران", "ا\u{64A}ران", "اران"), ("\u{6A9}تاب", "\u{643}ِتـاب", "تاب"),
    ("احمد", "أحمد", "حمد"), ("1404", "۱۴۰۴", "۱۴۰۵"), ("елка", "Ёлка", "полка"), ("שלום", "שָׁלוֹם", "שלם"),
    ("swift", "Swift™ tools", "Swifter"), ("чай", "ЧАЙ", "чаи"), ("東京", "新東京駅", "東 京"),
    ("rust", "用Rust写", "Rusty"),
    ("바다", "바다에서", "바닥"), ("a b OR c", "c", "a"), ("a -b", "a", "a b"), ("NOT (a OR b)", "c", "b"),
    ("a or b", "a or b", "a"),
    ("/r\\d+/", "R2 units", "Are two"), ("std::map", "std::map is slow", "std map"),
    ("“two words”", "Two words", "Words two"),
  ])
  func wordsMatchAsAReaderExpects(query: String, hit: String, miss: String) throws {
    #expect(try matches(query, hit))
    #expect(try !matches(query, miss))
  }

  @Test(arguments: [
    ("site:example.org", "site:ample.org"), ("url:/Notes/1", "url:/\\.pdf$/"), ("by:ADA", "by:ad"),
    ("feed:news", "feed:new"),
    ("type:story type:show", "type:ask"), ("text:body", "body"), ("title:(a OR tool)", "title:body"),
    ("score >= 143", "score>143"),
    ("-comments<5", "comments<5"), ("rank=3", "rank<3"), ("age < 2 hours", "age<1h"),
  ])
  func fieldsAndComparisons(hit: String, miss: String) throws {
    let story = Story(
      id: .hackerNews(1), kind: .show, title: "Show HN: A tool", url: "Https://blog.Example.org/notes/1",
      author: "Ada",
      time: now - .minutes(90), score: 143, text: "The body")
    for (query, expected) in [(hit, true), (miss, false)] {
      let (matcher, rule) = try examine(story, with: query, rank: 3)
      #expect(matcher.matches(rule) == expected)
    }
  }

  @Test(arguments: [
    ("scor>5", 0, "did you mean `score`?"), ("a sit:b.org", 2, "did you mean `site`?"),
    ("score!=4", 5, "not a sign"), ("a (b", 2, "never closed"),
    ("a \"b", 2, "never closed"), ("a OR", 4, "missing"), ("type:storey", 5, "`story`"),
    ("age<5", 4, "\"5m\""),
    ("/a(/", 3, "bad regex"), ("score>99999999999999999999", 6, "whole number"),
    (String(repeating: "(", count: 99), 64, "64 levels"),
  ])
  func badQueriesPointAtTheirFault(query: String, offset: Int, advice: String) {
    let error = #expect(throws: QueryError.self) { try Query(parsing: query) }
    #expect(error?.offset == offset)
    #expect(error?.message.contains(advice) == true)
  }

  @Test func aRunawayRegexIsNoMatch() throws {
    let story = Story(id: .hackerNews(1), kind: .story, title: String(repeating: "a", count: 60) + "!")
    let (matcher, rule) = try examine(story, with: "/^(a|aa)+$/")
    #expect(!matcher.matches(rule))
    #expect(matcher.runaways == ["^(a|aa)+$"])
  }

  @Test func aReasonNamesTheTermThatDecided() throws {
    let (matcher, rule) = try examine(
      Story(id: .hackerNews(1), kind: .story, title: "Café LLMs", score: 143), with: "llm score>=200")
    #expect(matcher.reason(for: rule) == "score 143, needs 200")
  }

  @Test func highlightsAreInBytesOfTheOriginal() throws {
    let (matcher, rule) = try examine(
      Story(id: .hackerNews(1), kind: .story, title: "Café LLMs", score: 143), with: "llm score>=200")
    #expect(matcher.highlights(for: rule, in: .title) == [6..<10])
  }

  /// The naive matcher is the manual's rules for words, as one regular expression a phrase.
  @Test(arguments: 1...10)
  func theLexiconAgreesWithANaiveMatcher(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let words = ["a", "ab", "AB", "abab", "Abab", "b1", "s", "c++", "#"]
    let typed = (0..<25).map { _ in
      (0..<random.number(in: 1...2)).map { _ in random.pick(words).lowercased() }.joined(separator: " ")
    }
    var lexicon = Lexicon()
    for text in typed { lexicon.add(try #require(Phrase(text))) }
    let naive = try typed.map { text in
      let isWord = { (character: Character?) in character?.isLetter == true || character?.isNumber == true }
      let body = text.split(separator: " ").map { NSRegularExpression.escapedPattern(for: String($0)) }
        .joined(separator: "[ -]+")
      return try NSRegularExpression(
        pattern: (isWord(text.first) ? "(?<![A-Za-z0-9])" : "") + "(?=((?i:\(body)))(.*))")
    }
    for _ in 0..<150 {
      let title = (0..<6).map { _ in
        random.pick(words) + random.pick([" ", " ", "-", " - ", "", "s ", ".", "++"])
      }.joined()
      let expected = typed.indices.filter { index in
        naive[index].matches(in: title, range: NSRange(0..<title.count)).contains { match in
          let (found, rest) = (
            (title as NSString).substring(with: match.range(at: 1)),
            (title as NSString).substring(with: match.range(at: 2))
          )
          guard found.contains(/[A-Za-z0-9]$/) else { return true }
          guard rest.starts(with: /[A-Za-z0-9]/) else {
            return !(found.contains(/[A-Za-z]$/) && rest.starts(with: /#|\+\+/))
          }
          let isAcronym = !found.contains(/[a-z]/) && found.count(where: \.isUppercase) >= 2
          return rest.starts(with: /s(?![A-Za-z0-9])/)
            && (found.contains(/[A-Za-z]{4}$|[A-Z]{2}$/) || isAcronym)
        }
      }
      #expect(Set(lexicon.hits(in: title).map(\.phrase)) == Set(expected), "\(title)")
    }
  }
}
