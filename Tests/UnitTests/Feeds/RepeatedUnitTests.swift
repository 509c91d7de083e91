import Feeds
import Model
import Simulation
import StandIn
import Testing

struct RepeatedUnitTests {
  /// Each draws the entry with this number, at this place from the top.
  struct Layout: Sendable, CustomTestStringConvertible {
    let testDescription: String
    let title: @Sendable (Int) -> String
    let entry: @Sendable (_ number: Int, _ place: Int) -> String

    /// In the pattern, # stands for an entry's number and @ for its post's title.
    init(
      _ name: String, titled pattern: String = "@",
      _ entry: @escaping @Sendable (Int, Int) -> String
    ) {
      (testDescription, self.entry) = (name, entry)
      title = { pattern.replacing("#", with: String($0)).replacing("@", with: post($0)) }
    }

    func page(upTo newest: Int) -> Reply {
      let entries = (1...newest).reversed().enumerated().map { entry($1, $0 + 1) }.joined()
      let menu = ["Home", "Docs", "About"].map { "<li><a href=/\($0)>\($0)</a>" }.joined()
      return Reply(
        "<meta charset=utf-8><div><ul>\(menu)</ul></div><div><h1>News</h1><div>\(entries)</div></div>")
    }
  }

  private static let posts = [
    "Hello", "Why we left the cloud", "Notes on naming", "Ein neuer Parser", "Zwei Jahre später",
  ]
  private static let post: @Sendable (Int) -> String = { posts[$0 - 1] }
  private static let tags = ["ops", "big ideas", "style", "rust", "life"]
  private let feed = noLists + unpaced + "[feeds.blog]\nsource = 'page'\nurl = 'http://blog.test/blog'\n"

  static let layouts = [
    Layout("anchors from the top", titled: "2.#") {
      "<section id=id\($1)><h2>2.\($0)<a href=#id\($1)>¶</a></h2><p>It is better.</section>"
    },
    Layout("headings over links", titled: "Версия 3.#") { number, _ in
      "<h3>Версия 3.\(number)</h3><ul>"
        + (1...5).map { "<li><a href=/docs/\(number)\($0)>the \(tags[$0 - 1]) guide \(number)</a></li>" }
        .joined() + "</ul>"
    },
    Layout("numbered sections", titled: "Erts 9.#") {
      "<h2>1.\($1)&nbsp; Erts 9.\($0)</h2><h3>Fixes</h3><p>Some.</p>"
    },
    Layout("a badge on the newest", titled: "v1.# (latest)") {
      "<h2>v1.\($0)\($1 == 1 ? " (latest)" : "")</h2><p>Some.</p>"
    },
    Layout("major releases a level higher", titled: "1.#.0") { number, _ in
      let level = number == 4 ? 2 : 3
      return "<h\(level)>1.\(number).0</h\(level)><p>Some.</p>"
    },
    Layout("a stock link") { number, _ in
      "<div><h2>\(post(number))</h2><p>Teaser \(number) goes on.</p><a href=/p/\(number)>Weiterlesen</a></div>"
    },
    Layout("a card in one link") { number, _ in
      "<a href=/p/\(number)><span>\(tags[number - 1])</span><span>2026年5月\(number)日</span><span>\(post(number))</span>"
        + "<span>What \(tags[number - 1]) has to do with it, and why it took us so long.</span></a>"
    },
    Layout("a post and its tag") { number, _ in
      "<li><a href=/tag/\(number)>\(tags[number - 1])</a> <a href=/p/\(number)>\(post(number))</a></li>"
    },
    Layout("a table") { number, _ in
      "<table><tr><td>0\(number).05.2026<td><a href=/p/\(number)>\(post(number))</a><td><a href=/u/\(number)>ada\(number)</a></table>"
    },
    Layout("links from the top") { "<li><a href=/show?n=\($1)>\(post($0))</a></li>" },
    Layout("a link that passes to the newest", titled: "Version 2.#") {
      "<li><a href=/docs/\($1 == 1 ? "latest" : String($0))>Version 2.\($0)</a></li>"
    },
    Layout("numbers before versions", titled: "4.6.#") { "<h2>10.\($1) 4.6.\($0)</h2><p>Some.</p>" },
    Layout("a version before another", titled: "1.# for Python 3.9") { number, _ in
      "<h2>1.\(number) for Python 3.9</h2><p>Some.</p>"
    },
    Layout("ages in headings", titled: "@ 1 h ago") {
      "<h2>\(post($0)) <small>\($1) h ago</small></h2><p>About \(tags[$0 - 1]).</p>"
    },
    Layout("several in a day") {
      ($1 == 1 || $0 == 2 ? "<h2>\($1 == 1 ? 9 : 2) May 2026</h2>" : "")
        + "<h3>\(post($0))</h3><p>About \(tags[$0 - 1]).</p>"
    },
    Layout("headers outside articles") { number, _ in
      "<div><header><a href=/p/\(number)>\(post(number))</a></header><p>About \(tags[number - 1]).</p></div>"
    },
    Layout("a featured card") {
      let card = "<a href=/p/\($0)><div>\(post($0))</div><p>About \(tags[$0 - 1]), at last.</p></a>"
      return $1 == 1 ? "<section>\(card)</section>" : card
    },
    Layout("bold releases over links", titled: "버전 1.#") { number, _ in
      "<p><b>버전 1.\(number)</b></p><ul><li><a href=/docs/\(number)>the \(tags[number - 1]) guide to it</a></ul>"
    },
    Layout("a featured post") {
      let heading = "<h2><a href=/p/\($0)>\(post($0))</a></h2>"
      return $1 == 1
        ? "<section><div>\(heading.replacing("h2", with: "h1"))</div></section>"
        : "<article>\(heading)</article>"
    },
    Layout("posts with subheadings") { number, _ in
      "<article><h2><a href=/p/\(number)>\(post(number))</a></h2><div><h2>Step \(number)</h2><p>Do it.</div></article>"
    },
  ]

