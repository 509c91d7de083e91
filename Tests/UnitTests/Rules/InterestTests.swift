import Config
import Foundation
import Model
import Rules
import Settings
import Testing

struct InterestTests {
  private let config = """
    [[interest]]
    name = "Postmortems"
    words = ["postmortem", "root cause", "sre.example"]
    against = ["film"]

    """

  private func fits(
    _ query: String, title: String, text: String? = nil, url: String? = nil, in config: String? = nil
  )
    throws -> Bool
  {
    let catalog = try Configuration(parsing: config ?? self.config).catalog
    let book = RuleBook([try Rule(when: query, topics: catalog)])
    let story = Story(id: .hackerNews(1), kind: .article, title: title, url: url, text: text)
    return RuleMatcher(story, against: book, now: Date()).matches(book.entries[0])
  }

  @Test(arguments: [
    ("Three postmortems", nil, true), ("Finding the Root-Cause", nil, true), ("Root vegetables", nil, false),
    ("Postmortem of a film", nil, false), ("Tuesday", "Our postmortem of the day.", true),
    ("A postmortem", "The film of the year", false),
    ("Tuesday", String(repeating: "word ", count: 24) + "postmortem", false),
    ("Tuesday", "See https://a.example/postmortem", false),
  ])
  func anyWordIsEnoughInTheTitleOrTheStartOfTheSummary(title: String, text: String?, expected: Bool) throws {
    #expect(try fits("topic:postmortems", title: title, text: text) == expected)
  }

  @Test func aDomainAmongItsWordsMatchesLinks() throws {
    #expect(try fits("topic:postmortems", title: "Tuesday", url: "https://blog.sre.example/1"))
  }

  @Test func itReplacesABuiltInTopic() throws {
    let own = "[[interest]]\nname = 'security'\nwords = 'padlock'"
    #expect(try fits("topic:security", title: "A padlock", in: own))
    #expect(try !fits("topic:security", title: "New ransomware", in: own))
  }

  @Test func aBuiltInTopicReadsTheSummary() throws {
    #expect(
      try fits("topic:databases", title: "Version 9 is out", text: "A release of our PostgreSQL extension."))
  }

  @Test func inASummaryTwoHintsAreNotEnough() throws {
    #expect(try fits("topic:outages", title: "Downtime and its root cause"))
    #expect(try !fits("topic:outages", title: "Tuesday", text: "Downtime and its root cause"))
  }

  @Test func aSummaryRulesNoBuiltInTopicOut() throws {
    #expect(try fits("topic:security", title: "New ransomware", text: "It hit the social security office."))
  }

  @Test(arguments: [
    ("politics", "Senate passes the bill", "Leader election in Raft"),
    ("outages", "GitHub is down", "Zero downtime deploys"),
    ("selfhosting", "My homelab in 2026", "A self-hosted compiler"),
    ("retro", "Restoring an Amiga", "A DoS attack on DNS"),
    ("cryptocurrency", "Bitcoin falls", "Don't roll your own crypto"),
    ("jobs", "Intel lays off 900", "Steve Jobs at NeXT"),
    ("cars", "Waymo comes to Denver", "Nikola Tesla's notebooks"),
    ("web", "New layouts with CSS", "A dark web market"),
    ("law", "Authors sue a publisher", "The end of Moore's law"),
    ("performance", "Finding a performance regression", "My performance review"),
  ])
  func aTopicTellsItsSubjectFromALookalike(topic: String, title: String, lookalike: String) throws {
    #expect(try fits("topic:\(topic)", title: title))
    #expect(try !fits("topic:\(topic)", title: lookalike))
  }

  @Test(arguments: [
    ("[[interest]]\nname = 'a'", "needs `words`, or `about` and a [model]"),
    ("[[interest]]\nname = 'a'\nabout = 'b'", "needs `words`, or `about` and a [model]"),
    ("[[interest]]\nwords = 'a'", "`name` is missing"),
    ("[[interest]]\nname = 'a,b'\nwords = 'a'", "cannot name an interest"),
    (String(repeating: "[[interest]]\nname = 'a'\nwords = 'a'\n", count: 2), "an interest `a` already"),
    ("[model]\nurl = 'http://gpu.example/v1'\nname = 'm'\nkey = 'k'", "unencrypted"),
    ("[model]\nurl = 'http://me:pw@10.0.0.2/v1'\nname = 'm'", "unencrypted"),
    ("[model]\nname = 'm'", "`url` is missing"),
  ])
  func aFaultIsNamed(config: String, fault: String) {
    #expect(
      #expect(throws: ConfigError.self) { try Configuration(parsing: config) }?.description.contains(fault)
        == true)
  }

  @Test(arguments: [
    ("url = 'https://blog.example/feed'", true), ("url = 'https://blog.example/feed?key=1'", false),
    ("url = 'https://me:pw@blog.example/feed'", false), ("url = 'https://blog.example/${PATH}'", false),
    ("url = '${FEED}'", false), ("url = 'http://192.168.1.4/feed'", false),
    ("url = 'http://[::1]/feed'", false),
    ("url = 'http://nas/feed'", false), ("url = 'https://nas.tail1.ts.net/feed'", false),
    ("url = 'https://blog.example/feed'\nheaders = { A = 'b' }", false),
    ("source = 'github-search'\nquery = 'a'\ntoken = 't'", false),
    ("source = 'github-search'\nquery = 'a'", true),
    ("source = 'mastodon'\nserver = 'http://10.0.0.1'\nhashtag = 'a'", false),
    ("url = 'http://nas/feed'\nmodel = true", true),
    ("url = 'https://blog.example/feed'\nmodel = false", false),
  ])
  func aFeedThatMayBePrivateIsKeptFromTheModel(keys: String, isAllowed: Bool) throws {
    #expect(try Configuration(parsing: "[feeds.a]\n" + keys).feed(named: "a")?.allowsModel == isAllowed)
  }
}
