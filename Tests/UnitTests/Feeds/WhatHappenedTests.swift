import Delivery
import Feeds
import Model
import Simulation
import StandIn
import Testing

/// A message says which project, which words changed and which passage matters.
struct WhatHappenedTests {
  private func entry(_ title: String, at link: String) throws -> Story {
    let feed = try WebFeed(RSSFeed.reply([RSSFeed.Entry(title, link: link)]).body.map { $0 }, base: nil)
    return try #require(feed.stories(at: Template("a")).first)
  }

  private func story(_ title: String, _ text: String) -> Story {
    Story(id: .hackerNews(1), kind: .article, title: title, text: text)
  }

  @Test(arguments: [
    ("v1.2.0", "https://github.com/astral-sh/ruff/releases/tag/v1.2.0", "ruff v1.2.0"),
    ("Ruff 1.2", "https://github.com/astral-sh/ruff/releases/tag/v1.2.0", "Ruff 1.2"),
    ("47.1", "https://gitlab.example/gnome/gtk/-/releases/47.1", "gtk 47.1"),
    ("0.9", "https://pypi.org/project/httpx/0.9/", "httpx 0.9"),
    ("Our year", "https://a.example/news/press/releases/our-year", "Our year"),
  ])
  func aReleaseIsShownWithItsProject(title: String, link: String, headline: String) throws {
    #expect(try entry(title, at: link).headline == headline)
  }

  @Test(arguments: [
    ("v1.2.0-rc1", true), ("2.0b3", true), ("3.0 Beta 2", true), ("nightly", true), ("v1.2.0", false),
    ("1.2 mends the beta flag", false), ("preact-10.1", false), ("beta-tools-v1.0.0", false),
    ("v1.2.3-a1b2c3d", false), ("v2.0.0-M1", true),
  ])
  func aVersionMarksAPrerelease(title: String, isPrerelease: Bool) throws {
    let link = "https://github.com/a/b/releases/tag/\(title.prefix { $0 != " " })"
    #expect(try entry(title, at: link).tags == (isPrerelease ? ["prerelease"] : []))
  }

  @Test(arguments: [
    ("T", "Resolved - All is well.\nInvestigating - It is down.", "Resolved - All is well."),
    ("T", "Investigating - It is down.\nResolved - All is well.", "Resolved - All is well."),
    ("T", "Investigating - It is slow.", "Investigating - It is slow."),
    ("T", "Investigating", "Removed: - It is down."),
    (
      "T", "Investigating - It is down.\nResolved\nInvestigating - It is down.",
      "Investigating - It is down. Resolved"
    ),
    ("Mended", "Investigating - It is down.", "Was: T"),
  ])
  func aChangeIsToldInItsOwnWords(title: String, text: String, passage: String) {
    #expect(
      Passage(changeFrom: story("T", "Investigating - It is down."), to: story(title, text))?.text == passage)
  }

  @Test func twoEditsFarApartAreBothShown() {
    let middle = (1...150).map { "w\($0)" }.joined(separator: " ")
    let passage = Passage(
      changeFrom: story("T", "10:00 \(middle) Down"), to: story("T", "11:00 \(middle) Resolved"))
    #expect(passage?.text == "11:00 w1 w2 w3 w4 …w147 w148 w149 w150 Resolved")
  }

  @Test(arguments: ["<img src=x>", "**kwargs", "*.js", "foo_", "<!--"]) func codeInMarkdownStaysAsItIs(
    code: String
  ) async throws {
    try await simulate { rig in
      let stories = try await rig.stories(
        from: searchKeys, at: "/github/search/issues",
        in: #"{"items":[{"id":7,"title":"T","body":"<!-- Say how -->\nUse `\#(code)` **now** -->"}]}"#)
      #expect(stories.map(\.text) == ["Use \(code) now -->"])
    }
  }

  @Test func anUpdateToALongEntryShowsTheNewWords() async throws {
    func incident(_ end: String) -> Reply {
      let text = String(repeating: "We are looking into it. ", count: 90) + end
      return RSSFeed.reply([
        RSSFeed.Entry("API errors", guid: "1", extra: "<description>\(text)</description>")
      ])
    }
    try await simulate { rig in
      rig.internet["/blog"] = incident("")
      try await rig.start(noLists + blog + "updates = true")
      await rig.serveBlog(incident("Resolved."))
      #expect(rig.desktop.announcements.map(\.story.quote) == ["…are looking into it. Resolved."])
    }
  }

  @Test func aMentionShowsItsPassageAndNamesIt() async throws {
    let body = String(repeating: "Other words. ", count: 60) + "I use Newsbell for that."
    try await simulate { rig in
      _ = try await rig.stories(
        from: searchKeys, at: "/github/search/issues",
        in: #"{"items":[{"id":7,"title":"Tools","body":"\#(body)"}]}"#)
      let told = try #require(rig.desktop.announcements.first)
      #expect(told.story.quote?.hasSuffix("Other words. I use Newsbell for that.") == true)
      #expect(told.caption == "Mentions “newsbell”; from f1")
    }
  }

  @Test(arguments: 1...20) func aPassageHasItsWordsWhereverTheyStand(seed: Int) {
    var random = SeededRandom(seed: seed)
    let before = (0..<random.number(in: 0...400)).map { _ in
      ["a", "я", "語", " ", "é"][random.number(in: 0...4)]
    }.joined()
    let passage = Passage(of: before + "needle" + before, at: before.utf8.count)
    #expect(passage.text.contains("needle") && !passage.text.contains("\u{FFFD}"))
  }
}