  @Test(arguments: layouts) func eachNewEntryComesAlone(layout: Layout) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = layout.page(upTo: 3)
      try await rig.start(feed)
      await rig.serveBlog(layout.page(upTo: 4), layout.page(upTo: 5))
      #expect(rig.desktop.titles == [layout.title(4), layout.title(5)])
    }
  }

  @Test func aTitleThatHasRolledOffIsNewsAgainOnAnotherDay() async throws {
    func page(_ entries: (title: String, day: Int)...) -> Reply {
      Reply(entries.map { "<div><h3>\($0.title)</h3><p>\($0.day) May 2026</p></div>" }.joined())
    }
    try await simulate { rig in
      rig.internet["/blog"] = page(("Office closed", 3), ("New rules", 2), ("Planned work", 1))
      try await rig.start(feed)
      await rig.serveBlog(page(("Planned work", 9), ("Office closed", 3), ("New rules", 2)))
      #expect(rig.desktop.titles == ["Planned work"])
    }
  }

  @Test func whatStoodOnAPageIsNoNewsWhenItComesToBeReadOtherwise() async throws {
    let first = "<h2>The first note</h2><p>It cites <a href=/a>a paper</a> and <a href=/b>a book</a> too.</p>"
    try await simulate { rig in
      rig.internet["/blog"] = Reply(first)
      try await rig.start(feed)
      await rig.serveBlog(Reply("<h2>The second note</h2><p>More.</p>" + first))
      #expect(rig.desktop.titles == ["The second note"])
    }
  }

  @Test func aRedesignIsNoNewsThoughOneEntryStoodThereBefore() async throws {
    let first = "<h2>The first note</h2><p>It cites <a href=/a>a paper</a> and <a href=/b>a book</a> too.</p>"
    try await simulate { rig in
      rig.internet["/blog"] = Reply(first)
      try await rig.start(feed)
      await rig.serveBlog(
        Reply(first + (1...30).map { "<h2>The older note \($0)</h2><p>More.</p>" }.joined()))
      #expect(rig.desktop.titles == [])
      #expect(rig.desktop.notices.last?.title == "The feed blog took a new baseline")
    }
  }

  @Test func aPageThatIsAllInsideASidebarClassIsRead() throws {
    let html =
      "<div class='with sidebar'><h2><a href=/1>The first post</a></h2><h2><a href=/2>The next post</a></h2>"
    #expect(
      try WebPage(Array(html.utf8), address: "http://a.test/").stories(matching: nil, at: Template("a")).count
        == 2)
  }

  @Test(arguments: ["9 May 2026", "2026-05-09", "09.05.2026", "May 9th, 2026", "2026年5月9日"])
  func anEntryHasItsDate(date: String) throws {
    let html =
      "<meta charset=utf-8><dl><dt>\(date)<dd><a href=/1>The first post</a><dt>1 May 2026<dd><a href=/2>Another good post</a>"
    let stories = try WebPage(Array(html.utf8), address: "http://a.test/").stories(
      matching: nil, at: Template("a"))
    #expect(stories.first?.title == "The first post" && stories.first?.time?.unixTime == 1_778_284_800)
  }

  @Test func aReleaseLeadsToItsPlaceAndIsTaggedByItsVersion() throws {
    let html = "<h2>Unreleased</h2><h2 id=next>2.0-rc1</h2><p>Try it.<a name=last></a><h2>1.0</h2><p>Done."
    let stories = try WebPage(Array(html.utf8), address: "http://a.test/").stories(
      matching: nil, at: Template("a"))
    #expect(stories.map(\.url) == ["http://a.test/#next", "http://a.test/#last"])
    #expect(stories.map(\.tags) == [["prerelease"], []] && stories.map(\.text) == ["Try it.", "Done."])
  }

  /// The memo is as 0.2.0 left it, which listed each release's links and knew none of them by its heading.
  @Test(arguments: [(3, []), (4, ["Версия 3.4"])])
  func aPageThatWasReadByItsLinksRepeatsNothing(newest: Int, expected: [String]) async throws {
    let layout = Self.layouts[1]
    let links = (1...3).flatMap { number in
      (1...5).map { "<a href=/docs/\(number)\($0)>guide</a> and more, " }
    }
    try await simulate { rig in
      rig.internet["/blog"] = Reply("<p>See " + links.joined())
      try await rig.start(feed)
      var record = try #require(try rig.store.feedRecords()["blog"])
      record.memo = #"{"titles":[1]}"#
      try rig.store.save(record, ofFeed: "blog", now: rig.clock.now)
      rig.internet["/blog"] = layout.page(upTo: newest)
      try await rig.start()
      await rig.poll()
      #expect(
        rig.desktop.titles == expected && !rig.desktop.notices.contains { $0.title.contains("baseline") })
    }
  }
}
