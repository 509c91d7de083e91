import Model
import Rules
import StandIn
import Testing

struct HeadlineTests {
  private func areSame(_ first: String, _ second: String) throws -> Bool {
    let (a, b) = try (headline(first), headline(second))
    #expect(a.isSameNews(as: b) == b.isSameNews(as: a))
    return a.isSameNews(as: b) && !Set(a.keys).isDisjoint(with: b.keys)
  }

  private func headline(_ title: String) throws -> Headline {
    try #require(Headline(Story(id: StoryID(rawValue: "t:1"), kind: .story, title: title)))
  }

  @Test(arguments: 1...10) func aSketchRulesOutMostOthersAndNoneThatResembles(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let words =
      ["the", "of", "new", "linux", "release", "2.0", "kernel"]
      + "abcdefghijklmnopqrst".flatMap { ["\($0)xqzab", "\($0)vwkob"] }
    let all = try (0..<60).map { _ in
      try headline((0..<random.number(in: 1...9)).map { _ in random.pick(words) }.joined(separator: " "))
    }
    let pairs = all.flatMap { new in
      all.map { (resembles: $0.resembles(new), may: new.mayResemble($0.sketch)) }
    }
    #expect(pairs.count { $0.resembles && !$0.may } == 0)
    #expect(pairs.count { $0.may } < pairs.count / 3)
  }

  @Test(arguments: [
    ("Acme buys Widgetco for $4.5B", "Acme to buy Widgetco in a $5B deal"),
    ("Frobnix 2.0 released", "Frobnix v2 [video]"),
    ("Acme buys Widgetco", "Acme acquires Widgetco"), ("Acme acquires Widgetco", "Widgetco acquired by Acme"),
    ("Log4j RCE Found", "0-Day Vulnerability on Log4j"),
    ("Новая уязвимость в ядре", "Новая уязвимость в ядре"),
    ("Show HN: Quillbase, a database for poems", "Quillbase: a database for poems (2021)"),
  ])
  func oneEventIsTheSameNews(first: String, second: String) throws { #expect(try areSame(first, second)) }

  @Test(arguments: [
    ("Show HN: Open source Notion alternative", "Show HN: Open source Figma alternative"),
    ("Skip is now free and open source", "Microsoft makes Zork open-source"),
  ])
  func oneMouldFilledWithTwoNamesIsNotTheSameNews(first: String, second: String) throws {
    #expect(try !areSame(first, second))
  }

  @Test(arguments: [
    ("Frobnix 1.68 released", "Frobnix 1.69 released"), ("Frobnix 8.0.0", "Frobnix 8.0.1"),
    ("Frobnix 3.2 beta is out", "Frobnix 3.2 is out"),
    ("Taming Frobnix caches", "Taming Frobnix caches, part 2"),
    ("Taming Frobnix caches, Part One", "Taming Frobnix caches, Part Two"),
    ("Frobnix Chronicles II", "Frobnix Chronicles III"),
    ("Inside Frobnix internals I", "Inside Frobnix internals II"),
    ("Frobnix Auto V trailer", "Frobnix Auto VI trailer"),
    ("Introducing Frobnix Quill", "Introducing Frobnix Quill 2.0"),
    ("Taming Frobnix caches", "Taming Frobnix caches II"),
    ("Frobnix status report, first quarter 2025", "Frobnix status report, second quarter 2025"),
    ("Frobnix progress report: Spring", "Frobnix progress report: Autumn"),
    ("This month in Frobnix: May 2026", "This month in Frobnix: June 2026"), ("v1.2.0", "v1.2.0"),
    ("State of Frobnix (2019)", "State of Frobnix (2020)"), ("Frobnix 11 of 11", "Frobnix 11 of 12"),
    ("Frobnix の新しい機能", "Frobnix の重大な欠陥"), ("Acme buys Widgetco", "Acme lays off staff"),
    (
      String(repeating: "Frobnix falls ", count: 140) + "up",
      String(repeating: "Frobnix falls ", count: 140) + "down"
    ),
  ])
  func versionsPartsAndOddTitlesStayApart(first: String, second: String) throws {
    #expect(try !areSame(first, second))
  }

  @Test(arguments: [
    (
      "Apple patches actively exploited zero-day in Safari",
      "Google patches actively exploited zero-day in Chrome"
    ),
    (
      "Apple Patches Actively Exploited Zero-Day in Safari",
      "Actively Exploited Chrome Zero-Day Patched by Google"
    ),
    ("Critical RCE vulnerability in OpenSSH", "Critical RCE vulnerability in OpenSSL"),
    ("Critical RCE vulnerability in OpenSSH", "OpenSSL has a critical RCE vulnerability"),
    ("Critical heap overflow found in curl", "Critical heap overflow found in sudo"),
    ("AWS outage hits us-east-1 customers", "AWS outage hits us-west-1 customers"),
    ("Waymo expands driverless service to Austin", "Waymo expands driverless service to Atlanta"),
    ("Australia bans TikTok on government devices", "Austria bans TikTok on government devices"),
    ("Microsoft Teams Down for Thousands of Users", "Microsoft Outlook Down for Thousands of Users"),
    ("Signal adds post-quantum encryption", "iMessage adds post-quantum encryption"),
    ("Cloudflare: elevated errors in Frankfurt", "Cloudflare: elevated errors in Singapore"),
  ])
  func twoNamedThingsStayApart(first: String, second: String) throws { #expect(try !areSame(first, second)) }

  @Test(arguments: [
    ("Senate passes TikTok divestment bill", "Senate rejects TikTok divestment bill"),
    ("Jury convicts Theranos founder Holmes", "Theranos founder Holmes acquitted by a jury after months"),
    ("Senate passes TikTok ban", "TikTok ban rejected in the Senate after a long night"),
    ("Tesla opens Berlin factory after court ruling", "Tesla closes Berlin factory after court ruling"),
    ("Nvidia shares soar after earnings", "Nvidia shares plunge after earnings"),
    ("Apple will allow sideloading on the iPhone", "Apple won't allow sideloading on the iPhone"),
    ("Bitcoin is legal tender in El Salvador", "Bitcoin is not legal tender in El Salvador"),
    ("Court finds Theranos founder liable", "Court finds Theranos founder blameless"),
    ("Qualcomm sues Arm over licensing", "Arm sues Qualcomm over licensing"),
  ])
  func oppositesStayApart(first: String, second: String) throws { #expect(try !areSame(first, second)) }

  @Test(arguments: [
    "Security update", "Production Release", "Scheduled maintenance",
    "Bug fixes and performance improvements", "Important security update available now",
    "Critical security update released for all users", "New version released with bug fixes and improvements",
    "Important Security Advisory", "Degraded API performance", "Weekly newsletter",
  ])
  func aTitleThatNamesNothingIsNotEvenItsOwnNews(title: String) throws { #expect(try !areSame(title, title)) }

  @Test(arguments: [Story.Kind.ask, .job, .comment])
  func someKindsAreNeverGrouped(kind: Story.Kind) {
    #expect(Headline(Story(id: StoryID(rawValue: "t:1"), kind: kind, title: "Who is hiring?")) == nil)
  }

  @Test(arguments: ["Ask HN: Who is hiring?", "Frobnix (YC F25) Is Hiring Engineers"])
  func aWebFeedsAskAndJobPostsAreNeverGrouped(title: String) {
    #expect(Headline(Story(id: StoryID(rawValue: "t:1"), kind: .article, title: title)) == nil)
  }
}
